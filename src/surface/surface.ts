import { CannotRun } from '../core/cannot-run.js';

import { packageVersion } from '../core/package.js';
import { groupBy } from '../core/values.js';
import { ANALYSER_REVISION } from '../derive/revision.js';
import type { PackedTrees } from '../go/index.js';
import { cachedJson, findJson, storeJson, type CacheKey } from '../host/cache.js';
import type { Host } from '../host/host.js';
import type { ModuleVersion, SourceFiles } from '../source/files.js';
import { openModule } from '../source/module.js';
import type { OwnSurface } from './read-surface.js';
import { ALL_KINDS, type Surface } from './types.js';

/** Everything that a controller reads, in its own source and in the modules that hold its logic. */
export async function surfaceOf(host: Host, source: SourceFiles): Promise<Surface> {
  const own = await ownSurface(host, source);
  const parts: Surface[] = [own];
  for (const module of own.follows) parts.push(await moduleSurface(host, module));
  const alike = groupBy(
    parts.flatMap(({ symbols }) => symbols),
    ({ id }) => id,
  );
  return {
    symbols: [...alike.values()]
      .map((all) => all.find(({ writtenOnly }) => !writtenOnly) ?? all[0])
      .sort((a, b) => (a.id < b.id ? -1 : 1)),
    gaps: parts.flatMap(({ gaps }) => gaps),
    strays: parts.flatMap(({ strays }) => strays),
    flagAdders: parts.flatMap(({ flagAdders = [] }) => flagAdders),
  };
}

async function moduleSurface(host: Host, module: ModuleVersion): Promise<Surface> {
  const name = `${module.path}@${module.version}`;
  const source = await tryModule(host, module);
  if (source instanceof CannotRun) {
    return { symbols: [], strays: [], gaps: [{ name, why: source.message, kinds: ALL_KINDS }] };
  }
  const surface = await ownSurface(host, source);
  return { ...surface, symbols: surface.symbols.map((symbol) => ({ ...symbol, module: name })) };
}

/** What was read without some module is read again once that module can be had. */
async function ownSurface(host: Host, source: SourceFiles): Promise<OwnSurface> {
  if (source.id === undefined) return read(host, source);
  const key: CacheKey = ['surface', ANALYSER_REVISION, packageVersion(), source.id];
  const known = await findJson<OwnSurface>(host, key);
  if (!known) return cachedJson(host, key, () => read(host, source));
  const retried = await Promise.all(known.lacks.map((module) => tryModule(host, module)));
  if (retried.every((each) => each instanceof CannotRun)) return known;
  const surface = await read(host, source);
  await storeJson(host, key, surface);
  return surface;
}

async function read(host: Host, source: SourceFiles): Promise<OwnSurface> {
  host.progress(`Reading what the controller reads${source.id ? ` at ${source.id.slice(0, 60)}` : ''}`);
  // The next release of the same module will ask for much the same declarations, under a new major version too.
  const module = source.paths.includes('go.mod')
    ? /^module (\S+?)(?:\/v\d+)?\s/m.exec(source.read('go.mod').toString())?.[1]
    : undefined;
  const key: CacheKey = ['syntax', ANALYSER_REVISION, packageVersion(), module];
  const [{ readSurface }, earlier] = await Promise.all([import('./read-surface.js'), findJson<PackedTrees>(host, key)]);
  const { surface, trees } = await readSurface(host, source, earlier);
  if (trees && source.id !== undefined) await storeJson(host, key, trees);
  return surface;
}

async function tryModule(host: Host, module: ModuleVersion): Promise<SourceFiles | CannotRun> {
  try {
    return await openModule(host, module);
  } catch (error) {
    if (error instanceof CannotRun) return error;
    throw error;
  }
}
