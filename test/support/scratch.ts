import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createHost } from '../../src/host/create-host.js';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'pinledger-test-')));
afterAll(() => rmSync(root, { recursive: true, force: true }));

/** A new directory that holds `files`, removed after the test file. */
export function scratch(files = {}) {
  const directory = mkdtempSync(join(root, 'x-'));
  writeFiles(directory, files);
  return directory;
}

export function writeFiles(directory, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), content);
  }
}

export function git(directory, ...args) {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  return execFileSync('git', ['-C', directory, ...identity, ...args], { encoding: 'utf8', stdio: 'pipe' }).trim();
}

/** Writes `files`, commits everything and returns the commit. Makes the repository if there is none. */
export function commit(directory, files = {}, tag = undefined) {
  git(directory, 'init', '-q', '-b', 'main');
  writeFiles(directory, files);
  git(directory, 'add', '-A');
  git(directory, 'commit', '-q', '--allow-empty', '-m', tag ?? 'change');
  if (tag) git(directory, 'tag', '-f', tag);
  return git(directory, 'rev-parse', 'HEAD');
}

/** A real host with an empty cache. */
export function testHost({ env = {}, ...options } = {}) {
  return createHost({ env: { ...process.env, ...env }, cacheDir: scratch(), ...options });
}
