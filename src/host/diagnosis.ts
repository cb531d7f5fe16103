import { accessSync, constants, mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { CannotRun, messageOf } from '../core/cannot-run.js';
import { runGit } from './git.js';
import type { Host, Tool } from './host.js';
import { releases } from './releases.js';
import { runIsolated } from './sandbox.js';
import { findTool, GIT_REMEDY } from './tools.js';

export interface ToolState {
  name: Tool;
  /** Whether a check fails without it. */
  required: boolean;
  path?: string;
  version?: string;
  /** What is wrong, and what to do about it. */
  problem?: string;
}

export interface Diagnosis {
  tools: ToolState[];
  /** The program that cuts tools off from the network. */
  isolation: string | null;
  cache: { path: string; problem?: string };
}

/** The oldest versions with what pinledger uses: git's http.curloptResolve and helm's --skip-schema-validation. */
const OLDEST: Partial<Record<Tool, string>> = { git: '2.37', helm: '3.16' };
const TOOLS: readonly Tool[] = ['git', 'helm', 'kyverno', 'kustomize'];

/** What this machine has and lacks. Nothing is installed unless `install` says so. */
export async function diagnose(host: Host, { install }: { install: boolean }): Promise<Diagnosis> {
  const tools: ToolState[] = [];
  for (const name of TOOLS)
    tools.push({ name, required: name !== 'kustomize', ...(await examine(host, name, install)) });
  return { tools, isolation: (await host.isolation())?.program ?? null, cache: examineCache(host.cacheDir) };
}

async function examine(host: Host, name: Tool, install: boolean): Promise<Omit<ToolState, 'name' | 'required'>> {
  if (!install && !findTool(host.env, name)) return { problem: `Not found. ${remedyFor(name)}` };
  try {
    const path = await host.tool(name);
    const { exitCode, stdout, stderr } = await (name === 'git'
      ? runGit(host, ['version'])
      : runIsolated(host, name, ['version'], { cwd: tmpdir() }));
    if (exitCode !== 0) return { path, problem: `It does not run: ${stderr.trim()}. Replace it, or take it off PATH.` };
    const version = /\d+\.\d+\.\d+/.exec(stdout.toString())?.[0];
    const oldest = OLDEST[name];
    const tooOld = version && oldest && version.localeCompare(oldest, 'en', { numeric: true }) < 0;
    return { path, version, problem: tooOld ? `Too old. Upgrade it to ${oldest} or later.` : undefined };
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error;
    return { problem: error.message };
  }
}

function remedyFor(name: Tool): string {
  if (name === 'git') return GIT_REMEDY;
  return `\`pinledger doctor --install\` installs ${releases[name].version}, as does the first command that needs it.`;
}

function examineCache(path: string): Diagnosis['cache'] {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    accessSync(path, constants.W_OK);
    return { path };
  } catch (error) {
    return { path, problem: `It cannot be written: ${messageOf(error)}. Set PINLEDGER_CACHE_DIR.` };
  }
}
