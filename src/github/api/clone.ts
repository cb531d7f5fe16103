import { existsSync } from 'node:fs';
import { mkdir, rm, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { CannotRun } from '../../core/cannot-run.js';
import { sha256 } from '../../host/cache.js';
import { withLock } from '../../host/cache-lock.js';
import { removeEntry } from '../../host/cache-prune.js';
import { gitFailure, gitOutput, runGit } from '../../host/git.js';
import type { Host } from '../../host/host.js';
import { gitTrees } from '../../tree/git-tree.js';
import type { Tree } from '../../tree/tree.js';
import { repositoryCache } from './context.js';
import type { Repo } from './repo.js';

/** What merging a branch would do to its base. */
export interface Comparison {
  commits: { base: string; head: string };
  base: Tree;
  /** It may have conflict markers. */
  merged: Tree;
  /** The files that conflict. Undefined where the merge is clean. */
  conflicts: string[] | undefined;
  /** Where the merge differs from the base. */
  changedPaths: string[];
  /** Where the merge differs from the branch. */
  changedOnBase: string[];
  head(): Promise<Tree>;
  /** The commit at which the branch left its base. */
  forkPoint(): Promise<Tree>;
  /** The messages of the branch's own commits. */
  messages(): Promise<string>;
  /** The symbolic links in the merge. */
  links(): Promise<string[]>;
}

/** A commit, or the tip of a branch as it is now. The `base.sha` of a pull request is not that: GitHub lets it lag. */
export type Base = string | { branch: string };

/** A bare, shallow copy of a repository, kept in the cache and deepened as far as a comparison needs. */
export interface Clone {
  exists(): boolean;
  /** Whether a base has been seen to have a configuration, which spares asking GitHub each time. */
  wasConfigured(): boolean;
  noteConfigured(): Promise<void>;
  treeAt(commit: string): Promise<Tree>;
  compare(base: Base, head: string): Promise<Comparison>;
}

interface Store {
  host: Host;
  url: string;
  gitDir: string;
}

const BASE_REF = 'refs/seen/base';
const LINK = /^120000 [^\t]*\t(.*)/s;
const FIRST_DEPTH = '--depth=20';
const DEEPER = ['--depth=500', '--unshallow'];
const DAMAGE =
  /corrupt|bad object|bad config|not a git repository|unable to read|did not send all|unresolved deltas|cannot lock ref|shallow/i;

export function cloneOf({ id, url }: Pick<Repo, 'id' | 'url'>, host: Host): Clone {
  // Named like the cache's other entries, so that it is pruned with them.
  const gitDir = join(repositoryCache(host.cacheDir, id), `${sha256('clone').slice(0, 40)}.d`);
  const note = join(gitDir, 'configured');
  const store = { host, url: `${url}.git`, gitDir };
  return {
    exists: () => existsSync(gitDir),
    wasConfigured: () => existsSync(note),
    noteConfigured: () => writeFile(note, ''),
    treeAt: (commit) => withFetched(store, [commit], () => gitTrees(host, gitDir)(commit)),
    compare(base, head) {
      if (typeof base === 'string') return withFetched(store, [base, head], () => compare(store, base, head));
      const tip = `+refs/heads/${base.branch}:${BASE_REF}`;
      return withFetched(store, [tip, head], async () => compare(store, await git(store, 'rev-parse', BASE_REF), head));
    },
  };
}

/** Fetches `commits`, then does `work`. A copy that a kill or a full disk has damaged is made again. */
async function withFetched<T>(store: Store, commits: string[], work: () => Promise<T>): Promise<T> {
  const attempt = async (): Promise<T> => {
    const isNew = !existsSync(join(store.gitDir, 'refs', 'seen'));
    if (isNew) await gitOutput(store.host, ['init', '--quiet', '--bare', '--template=', store.gitDir]);
    await utimes(store.gitDir, new Date(), new Date());
    await fetch(store, commits, isNew ? [FIRST_DEPTH] : []);
    // Tells the next fetch what it need not download.
    await git(store, 'update-ref', 'refs/seen/last', commits.at(-1) ?? '');
    return work();
  };
  await mkdir(dirname(store.gitDir), { recursive: true, mode: 0o700 });
  return withLock(store.gitDir, async () => {
    await rm(join(store.gitDir, 'shallow.lock'), { force: true });
    return attempt().catch(async (error: unknown) => {
      if (!(error instanceof CannotRun) || (error.code !== 'tool-failed' && !DAMAGE.test(error.message))) throw error;
      await removeEntry(store.gitDir);
      return attempt();
    });
  });
}

async function fetch({ host, url, gitDir }: Store, commits: string[], depth: string[]): Promise<void> {
  const quietly = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules'];
  const args = ['--git-dir', gitDir, '-c', 'gc.autoDetach=false', 'fetch', ...quietly, ...depth, '--', url, ...commits];
  const result = await runGit(host, args, { url });
  if (result.exitCode !== 0) throw gitFailure(result, url);
}

async function compare(store: Store, base: string, head: string): Promise<Comparison> {
  const forkPoint = await mergeBase(store, base, head);
  const { tree, conflicts } = forkPoint === base ? { tree: head } : await merge(store, base, head);
  const treeAt = gitTrees(store.host, store.gitDir);
  const differences = async (from: string): Promise<string[]> =>
    (await git(store, 'diff-tree', '-r', '-z', '--name-only', '--no-renames', from, tree)).split('\0').filter(Boolean);
  const [baseTree, merged, changedPaths, changedOnBase] = await Promise.all([
    treeAt(base),
    treeAt(tree),
    differences(base),
    tree === head ? [] : differences(head),
  ]);
  return {
    ...{ commits: { base, head }, base: baseTree, merged, conflicts, changedPaths, changedOnBase },
    head: () => treeAt(head),
    forkPoint: () => treeAt(forkPoint),
    messages: () => git(store, 'log', '--format=%B', head, `^${base}`, `^${forkPoint}`),
    links: async () =>
      (await git(store, 'ls-tree', '-r', '-z', tree)).split('\0').flatMap((row) => LINK.exec(row)?.[1] ?? []),
  };
}

/** GitHub's own test merge is made some time after a push, and is not kept up with the base. */
async function merge(
  { host, gitDir }: Store,
  base: string,
  head: string,
): Promise<{ tree: string; conflicts?: string[] }> {
  const options = ['--write-tree', '-z', '--name-only', '--no-messages'];
  const result = await runGit(host, ['--git-dir', gitDir, 'merge-tree', ...options, base, head]);
  const [tree, ...conflicts] = result.stdout.toString().split('\0').filter(Boolean);
  if (tree && result.exitCode === 0) return { tree };
  // Some conflicts, such as those of a renamed folder, name no file.
  if (tree && result.exitCode === 1) return { tree, conflicts };
  if (!result.stderr.includes('usage:')) throw gitFailure(result);
  throw new CannotRun('tool-missing', 'Merging a branch that is behind its base needs git 2.38 or later. Upgrade git.');
}

async function mergeBase(store: Store, base: string, head: string): Promise<string> {
  for (const depth of DEEPER) {
    const candidate = await commonAncestor(store, base, head);
    // Where history is cut off above the candidate, a newer common ancestor may lie behind the cut.
    const cuts = candidate && (await git(store, 'rev-list', '--max-parents=0', base, head, `^${candidate}`));
    if (candidate && !cuts) return candidate;
    if (existsSync(join(store.gitDir, 'shallow'))) await fetch(store, [base, head], [depth]);
  }
  return (await commonAncestor(store, base, head)) || base;
}

async function commonAncestor({ host, gitDir }: Store, base: string, head: string): Promise<string> {
  return (await runGit(host, ['--git-dir', gitDir, 'merge-base', base, head])).stdout.toString().trim();
}

async function git({ host, gitDir }: Store, ...args: string[]): Promise<string> {
  return (await gitOutput(host, ['--git-dir', gitDir, ...args])).toString().replace(/\n$/, '');
}
