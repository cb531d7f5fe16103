import { basename, join } from 'node:path';
import { CannotRun } from '../core/cannot-run.js';
import type { Environment, Host, Tool } from './host.js';
import { releases, type PinnedTool } from './releases.js';
import { findProgram, searchPath } from './search-path.js';
import { toolsDirOf } from './settings.js';

export const GIT_REMEDY = 'Install it with your package manager, or from https://git-scm.com.';

/** Implements `Host.tool`. */
export async function obtainTool(host: Host, name: Tool): Promise<string> {
  const found = findTool(host.env, name);
  if (found) return found;
  if (name === 'git') throw new CannotRun('tool-missing', `git is not on PATH. ${GIT_REMEDY}`);
  return obtainRelease(host, name, releases[name].version);
}

/** Exactly this version, whatever is on PATH. It is installed for the user first if need be. */
export async function obtainRelease(host: Host, name: PinnedTool, version: string): Promise<string> {
  const found = findRelease(host.env, name, version);
  if (found) return found;
  const { installTool } = await import('./install.js');
  const prefix = prefixOf(host.env, name, version);
  await installTool(host, name, version, prefix);
  return join(prefix, 'bin', name);
}

/** The tool on PATH, else the one that was installed for the user. */
export function findTool(env: Environment, name: Tool): string | undefined {
  if (name === 'git') return findProgram(name, searchPath(env));
  // A version manager's shim needs the user's home and settings, which these tools are not given.
  const folders = searchPath(env).filter((folder) => basename(folder) !== 'shims');
  return findProgram(name, folders) ?? findRelease(env, name, releases[name].version);
}

export function findRelease(env: Environment, name: PinnedTool, version: string): string | undefined {
  return findProgram(name, [join(prefixOf(env, name, version), 'bin')]);
}

function prefixOf(env: Environment, name: PinnedTool, version: string): string {
  return join(toolsDirOf(env), `${name}-${version}`);
}
