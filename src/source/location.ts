import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CannotRun } from '../core/cannot-run.js';
import type { GitOptions } from '../host/git.js';
import type { Host } from '../host/host.js';

/** As git tells them: a colon before the first slash means a URL or `host:path`. One letter is a Windows drive. */
const REMOTE = /^[^/\\]{2,}:/;
const FILE_URL = 'file:///';

export function isLocal(location: string): boolean {
  return !REMOTE.test(location) || location.startsWith(FILE_URL);
}

/** A source as written in `directory`, in the form that means the same from anywhere. */
export function absoluteLocation(location: string, directory: string): string {
  return REMOTE.test(location) ? location : resolve(directory, location);
}

/** The directory that a location names on this machine; undefined for one that git must fetch. */
export function localDirectory(host: Host, location: string): string | undefined {
  if (!isLocal(location)) return undefined;
  if (host.confined) {
    throw new CannotRun('not-allowed', `The App does not read local paths such as ${location}. Give an https URL.`);
  }
  try {
    const path = realpathSync(location.startsWith(FILE_URL) ? fileURLToPath(location) : location);
    // A file may be a git bundle.
    return statSync(path).isDirectory() ? path : undefined;
  } catch (cause) {
    const message = `There is no directory ${location}. Give the source as a git URL, or as a path that exists.`;
    throw new CannotRun('fetch-failed', message, { cause });
  }
}

/** Runs git on the repository in exactly this directory, and never on one around it. */
export function inRepository(directory: string): GitOptions {
  const env = isBareRepository(directory) ? { GIT_DIR: directory } : { GIT_CEILING_DIRECTORIES: dirname(directory) };
  return { cwd: directory, env };
}

export function isBareRepository(directory: string): boolean {
  return ['HEAD', 'objects', 'refs'].every((name) => existsSync(join(directory, name)));
}
