import { CannotRun } from '../core/cannot-run.js';
import { groupBy, unique, uniqueBy } from '../core/values.js';
import { Analyser, sharedAnalyser } from '../derive/analyser.js';
import { ModuleNeeded, type PackedTrees } from '../go/index.js';
import type { Host } from '../host/host.js';
import type { ModuleVersion, SourceFiles } from '../source/files.js';
import { configTasks } from './config-files.js';
import { flagAddersIn, flagTasks, normalisedFlags } from './flags.js';
import { gatesInDefault, gateTasks } from './gates.js';
import { keyTasks } from './keys.js';
import { libraryFlags, ownModules, unreadSettings } from './modules.js';
import { sortOf, splitKey } from './presence.js';
import { Scan, type Sighting } from './scan.js';
import { MOST_LINES, type Surface, type SurfaceSymbol } from './types.js';
import { variableTasks } from './variables.js';
import { wordsIn } from './words.js';

/** The surface of one module, without those that it leaves a part of the work to. */
export interface OwnSurface extends Surface {
  follows: ModuleVersion[];
  /** The modules that were wanted, and could not be had. */
  lacks: ModuleVersion[];
}

export async function readSurface(
  host: Host,
  source: SourceFiles,
  trees: PackedTrees | undefined,
): Promise<{ surface: OwnSurface; trees?: PackedTrees }> {
  const analyser = sharedAnalyser(source) ?? new Analyser(host, source, trees);
  const { program, parsed } = analyser;
  const scan = new Scan(analyser);
  const lacks: ModuleVersion[] = [];
  /** A module that cannot be had is read as empty, and what was wanted of it becomes a gap. */
  const run = async <T>(task: () => T[]): Promise<T[]> => {
    try {
      return await analyser.withModules(task);
    } catch (error) {
      if (!(error instanceof CannotRun) || !(error.cause instanceof ModuleNeeded)) throw error;
      lacks.push(error.cause.module);
      analyser.doWithout(error.cause.module);
      return run(task);
    }
  };
  const sightings: Sighting[] = [];
  for (const tasksOf of [flagTasks, gateTasks, variableTasks, configTasks, keyTasks]) {
    for (const task of await run(() => tasksOf(scan))) sightings.push(...(await run(task)));
  }
  const symbols = withPrefixes(
    merged([...sightings, ...sightings.flatMap(gatesInDefault)].filter(({ name }) => /\w/.test(name))),
  );
  const strays = unique([...wordsIn(program), ...libraryFlags(program), ...normalisedFlags(program, symbols)]);
  const flagAdders = await run(() => flagAddersIn(scan));
  return {
    surface: {
      symbols,
      gaps: [...scan.gaps, ...unreadSettings(program)],
      strays,
      flagAdders,
      follows: ownModules(program),
      lacks,
    },
    trees: parsed.isWorthStoring ? parsed.packed() : undefined,
  };
}

function merged(sightings: readonly Sighting[]): SurfaceSymbol[] {
  return [...groupBy(sightings, ({ kind, name }) => `${kind}:${name}`)].map(([id, all]) => {
    const [{ kind, name }] = all;
    const reads = all.filter(({ writtenOnly }) => !writtenOnly);
    const own = reads.length > 0 ? reads : all;
    const gathered = (list: (sighting: Sighting) => readonly string[] | undefined): string[] | undefined => {
      const items = unique(own.flatMap((each) => list(each) ?? [])).sort();
      return items.length > 0 ? items : undefined;
    };
    const sites = uniqueBy(own, ({ site }) => `${site.file.path} ${site.offset}`).slice(0, MOST_LINES);
    return {
      id,
      kind,
      name,
      // Programs of one source may each define a flag, with a default of their own.
      default: gathered((each) => (each.default === undefined ? [] : [each.default]))
        ?.filter((text, _, { length }) => text !== '' || length === 1)
        .join(' or '),
      values: gathered(({ values }) => values),
      parsers: gathered(({ parsers }) => parsers),
      objects: gathered(({ objects }) => objects),
      readers: gathered(({ readers }) => readers),
      writtenOnly: reads.length === 0 || undefined,
      locked: own.every(({ locked }) => locked) || undefined,
      shorthand: own.find(({ shorthand }) => shorthand)?.shorthand,
      negatable: own.find(({ negatable }) => negatable)?.negatable,
      at: sites.map(({ site: { file, offset } }) => ({ file: file.path, line: file.line(offset) })),
    };
  });
}

/** A key moves with the setting whose default is that key, or its domain. */
function withPrefixes(symbols: readonly SurfaceSymbol[]): SurfaceSymbol[] {
  const settings = symbols.filter((symbol) => sortOf(symbol) !== 'key' && symbol.default?.includes('.'));
  return symbols.map((symbol) => {
    const [domain] = splitKey(symbol.name);
    const starts = sortOf(symbol) === 'key' ? [symbol.name, domain, `${domain}/`] : [];
    const setting = settings.find((each) => starts.includes(each.default ?? ''));
    return setting?.default ? { ...symbol, prefix: { setting: setting.id, default: setting.default } } : symbol;
  });
}
