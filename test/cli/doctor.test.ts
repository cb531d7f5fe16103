import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pinledger } from '../support/cli.js';
import { programs } from '../support/programs.js';
import { scratch } from '../support/scratch.js';

const doctor = (PATH, args = [], tools = scratch()) =>
  pinledger(scratch(), ['doctor', ...args], { PATH, PINLEDGER_TOOLS_DIR: tools });

test('gives the path and version of each tool', async () => {
  const PATH = programs({}, ['git', 'helm', 'kyverno']);
  const { exit, json } = await doctor(PATH, ['--format', 'json']);
  expect(exit).toBe(0);
  expect(json.tools).toMatchObject([
    ...['git', 'helm', 'kyverno'].map((name) => ({
      name,
      path: join(PATH, name),
      version: expect.stringMatching(/^\d/),
    })),
    { name: 'kustomize', required: false, problem: expect.stringContaining('Not found') },
  ]);
});

test('says how to get what is missing, and installs nothing unasked', async () => {
  const tools = scratch();
  const { exit, stdout } = await doctor(programs(), [], tools);
  expect([exit, readdirSync(tools)]).toEqual([1, []]);
  expect(stdout).toMatch(/FAIL +git +Not found\. Install it with your package manager/);
  expect(stdout).toMatch(/FAIL +kyverno +Not found\. `pinledger doctor --install` installs 1\.17\.1/);
});

test('names a tool that is too old or does not run', async () => {
  const { stdout } = await doctor(programs({ helm: 'echo v3.9.4', kyverno: 'echo bad CPU >&2; exit 1' }, ['git']));
  expect(stdout).toMatch(/FAIL +helm +3\.9\.4 at .*Upgrade it to 3\.16/);
  expect(stdout).toMatch(/FAIL +kyverno .*does not run: bad CPU/);
});

test('--install installs what is missing', async () => {
  const micromamba = `mkdir -p "$5/bin"; printf '#!/bin/sh\\necho v5.8.1' > "$5/bin/kustomize"; chmod +x "$5/bin/kustomize"`;
  const PATH = programs({ micromamba, helm: 'echo v4.2.0', kyverno: 'echo 1.17.1' }, ['git', 'mkdir', 'chmod']);
  const tools = scratch();
  const { exit, json } = await doctor(PATH, ['--install', '--format', 'json'], tools);
  expect(exit).toBe(0);
  expect(json.tools.at(-1)).toMatchObject({ path: join(tools, 'kustomize-5.8.1/bin/kustomize'), version: '5.8.1' });
});

test('--install leaves the App alone', async () => {
  const env = { APP_ID: '1', PRIVATE_KEY: 'no key', PINLEDGER_TOOLS_DIR: scratch() };
  const appOf = async (...args) => (await pinledger(scratch(), ['doctor', '--format', 'json', ...args], env)).json.app;
  expect(await appOf()).toContainEqual(expect.objectContaining({ status: 'fault' }));
  expect(await appOf('--install')).toBeUndefined();
});
