import { pinledger } from '../support/cli.js';
import { commit, scratch } from '../support/scratch.js';

const release = (condition, initial = 'private', comment = '') => ({
  'go.mod': 'module m\n',
  'main.go': `package main

import "flag"

var fallback = flag.String("default-mode", "${initial}", "")

func pick(annotations map[string]string) string {
	if ${condition} {${comment}
		return "public"
	}
	return *fallback
}
`,
});

const repository = scratch();
const run = (command, ...args) => pinledger(repository, [command, '.', '--entry', '.:pick', ...args]);

beforeAll(() => {
  commit(repository, release('annotations["p/mode"] == "on"'), 'v1.9.0');
  commit(repository, release('annotations["p/mode"] == "on"', 'private', ' // why'), 'v1.10.0');
  commit(repository, release('annotations["p/try"] == "on"'), 'v1.11.0-rc.1');
  commit(repository, release('annotations["p/mode"] != "on"'), 'v1.11.0');
  commit(repository, release('annotations["p/mode"] != "yes"', 'none'), 'v2.0.0');
});

test('derive prints the chain, strongest first', async () => {
  const { exit, stdout } = await run('derive', '--ref', 'v1.9.0');
  expect(exit).toBe(0);
  expect(stdout).toBe(`.:pick  main.go:7
  1. annotation:p/mode
       on Object; compared with "on"
       main.go:8
  2. flag:default-mode
       default "private"
       main.go:5
`);
});

test('derive reads a working directory, and prints JSON', async () => {
  const { json } = await run('derive', '--format', 'json');
  expect(json.decisions[0].symbols[1]).toEqual({
    id: 'flag:default-mode',
    kind: 'flag',
    name: 'default-mode',
    default: 'none',
    at: [{ file: 'main.go', line: 5 }],
  });
});

test('diff exits 0 when the decision is the same', async () => {
  expect(await run('diff', '--from', 'v1.9.0', '--to', 'v1.10.0')).toMatchObject({
    exit: 0,
    stdout: '.:pick\n  decides as before\n',
  });
});

test('diff exits 1 and says what changed', async () => {
  const { exit, stdout } = await run('diff', '--from', 'v1.11.0', '--to', 'v2.0.0');
  expect(exit).toBe(1);
  expect(stdout).toContain('~ annotation:p/mode\n      now compared with "yes"\n      no longer compared with "on"');
  expect(stdout).toContain('~ flag:default-mode\n      default "none", was "private"');
  expect(stdout).toContain('logic changed in .:pick  main.go:7');
});

test('history lists the stable releases that changed the decision, in version order', async () => {
  const { json } = await run('history', '--from', 'v1.9.0', '--to', 'v2.0.0', '--format', 'json');
  expect(json.releases).toEqual(['v1.9.0', 'v1.10.0', 'v1.11.0', 'v2.0.0']);
  expect(json.changes.map(({ from, to }) => `${from} ${to}`)).toEqual(['v1.10.0 v1.11.0', 'v1.11.0 v2.0.0']);
  expect((await run('history', '--from', 'v1.9.0', '--to', 'v1.11.0')).stdout).toMatch(
    /^v1\.11\.0 \(after v1\.10\.0\)\n[^]*Changes in 1 of 2 releases/,
  );
});

test.each([
  [['--from', 'v2.0.0', '--to', 'v1.9.0'], 'v2.0.0 is not older than v1.9.0'],
  [['--from', 'main', '--to', 'v2.0.0'], 'main is not a version'],
])('history refuses %j', async (args, words) => {
  expect(await run('history', ...args)).toMatchObject({ exit: 2, stderr: expect.stringContaining(words) });
});
