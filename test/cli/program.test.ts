import { spawnSync } from 'node:child_process';
import { commands } from '../../src/cli/commands.js';
import { wantsColour } from '../../src/cli/streams.js';
import { packageFile, packageVersion } from '../../src/core/package.js';
import { pinledger } from '../support/cli.js';
import { scratch } from '../support/scratch.js';

test.each(commands.map(({ usage }) => usage.split(' ')[0]))('%s --help has examples', async (name) => {
  const { exit, stdout } = await pinledger(scratch(), [name, '--help']);
  expect(exit).toBe(0);
  expect(stdout).toMatch(new RegExp(`Examples:\\n.*pinledger ${name}`));
});

test('prints its version', async () => {
  expect(await pinledger(scratch(), ['--version'])).toMatchObject({ exit: 0, stdout: `${packageVersion()}\n` });
});

test.each([
  [['chekc']],
  [['check', '--ofline']],
  [['decide', 'id']],
  [['check', 'absent']],
  [['check', '--offline', '--latest']],
])('%j is exit 2, as text on standard error or as JSON on standard output', async (args) => {
  expect(await pinledger(scratch(), args)).toMatchObject({
    exit: 2,
    stdout: '',
    stderr: expect.stringMatching(/^error usage/),
  });
  const { json } = await pinledger(scratch(), [...args, '--format', 'json']);
  expect(json).toMatchObject({ version: 1, conclusion: 'error', findings: [{ code: 'usage' }] });
});

test('finds the configuration from a folder below it', async () => {
  const root = scratch({ '.github/pinledger.yml': 'version: 1\n', 'apps/a.yaml': '' });
  const { json } = await pinledger(`${root}/apps`, ['check', '--format', 'json']);
  expect(json.findings).toMatchObject([
    { file: '.github/pinledger.yml', message: expect.stringContaining('has no `ledgers`') },
  ]);
});

test('colours only a terminal, and never with NO_COLOR', () => {
  expect([
    wantsColour({ isTTY: true }, {}),
    wantsColour({}, {}),
    wantsColour({ isTTY: true }, { NO_COLOR: '1' }),
  ]).toEqual([true, false, false]);
});

test.each([[['--help']], [['pins']], [['accept']], [['check', '--offline']]])(
  '%j loads neither Probot nor the Go parser',
  (args) => {
    const { stderr } = spawnSync(process.execPath, [packageFile('dist/bin/pinledger.js'), ...args], {
      cwd: packageFile('examples/aws-load-balancer-controller'),
      env: { ...process.env, NODE_DEBUG: 'esm' },
      encoding: 'utf8',
      maxBuffer: Infinity,
    });
    const loaded = (name) => stderr.includes(`node_modules/${name}/`);
    expect(['commander', 'probot', 'web-tree-sitter'].filter(loaded)).toEqual(['commander']);
  },
);
