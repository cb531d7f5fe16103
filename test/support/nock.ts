import nock from 'nock';

// Importing nock patches node:http for the whole worker, and so for every test file that runs there later.
afterAll(() => nock.restore());

export { nock };
