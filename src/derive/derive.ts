import { packageVersion } from '../core/package.js';
import type { Logic } from '../decision/terms.js';
import type { PackedTrees } from '../go/index.js';
import { cachedJson, findJson, storeJson, type CacheKey } from '../host/cache.js';
import type { Host } from '../host/host.js';
import type { SourceFiles } from '../source/files.js';
import type { Analyser } from './analyser.js';
import type { Analysis } from './analysis.js';
import { renamedTypes } from './renames.js';
import { ANALYSER_REVISION } from './revision.js';
import type { Decision, DeriveOptions, Difference, DiffOptions } from './types.js';
import { mayHaveChanged } from './unread-code.js';

/** The inputs of each entry, in the order of `entries`. */
export async function derive(
  host: Host,
  source: SourceFiles,
  entries: readonly string[],
  options: DeriveOptions = {},
): Promise<Decision[]> {
  return (await analyses(host, source, entries, options, false)).map(({ decision }) => decision);
}

/** Each entry in the decision language. Its variants differ in the order in which they go through maps. */
export async function logics(
  host: Host,
  source: SourceFiles,
  entries: readonly string[],
  options: DeriveOptions = {},
): Promise<{ decision: Decision; variants: Logic[] }[]> {
  return (await analyses(host, source, entries, options)).map(({ decision, logic, otherOrders }) => ({
    decision,
    variants: [logic, ...otherOrders],
  }));
}

/** An entry's inputs, and its logic for one order of the source's maps. Each further order takes a derivation. */
export async function quickLogic(
  host: Host,
  source: SourceFiles,
  entry: string,
  options: DeriveOptions,
): Promise<{ decision: Decision; logic: Logic; hasOrders: boolean } | undefined> {
  const [found] = await analyses(host, source, [entry], options, false);
  return found && { ...found, hasOrders: found.lacksOrders === true || found.otherOrders.length > 0 };
}

/** What changed in each entry's inputs and logic. An entry may have its own place on either side. */
export async function diff(
  host: Host,
  before: SourceFiles,
  after: SourceFiles,
  entries: readonly (string | { before: string; after: string })[],
  options: DiffOptions = {},
): Promise<Difference[]> {
  const entriesAt = (side: 'before' | 'after'): string[] =>
    entries.map((entry) => (typeof entry === 'string' ? entry : entry[side]));
  const older = await analyses(host, before, entriesAt('before'), options);
  const newer = await analyses(host, after, entriesAt('after'), options);
  const { compare } = await import('./difference.js');
  return newer.map((is, index) => {
    const was = older[index] ?? is;
    const renames = renamedTypes({ ...was, source: before }, { ...is, source: after });
    const difference = compare(was, is, renames, options.settings);
    const doubted = mayHaveChanged(difference.unfollowed ?? [], is.decision.symbols, before, after);
    return { ...difference, ...(doubted.length > 0 && { mayHaveChanged: doubted }) };
  });
}

/** Starts to load the parser, for a source that is sure to need it. A failure shows when it is used. */
export function warmUp(): void {
  import('./analyser.js').catch(() => undefined);
}

/** Loads the parser only when some entry is not in the cache. */
async function analyses(
  host: Host,
  source: SourceFiles,
  entries: readonly string[],
  { opaque = [], readers = false, mostSteps }: DeriveOptions,
  withOrders = true,
): Promise<Analysis[]> {
  const found: Analysis[] = [];
  let analyser: Analyser | undefined;
  // The same entries at another commit will ask for much the same declarations.
  const trees: CacheKey | undefined =
    source.id === undefined ? undefined : ['syntax', ANALYSER_REVISION, packageVersion(), ...entries];
  for (const entry of entries) {
    const asked = JSON.stringify([entry, opaque.toSorted(), readers]);
    const key: CacheKey = ['derivation', ANALYSER_REVISION, packageVersion(), source.id, asked];
    const analyse = async (): Promise<Analysis> => {
      const { Analyser, sharedAnalyser } = await import('./analyser.js');
      const chosen =
        sharedAnalyser(source) ??
        (analyser ??= new Analyser(host, source, trees && (await findJson<PackedTrees>(host, trees))));
      return chosen.analyse(entry, { opaque, readers, mostSteps }, withOrders);
    };
    const known = await (source.id === undefined ? analyse() : cachedJson(host, key, analyse));
    // Each order is a derivation of its own, which a list of the inputs can do without.
    found.push(withOrders && known.lacksOrders ? await cachedJson(host, [...key, 'orders'], analyse) : known);
  }
  if (trees && analyser?.parsed.isWorthStoring) await storeJson(host, trees, analyser.parsed.packed());
  return found;
}
