import base from './jest.config.js';

// These start a real redis-server, docker-registry, helmfile and kustomize, which `npm test` does not ask for.
export default { ...base, testMatch: ['**/*.integration.test.ts'], testPathIgnorePatterns: [] };
