import { CannotRun } from '../core/cannot-run.js';
import { unique } from '../core/values.js';
import { fullName, UNKNOWN, type Declaration, type Type } from '../go/index.js';
import type { Host } from '../host/host.js';
import type { SourceFiles } from '../source/files.js';
import { Analyser } from './analyser.js';
import { constantsFor, mentionsOf } from './readers.js';
import type { InputSymbol, Proposal } from './types.js';

const MOST_CANDIDATES = 60;
const LONGEST_CANDIDATE = 6000;

interface Candidate {
  declaration: Declaration;
  symbols: InputSymbol[];
  keys: string[];
  otherKeys: number;
}

/** Starts at the functions that name a key, and climbs to the callers that only add to the same answer. */
export async function rankCandidates(host: Host, source: SourceFiles, keys: readonly string[]): Promise<Proposal[]> {
  const analyser = new Analyser(host, source);
  const naming = keys.flatMap((key) => functionsNaming(analyser, key));
  const queue = new Set(
    unique(naming)
      .filter(({ syntax }) => syntax.text.length <= LONGEST_CANDIDATE)
      .sort((a, b) => a.syntax.text.length - b.syntax.text.length)
      .slice(0, MOST_CANDIDATES),
  );
  const found = new Map<Declaration, Candidate>();
  for (const declaration of queue) {
    const candidate = await examine(analyser, declaration, keys);
    if (!candidate) continue;
    found.set(declaration, candidate);
    if (queue.size < 2 * MOST_CANDIDATES) for (const caller of refiners(analyser, declaration)) queue.add(caller);
  }
  const isHelper = (candidate: Candidate): boolean =>
    refiners(analyser, candidate.declaration).some((caller) => {
      const outer = found.get(caller);
      return (
        outer !== undefined &&
        outer.otherKeys <= candidate.otherKeys + 1 &&
        candidate.keys.every((key) => outer.keys.includes(key))
      );
    });
  return [...found.values()]
    .filter((candidate) => !isHelper(candidate))
    .map((candidate) => ({
      entry: fullName(candidate.declaration),
      keys: candidate.keys,
      score: score(analyser, candidate),
    }))
    .sort((a, b) => b.score - a.score || (a.entry < b.entry ? -1 : 1));
}

/** Where neither a constant nor the whole key is written, the part after its prefix may be. `examine` weeds those out. */
function functionsNaming(analyser: Analyser, key: string): Declaration[] {
  const naming = [...mentionsOf(analyser, key, constantsFor(analyser, key)).keys()];
  if (naming.length > 0) return naming;
  return analyser.usages.spelledIn(key.slice(key.indexOf('/') + 1)).filter(({ kind }) => kind === 'func');
}

async function examine(
  analyser: Analyser,
  declaration: Declaration,
  wanted: readonly string[],
): Promise<Candidate | undefined> {
  try {
    const { symbols } = (await analyser.withModules(() => analyser.slice(declaration))).decision;
    const read = unique(
      symbols.filter(({ kind }) => kind === 'annotation' || kind === 'label').map(({ name }) => name),
    );
    const keys = read.filter((name) => wanted.includes(name));
    return keys.length > 0 ? { declaration, symbols, keys, otherKeys: read.length - keys.length } : undefined;
  } catch (error) {
    // A function too large to follow is no candidate. A download that fails would hide some that are.
    if (error instanceof CannotRun && error.code === 'limit-exceeded') return undefined;
    throw error;
  }
}

/** The callers in the same package that give the same type of answer. */
function refiners(analyser: Analyser, declaration: Declaration): Declaration[] {
  const { types } = analyser.typing;
  const answer = (each: Declaration): string =>
    `${answerOf(analyser, each).kind} ${types.nameOf(answerOf(analyser, each))}`;
  return unique(
    analyser.usages.callsOf(declaration).map(({ before }) => before.block.region.routine.declaration),
  ).filter(
    (caller) =>
      caller !== declaration &&
      caller.kind === 'func' &&
      caller.file.pkg === declaration.file.pkg &&
      answer(caller) === answer(declaration),
  );
}

function answerOf({ typing }: Analyser, declaration: Declaration): Type {
  const type = typing.ofDeclaration(declaration);
  return (type.kind === 'func' ? type.results()[0] : undefined) ?? UNKNOWN;
}

/** A decision worth a ledger is about the given keys, weighs them against something, and gives one plain answer. */
function score(analyser: Analyser, { declaration, symbols, keys, otherKeys }: Candidate): number {
  const answer = analyser.typing.types.shape(answerOf(analyser, declaration));
  const isPlain = answer.kind === 'basic' && answer.name !== 'error';
  const hasFallback = symbols.some(({ kind }) => kind === 'flag' || kind === 'env' || kind === 'gate');
  const focus = keys.length / (keys.length + otherKeys) / Math.max(1, symbols.length / 8);
  return Math.round(100 * focus * Math.sqrt(keys.length) * (isPlain ? 1 : 0.4) * (hasFallback ? 1 : 0.6)) / 100;
}
