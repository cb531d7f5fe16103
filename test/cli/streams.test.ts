import { PassThrough } from 'node:stream';
import { openTerminal } from '../../src/cli/streams.js';

test('once input has ended, every question gets an empty answer', async () => {
  const stdin = Object.assign(new PassThrough(), { isTTY: true });
  const output = { isTTY: true, write: () => undefined };
  const { ask } = await openTerminal({ cwd: '.', env: {}, stdin: () => stdin, stdout: output, stderr: output }, 'text');
  stdin.write('y\n');
  expect(await ask('First?')).toBe('y');
  stdin.end();
  expect([await ask('Second?'), await ask('Third?')]).toEqual(['', '']);
});

test('progress is one line without control characters', async () => {
  const written = [];
  const output = { write: (text) => written.push(text) };
  const { host } = await openTerminal({ cwd: '.', env: {}, stdout: output, stderr: output }, 'json');
  host.progress('Fetching \x1b[2Japp\r\n::error::\x9b');
  expect(written).toEqual(['Fetching \uFFFD[2Japp  ::error::\uFFFD\n']);
});
