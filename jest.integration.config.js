import base from './jest.config.js';

// These start a real redis-server and docker-registry, which `npm test` does not ask for.
export default { ...base, testMatch: ['**/*.integration.test.ts'], testPathIgnorePatterns: [] };
