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
