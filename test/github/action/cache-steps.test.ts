import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { load } from 'js-yaml';
import { packageFile } from '../../../src/core/package.js';
import { cachedJson } from '../../../src/host/cache.js';
import { cacheDirOf } from '../../../src/host/settings.js';
import { scratch, writeFiles } from '../../support/scratch.js';

const { steps } = load(readFileSync(packageFile('action.yml'), 'utf8')).runs;

/** Runs a step of action.yml as the runner would, and returns its outputs. */
function runStep(id, env) {
  const output = join(scratch({ output: '' }), 'output');
  execFileSync('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', steps.find((step) => step.id === id).run], {
    env: { PATH: process.env.PATH, RUNNER_OS: 'Linux', GITHUB_OUTPUT: output, ...env },
  });
  return parseEnv(readFileSync(output, 'utf8'));
}

test.each(['HOME', 'XDG_CACHE_HOME', 'PINLEDGER_CACHE_DIR'])(
  'the cache under %s is saved when it has gained an entry, and only then',
  async (setting) => {
    const env = { HOME: scratch(), [setting]: scratch() };
    const { path, prefix } = runStep('cache', env);
    const keyAfter = async (name) => {
      if (name) await cachedJson({ cacheDir: cacheDirOf(env) }, ['render', name], async () => name);
      return runStep('used', { CACHE: path, PREFIX: prefix }).key;
    };
    expect(await keyAfter()).toBeUndefined();
    const first = await keyAfter('first');
    expect(first).toMatch(new RegExp(`^${prefix}[0-9a-f]+$`));
    writeFiles(path, { 'repositories/1/clone.d/HEAD': '' });
    expect(await keyAfter('first')).toBe(first);
    expect(await keyAfter('second')).not.toBe(first);
  },
);
