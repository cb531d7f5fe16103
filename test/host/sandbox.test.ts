import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { runIsolated, withTemporaryDirectory } from '../../src/host/sandbox.js';
import { packChart } from '../support/chart-repository.js';
import { serve } from '../support/loopback.js';
import { programs } from '../support/programs.js';
import { scratch, testHost } from '../support/scratch.js';

function runScript(script, { env = {}, ...options } = {}) {
  const host = testHost({ env: { PATH: `${programs({ helm: script })}:${process.env.PATH}`, ...env } });
  return runIsolated(host, 'helm', [], { cwd: scratch(), ...options });
}

test('a tool inherits no environment, and its home lasts only as long as it runs', async () => {
  const { stdout } = await runScript('env', { env: { GITHUB_TOKEN: 'secret' } });
  expect(stdout.toString()).not.toContain('secret');
  const [, home] = /^HOME=(.*)$/m.exec(stdout.toString());
  expect(existsSync(home)).toBe(false);
});

test('input is closed, and a failure is a result', async () => {
  expect(await runScript('cat; echo why >&2; exit 3')).toMatchObject({ exitCode: 3, stderr: 'why\n' });
});

test('a tool that never ends is stopped at PINLEDGER_TIMEOUT', async () => {
  await expect(
    runScript('exec sleep 600', { env: { PINLEDGER_TIMEOUT: '0.2' }, timeoutMs: 600_000 }),
  ).rejects.toMatchObject({
    code: 'timed-out',
    message: expect.stringContaining('helm did not finish in 0.2 s'),
  });
});

test('a tool that prints without end is stopped', async () => {
  await expect(runScript('exec yes', { maxOutputBytes: 1000 })).rejects.toMatchObject({ code: 'limit-exceeded' });
});

test.each(['soon', '0', '-1', '1e9'])('PINLEDGER_TIMEOUT=%s is refused', (value) => {
  expect(() => testHost({ env: { PINLEDGER_TIMEOUT: value } })).toThrow('number of seconds');
});

describe('a chart whose schema names a URL', () => {
  async function render(host) {
    const server = await serve((_, response) => response.end('{}'));
    const files = { 'values.schema.json': JSON.stringify({ $ref: `${server.url}/schema.json` }) };
    const cwd = scratch({ 'chart.tgz': packChart({ name: 'curious', version: '1.0.0', files }) });
    await runIsolated(host, 'helm', ['template', join(cwd, 'chart.tgz')], { cwd });
    return server.requests.length;
  }

  test('reaches it only where the system offers no isolation', async () => {
    const host = testHost();
    expect(await render({ ...host, isolation: async () => undefined })).toBe(1);
    const offered = process.platform === 'darwin' || spawnSync('unshare', ['--user', '--net', 'true']).status === 0;
    expect(await render(host)).toBe(offered ? 0 : 1);
  });
});

test('a system that forbids namespaces is reported as having no isolation', async () => {
  const host = testHost({ env: { PATH: programs({ unshare: 'exit 1' }) } });
  expect(await host.isolation()).toBeUndefined();
});

test.each([
  ['kill -KILL $$', /helm was killed, most likely for want of memory/],
  ['echo "fatal error: runtime: cannot allocate memory" >&2; exit 2', /helm ran out of memory/],
  ['echo "Error: write x: no space left on device" >&2; exit 1', /no space left.*TMPDIR/],
])('a tool that ends with %s has met a shortage, which says nothing of its input', async (script, message) => {
  await expect(runScript(script)).rejects.toMatchObject({ transient: true, message: expect.stringMatching(message) });
});

test('a full temporary folder is named', async () => {
  const filling = withTemporaryDirectory(() => writeFile('/dev/full', 'x'));
  await expect(filling).rejects.toThrow(/The temporary folder \S+ is full/);
});
