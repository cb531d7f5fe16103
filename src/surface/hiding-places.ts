// Where a symbol may be that the newer surface has no trace of. This reads both sources again, so it waits for a loss.
import { posix } from 'node:path';
import { groupBy, unique } from '../core/values.js';
import { Analyser } from '../derive/analyser.js';
import { looksLike, type Program } from '../go/index.js';
import type { Host } from '../host/host.js';
import { isPure, isWellKnown, MAKES_UP_VARIABLES, NAME_TAGS } from '../models/library.js';
import { libraryUses, wordsBehind, type LibraryUse } from './libraries.js';
import { presenceIn, sortOf } from './presence.js';
import type { Doubt, Release, SurfaceSymbol } from './types.js';

const MOST_LIBRARIES = 12;

export async function doubtsAbout(
  host: Host,
  lost: readonly SurfaceSymbol[],
  before: Release,
  after: Release,
): Promise<Doubt[]> {
  const [was, is] = [new Analyser(host, before.files).program, new Analyser(host, after.files).program];
  const inSource = lost.flatMap((symbol) => {
    const why = symbol.kind === 'field' ? inTag(is, after, symbol) : symbol.kind === 'env' && madeUp(was, is);
    return why ? { symbol, why } : [];
  });
  return [...inSource, ...(await inLibraries(host, lost, was, is))];
}

/** A struct that is no longer taken for a config file may still be one. */
function inTag(program: Program, { surface }: Release, { name }: SurfaceSymbol): string | undefined {
  const last = name.slice(name.lastIndexOf('.') + 1).replace(/\W/g, '\\$&');
  const tag = new RegExp(`\\b(?:${NAME_TAGS.join('|')}):"${last}[,"]`, 'gi');
  const known = new Set(surface.symbols.flatMap(({ at }) => at.map(({ file, line }) => `${file}:${line}`)));
  const stray = program.files
    .flatMap((file) => Array.from(file.text.matchAll(tag), ({ index }) => `${file.path}:${file.line(index)}`))
    .find((place) => !known.has(place));
  return stray && `a struct at ${stray} has a field of that name`;
}

function madeUp(was: Program, is: Program): string | undefined {
  const does = ({ files }: Program): boolean => files.some(({ text }) => MAKES_UP_VARIABLES.test(text));
  return does(is) && !does(was) ? 'a library now makes up the names of variables' : undefined;
}

/** A read moves into a library that is newly called, or into a new version of one from the same makers. */
async function inLibraries(host: Host, lost: readonly SurfaceSymbol[], was: Program, is: Program): Promise<Doubt[]> {
  const older = libraryUses(was);
  const called = new Set(older.flatMap(({ members }) => members));
  const versions = new Set(older.map(nameOf));
  const paths = new Set(is.files.map(({ path }) => path));
  const isNew = ({ members }: LibraryUse): boolean => members.some((member) => !called.has(member));
  const nearTo = (use: LibraryUse): SurfaceSymbol[] =>
    isNew(use) && !isPure(use.path) ? lost.filter((symbol) => standsWhere(symbol, use, paths)) : [];
  const likelyIn = (use: LibraryUse): readonly SurfaceSymbol[] =>
    isCommon(use) || !isNew(use) ? [] : use.isRelated ? lost : nearTo(use);
  const isSuspect = (use: LibraryUse): boolean =>
    nearTo(use).length > 0 ||
    (use.isRelated ? !isClient(use) && (isNew(use) || !versions.has(nameOf(use))) : isNew(use) && !isCommon(use));
  const libraries = [...groupBy(libraryUses(is).filter(isSuspect), nameOf)]
    .map(([name, uses]) => ({ name, uses, likely: unique(uses.flatMap(likelyIn)) }))
    .sort((a, b) => b.likely.length - a.likely.length);

  const doubts: Doubt[] = [];
  for (const [index, { name, uses, likely }] of libraries.entries()) {
    const spelled = index < MOST_LIBRARIES ? await spelledBehind(host, uses, lost) : undefined;
    if (!spelled)
      doubts.push(...likely.map((symbol) => ({ symbol, why: `it newly calls ${name}, which was not read` })));
    if (!spelled?.length) continue;
    // A name that the same packages had all along, as in a list of every key, has not moved there.
    const earlier = older.filter(({ path }) => uses.some((use) => use.path === path));
    const [anew, ofOld] = [
      await spelledBehind(host, uses.filter(isNew), spelled),
      await spelledBehind(host, earlier, spelled),
    ];
    const moved = spelled.filter((symbol) => anew?.includes(symbol) === true || !ofOld?.includes(symbol));
    doubts.push(...moved.map((symbol) => ({ symbol, why: `the library ${name} spells it out` })));
  }
  return doubts;
}

/** Undefined where the library cannot be fetched. */
async function spelledBehind(
  host: Host,
  [first, ...others]: readonly LibraryUse[],
  symbols: readonly SurfaceSymbol[],
): Promise<SurfaceSymbol[] | undefined> {
  const strays = first ? await wordsBehind(host, [first, ...others]) : [];
  return (
    strays &&
    symbols.filter((each) => presenceIn({ symbols: [], gaps: [], strays }, sortOf(each), each.name).status !== 'absent')
  );
}

function nameOf({ module }: LibraryUse): string {
  return `${module.path}@${module.version}`;
}

/** Whether a use is in a file that had the symbol. Where that is gone: in its folder, or of a package named like that. */
function standsWhere({ at }: SurfaceSymbol, use: LibraryUse, paths: ReadonlySet<string>): boolean {
  return at.some(({ file }) => {
    if (paths.has(file)) return file === use.file.path;
    const folder = posix.dirname(file);
    return folder === posix.dirname(use.file.path) || posix.basename(folder) === posix.basename(use.path);
  });
}

/** By the module's own name, since its makers may be called anything. */
function isClient({ module }: LibraryUse): boolean {
  return looksLike('clientPackage', module.path.replace(/^git\w+\.com\/[^/]+/, ''));
}

/** Kubernetes' own libraries, loggers, clients and data types serve every controller, and are newly called in most releases. */
function isCommon(use: LibraryUse): boolean {
  return isWellKnown(use.path) || isPure(use.path) || isClient(use);
}
