import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { CannotRun, messageOf } from '../../core/cannot-run.js';
import type { Environment } from '../../host/host.js';
import { PUBLIC_API, tokenClient } from '../api/client.js';
import type { Base } from '../api/clone.js';
import { repoOn, type Repo } from '../api/repo.js';

const side = z.object({ ref: z.string(), sha: z.string(), repo: z.object({ id: z.number() }).nullable() });
const eventSchema = z.object({
  pull_request: z
    .object({ number: z.number(), user: z.object({ login: z.string() }), head: side, base: side })
    .optional(),
  merge_group: z.object({ head_sha: z.string(), base_sha: z.string() }).optional(),
});

/** The run of GitHub Actions that this process is part of. */
export interface Workflow {
  repo: Repo;
  token: string;
  isScheduled: boolean;
  /** For a pull request, its head. The merge that GITHUB_SHA names grows stale, and is kept by a re-run. */
  head: string;
  /** Absent where the commit is judged by itself. */
  base?: Base;
  pull?: { number: number; author: string };
  isFork: boolean;
}

export async function readWorkflow(env: Environment): Promise<Workflow> {
  const token = required(env, 'GITHUB_TOKEN');
  const [owner = '', name = ''] = required(env, 'GITHUB_REPOSITORY').split('/');
  const id = Number(required(env, 'GITHUB_REPOSITORY_ID'));
  const baseUrl = env.GITHUB_API_URL ?? PUBLIC_API;
  const { pull_request: pull, merge_group: group } = await readEvent(required(env, 'GITHUB_EVENT_PATH'));
  return {
    repo: repoOn(baseUrl, { id, owner, name }, tokenClient(baseUrl, token, env)),
    token,
    isScheduled: env.GITHUB_EVENT_NAME === 'schedule' || env.GITHUB_EVENT_NAME === 'workflow_dispatch',
    head: pull?.head.sha ?? group?.head_sha ?? required(env, 'GITHUB_SHA'),
    base: pull ? { branch: pull.base.ref } : group?.base_sha,
    pull: pull && { number: pull.number, author: pull.user.login },
    isFork: pull !== undefined && pull.head.repo?.id !== id,
  };
}

function required(env: Environment, name: string): string {
  const value = env[name];
  if (value) return value;
  const remedy = 'This command is a step of a GitHub Actions workflow. Elsewhere, run `pinledger check`.';
  throw new CannotRun('usage', `${name} is not set. ${remedy}`);
}

async function readEvent(path: string): Promise<z.infer<typeof eventSchema>> {
  try {
    return eventSchema.parse(JSON.parse(await readFile(path, 'utf8')));
  } catch (cause) {
    throw new CannotRun('usage', `GITHUB_EVENT_PATH does not name a GitHub event: ${messageOf(cause)}`, { cause });
  }
}
