import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { CannotRun } from '../core/cannot-run.js';
import { cachedDirectory, findDirectory, findJson, storeJson, type CacheKey } from '../host/cache.js';
import { gitFailure, gitOutput, runGit } from '../host/git.js';
import type { Host } from '../host/host.js';
import { withoutLogins } from '../host/urls.js';
import type { SourceFiles } from './files.js';
import { inRepository, isLocal, localDirectory } from './location.js';
import { packCommit } from './pack-commit.js';
import { openPacks } from './packs.js';
import { isCommitHash } from './refs.js';

interface Wanted {
  commit: string;
  /** Where the commit was found, for servers that give out only what a ref names. */
  ref?: string;
}

const FETCH = ['-c', 'fetch.unpackLimit=1', 'fetch', '--quiet', '--no-tags', '--no-auto-gc'];
const NO_SUCH_OBJECT = /not our ref|couldn't find remote ref|no such remote ref|invalid refspec/;
const NEEDS_REFS = /unadvertised object|does not support shallow/;

/**
 * A commit's Go source, from the cache if it is there: then nothing is asked of the network. Otherwise `meanwhile` is
 * called, to use the time that git takes.
 */
export async function openCommit(
  host: Host,
  location: string,
  wanted: Wanted,
  meanwhile?: () => void,
): Promise<SourceFiles> {
  const { commit } = wanted;
  if (!isCommitHash(commit)) throw missingCommit(location, commit);
  // A local clone may be incomplete, so what came from it does not stand in for the same commit from elsewhere.
  const keyOf = (each: string | undefined): CacheKey => ['source', each, isLocal(location) ? location : undefined];
  const directory = await cachedDirectory(host, keyOf(commit), async (into) => {
    meanwhile?.();
    const latest = ['source-latest', location] as const;
    const earlier = await findDirectory(host, keyOf(await findJson<string>(host, latest)));
    await withRepository(host, location, wanted, join(into, 'git'), (repository) =>
      packCommit(host, { repository, commit, into, earlier }),
    );
    await storeJson(host, latest, commit);
  });
  return openPacks(commit, directory);
}

/** A local repository is read where it is. Any other is fetched into `scratch`, and dropped after `work`. */
async function withRepository(
  host: Host,
  location: string,
  wanted: Wanted,
  scratch: string,
  work: (repository: string) => Promise<void>,
): Promise<void> {
  const local = localDirectory(host, location);
  const found = local
    ? await hasCommit(host, local, wanted.commit)
    : await fetchCommit(host, location, wanted, scratch);
  if (!found) throw missingCommit(location, wanted.commit);
  await work(local ?? scratch);
  await rm(scratch, { recursive: true, force: true });
}

/** Asks for the commit alone, then for its ref, and only then for the whole history. */
async function fetchCommit(host: Host, url: string, { commit, ref }: Wanted, into: string): Promise<boolean> {
  host.progress(`Fetching ${withoutLogins(url)} at ${ref ?? commit.slice(0, 12)}`);
  const attempts = [
    ['--depth=1', '--', url, commit],
    ...(ref !== undefined && /^\w[^\s:*]*$/.test(ref) ? [['--depth=1', '--', url, ref]] : []),
    ['--', url, '+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*'],
  ];
  for (const [index, attempt] of attempts.entries()) {
    await emptyRepository(host, into, commit.length === 40 ? 'sha1' : 'sha256');
    const result = await runGit(host, ['--git-dir', into, ...FETCH, ...attempt], { url });
    if (result.exitCode === 0 && (await hasCommit(host, into, commit))) return true;
    if (result.exitCode === 0 || NEEDS_REFS.test(result.stderr)) continue;
    if (!NO_SUCH_OBJECT.test(result.stderr)) throw gitFailure(result, url);
    // A server that takes requests by hash has said that it has no such commit.
    if (index === 0) return false;
  }
  return false;
}

async function emptyRepository(host: Host, directory: string, format: 'sha1' | 'sha256'): Promise<void> {
  await rm(directory, { recursive: true, force: true });
  await gitOutput(host, ['init', '--quiet', '--bare', '--template=', `--object-format=${format}`, directory]);
}

async function hasCommit(host: Host, repository: string, commit: string): Promise<boolean> {
  return (await runGit(host, ['cat-file', '-e', `${commit}^{commit}`], inRepository(repository))).exitCode === 0;
}

function missingCommit(location: string, commit: string): CannotRun {
  const message = `${withoutLogins(location)} has no commit ${commit}. Check whether its history was rewritten.`;
  return new CannotRun('ref-not-found', message);
}
