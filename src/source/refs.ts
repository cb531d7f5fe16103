import { CannotRun } from '../core/cannot-run.js';
import { listed } from '../core/words.js';
import { gitFailure, gitOutput, runGit } from '../host/git.js';
import type { Host } from '../host/host.js';
import { withoutLogins } from '../host/urls.js';
import type { Revision } from './files.js';
import { inRepository, localDirectory } from './location.js';
import { nearby } from './nearby.js';

/** The commits that a name stands for: as a tag, and as anything else. */
interface Meanings {
  ref: string;
  tag?: string;
  other?: string;
}

const TAGS = 'refs/tags/';

export function isCommitHash(text: string): boolean {
  return /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(text);
}

/** The first of `refs` that is a tag, else the first that exists. It is asked live, so that a moved tag is seen. */
export async function resolveRevision(host: Host, location: string, refs: readonly string[]): Promise<Revision> {
  const directory = localDirectory(host, location);
  const candidates = refs.filter((ref) => /^[^\s\0]+$/.test(ref));
  const found = await (directory ? findLocally(host, directory, candidates) : findRemotely(host, location, candidates));
  // A release branch such as 1.2.0 runs ahead of its tag v1.2.0.
  for (const kind of ['tag', 'other'] as const) {
    for (const { ref, [kind]: commit } of found) if (commit) return { ref, commit };
  }
  throw notFound(location, refs, await listTags(host, location));
}

export async function listTags(host: Host, location: string): Promise<string[]> {
  const advertised = await advertisedRefs(host, localDirectory(host, location) ?? location, ['--tags']);
  return [...advertised.keys()].map((name) => name.slice(TAGS.length));
}

async function findLocally(host: Host, directory: string, refs: readonly string[]): Promise<Meanings[]> {
  const names = refs.flatMap((ref) => [TAGS + ref, ref, `refs/remotes/origin/${ref}`]);
  const input = names.map((name) => `${name}^{commit}\n`).join('');
  const result = await runGit(host, ['cat-file', '--batch-check=%(objectname)'], { ...inRepository(directory), input });
  if (result.stderr.includes('not a git repository')) {
    const message = `${directory} is not the root of a git repository, so it has no tags or commits. Name the root.`;
    throw new CannotRun('ref-not-found', message);
  }
  if (result.exitCode !== 0) throw gitFailure(result, directory);
  const answers = result.stdout.toString().split('\n');
  return refs.map((ref) => {
    const [tag, local, remote] = answers.splice(0, 3).map((answer) => (isCommitHash(answer) ? answer : undefined));
    return { ref, tag, other: local ?? remote };
  });
}

async function findRemotely(host: Host, url: string, refs: readonly string[]): Promise<Meanings[]> {
  if (refs[0] !== undefined && isCommitHash(refs[0])) return [{ ref: refs[0], other: refs[0] }];
  // A forge also advertises every pull request, which can be most of the answer.
  const needsAll = refs.some((ref) => ref === 'HEAD' || ref.startsWith('refs/'));
  const advertised = await advertisedRefs(host, url, needsAll ? [] : ['--tags', '--heads']);
  return refs.map((ref) => {
    if (isCommitHash(ref)) return { ref, other: ref };
    const tip = isShortHash(ref) ? [...advertised.values()].find((each) => each.startsWith(ref)) : undefined;
    const other = advertised.get(`refs/heads/${ref}`) ?? advertised.get(ref) ?? tip;
    return { ref, tag: advertised.get(TAGS + ref), other };
  });
}

/** Each ref's commit, with annotated tags peeled. */
async function advertisedRefs(host: Host, url: string, filters: readonly string[]): Promise<Map<string, string>> {
  const listing = await gitOutput(host, ['ls-remote', ...filters, '--', url], { url });
  // The peeled row follows the tag's own, and so replaces it.
  const rows = listing.toString().matchAll(/^([0-9a-f]+)\t(.+?)(?:\^\{\})?$/gm);
  return new Map(Array.from(rows, ([, commit = '', name = '']) => [name, commit]));
}

function isShortHash(ref: string): boolean {
  return /^[0-9a-f]{7,39}$/.test(ref);
}

function notFound(location: string, refs: readonly string[], tags: readonly string[]): CannotRun {
  const near = nearby(refs[0] ?? '', tags);
  const hint = near.length > 0 ? `The nearest tags are ${listed(near)}.` : 'It has no tags.';
  const remedy = refs.some(isShortHash)
    ? 'Give the whole hash of a commit.'
    : 'Name one that exists; for a chart, set `tag` to a template such as "v{appVersion}".';
  const message = `${withoutLogins(location)} has no tag, branch or commit ${refs.join(' or ')}. ${hint} ${remedy}`;
  return new CannotRun('ref-not-found', message);
}
