import { spawnSync } from 'node:child_process';
import { packageFile } from '../../src/core/package.js';
import { suite } from '../policy/support.js';
import { commit, scratch } from '../support/scratch.js';

/** Runs a shell script in which `pinledger` is the built program. */
function shell(script, cwd = scratch(suite('a')), env = {}) {
  const program = { NODE: process.execPath, PROGRAM: packageFile('dist/bin/pinledger.js') };
  return spawnSync('bash', ['-c', `pinledger() { "$NODE" "$PROGRAM" "$@"; }; ${script}`], {
    cwd,
    env: { ...process.env, ...program, PINLEDGER_CACHE_DIR: scratch(), ...env },
    encoding: 'utf8',
  });
}

test.each([
  ['a full device', 'pinledger --version > /dev/full'],
  ['a file that takes only its start', 'trap "" XFSZ; ulimit -f 1; pinledger --help > report'],
])('a report that is sent to %s is exit 2', (_, script) => {
  expect(shell(script)).toMatchObject({ status: 2, stderr: expect.stringMatching(/^The report cannot be written: E/) });
});

test('a report goes to a file whole, and a reader may leave early', () => {
  expect(shell('pinledger --help > report && cat report').stdout).toBe(shell('pinledger --help').stdout);
  expect(shell('set -o pipefail; pinledger --help | true')).toMatchObject({ status: 0, stderr: '' });
});

test('a temporary folder that cannot be used is named', () => {
  const { status, stderr } = shell('TMPDIR=$PWD/absent pinledger test a');
  expect([status, stderr]).toEqual([2, expect.stringMatching(/The temporary folder \S+absent cannot be written/)]);
});

test('a cap on memory is named', () => {
  const source = scratch();
  commit(source, { 'go.mod': 'module x', 'a.go': 'package x\nfunc F() bool { return true }' }, 'v1');
  const { status, stderr } = shell('ulimit -v 4000000; pinledger derive . --ref v1 --entry .:F', source);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/limit-exceeded.*ran out of memory/s)]);
});
