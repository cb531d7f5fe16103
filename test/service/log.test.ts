import { createLog } from '../../src/service/log.js';

function logged(fields) {
  const lines = [];
  createLog('info', (line) => lines.push(line)).info(fields, 'said');
  return JSON.parse(lines.join());
}

test.each([
  ['token ghs_16C7e42F292c6912E7710c838347Ae178B4a refused', 'token [redacted] refused'],
  ['"ghs_12_eyJhbGc.eyJpc3M.c2ln-x"', '"[redacted]"'],
  ['eyJhbGciOiJSUzI1NiJ9.eyJpc3MiOjF9.c2ln', '[redacted]'],
  ['refused:\nghs_16C7e42F\teyJhbGc.eyJpc3M.c2ln', 'refused:\n[redacted]\t[redacted]'],
  ['Authorization: Basic eC1hY2Nlc3M6eA==\nnext', 'Authorization: Basic [redacted]\nnext'],
  [
    'redis://:pass@redis:6379 and https://x:y@host/a@b',
    'redis://[redacted]@redis:6379 and https://[redacted]@host/a@b',
  ],
])('blanks the secret in %j', (cause, expected) => {
  expect(logged({ cause })).toMatchObject({ level: 'info', msg: 'said', cause: expected });
});

test('keeps only the message and the stack of an error', () => {
  const err = Object.assign(new Error('refused'), { request: { headers: { authorization: 'opaque' } } });
  expect(logged({ err }).err).toEqual({ message: 'refused', stack: err.stack });
});
