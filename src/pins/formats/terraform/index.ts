import { posix } from 'node:path';
import { CannotRun } from '../../../core/cannot-run.js';
import { groupBy } from '../../../core/values.js';
import { Allowance } from '../../allowance.js';
import { mappingAt, type Mapping } from '../../data/data.js';
import { member, unknown } from '../../data/unknown.js';
import { folderOf, type Files, type ReadNow } from '../../files.js';
import type { Format, Scan } from '../../format.js';
import { Budget } from '../../languages/hcl/evaluate.js';
import { jsonBody } from '../../languages/hcl/json.js';
import { literalsOf } from '../../languages/hcl/literals.js';
import type { Block, Body, HclParser } from '../../languages/hcl/syntax.js';
import type { Resource } from '../../manifests/resource.js';
import type { Release } from '../../release.js';
import type { Remote } from '../../remote.js';
import { contentsOf } from './blocks.js';
import { commandLineVariables, setsVariables } from './command-line.js';
import { calledFolder, INSTALLING, overridden, pathFrom, resourcesOf, type Instance, type Locate } from './module.js';
import { objectsOf } from './objects.js';
import { toRelease } from './release.js';
import { namesChart, remoteCall, remoteCalls, remoteModuleReleases, worthSearching } from './remote-module.js';
import { isUnit, readUnit, type Unit } from './terragrunt.js';
import { environmentsOf, VARIABLES } from './variable-files.js';

const MAX_MODULE_CALLS = 5000;
const CONFIGURATION = /\.(?:tf|tofu)(?:\.json)?$/;
const OVERRIDE = /(?:^|[/_])override\.[^/]*$/;

/** The files of each module. */
type Folders = ReadonlyMap<string, readonly [string, ...string[]]>;

interface Workspace {
  scan: Scan;
  parser: HclParser;
  modules: ReadonlyMap<string, readonly Block[]>;
  /** The files that set each variable on the command line or in the environment. */
  setters: ReadonlyMap<string, readonly string[]>;
}

/** One way in which a root module is applied. */
interface Run {
  root: string;
  environment: string;
  /** Its files of variables, weakest first. */
  paths: readonly string[];
  /** The Terragrunt unit that applies it. */
  unit?: Unit;
}

export const terraform: Format = {
  claims: (path, text) => isOwn(path) || setsVariables(text),

  async find(scan) {
    const { files, claimed, attempt } = scan;
    const texts = claimed.filter(isOwn).map((path) => files.loaded(path) ?? '');
    const callers = worthSearching(scan);
    if (callers.size === 0 && !texts.some((text) => INSTALLING.test(text) || namesChart(text))) return [];
    const { hcl: parser } = await import('../../languages/hcl/parser.js');

    const folders = groupBy(
      claimed.filter((path) => CONFIGURATION.test(path)),
      folderOf,
    );
    const modules = new Map<string, Block[]>();
    for (const [folder, paths] of folders) {
      if (paths.some((path) => mayInstall(path, files))) modules.set(folder, await blocksOf(paths, scan, parser));
    }
    await refuseGenerated(scan);
    const units = await unitsOf(scan, parser, folders);
    scan.remotes.push(...(await remotesIn(callers, units, scan, parser)));
    const setters = await commandLineVariables(
      claimed.filter((path) => !CONFIGURATION.test(path)),
      files,
    );
    const releases = units.map(({ module, inputs, file }) =>
      module === undefined ? remoteModuleReleases(inputs, folderOf(file), { file }) : [],
    );
    for (const run of runsOf(folders, modules, units, scan)) {
      const sources = reachedFrom(run.root, modules).flatMap((folder) => folders.get(folder) ?? []);
      const related = [...sources, ...run.paths, ...(run.unit?.used ?? [])];
      const work = (): Promise<Release[]> => releasesOf(run, { scan, parser, modules, setters });
      const found = await attempt(run.unit?.file ?? sources[0] ?? run.root, work, () => related);
      releases.push(found.map((release) => ({ ...release, related: [...related, ...(release.related ?? [])] })));
    }
    return releases.flat();
  },
};

function isOwn(path: string): boolean {
  return CONFIGURATION.test(path) || VARIABLES.test(path) || path.endsWith('.hcl');
}

async function remotesIn(
  callers: ReadonlySet<string>,
  units: readonly Unit[],
  scan: Scan,
  parser: HclParser,
): Promise<Remote[]> {
  const remotes = units
    .filter(({ module, file, used }) => module === undefined && [file, ...used].some((path) => callers.has(path)))
    .flatMap(({ file, source, inputs }) => remoteCall(folderOf(file), source, inputs, { file }));
  for (const file of callers) {
    if (!CONFIGURATION.test(file)) continue;
    remotes.push(...(await scan.attempt(file, async () => remoteCalls(await blocksOf([file], scan, parser)))));
  }
  return remotes;
}

function mayInstall(path: string, files: Files): boolean {
  const text = files.loaded(path) ?? '';
  return INSTALLING.test(text) || /source"?\s*[=:]\s*"\./.test(text) || (/\bmodule\b/.test(text) && namesChart(text));
}

/** Terragrunt may write a module's resources from a text, which is not evaluated. */
async function refuseGenerated({ files, claimed, attempt }: Scan): Promise<void> {
  for (const file of claimed.filter((path) => path.endsWith('.hcl'))) {
    if (!/^[^#\n]*\bresource\s+\\?"helm_release\b/m.test(files.loaded(file) ?? '')) continue;
    await attempt(file, () => {
      const message = `${file} generates a helm_release, which pinledger does not follow. Move it to a module.`;
      throw new CannotRun('invalid-file', message, { file });
    });
  }
}

async function unitsOf({ files, claimed, attempt }: Scan, parser: HclParser, folders: Folders): Promise<Unit[]> {
  const units: Unit[] = [];
  // Most units include the same few files.
  const bodies = new Map<string, Body>();
  const parseFile = (text: string, file: string): Body => {
    const body = bodies.get(file) ?? parser.parseFile(text, file);
    bodies.set(file, body);
    return body;
  };
  for (const file of claimed.filter((path) => isUnit(path) && !files.isExcluded(path))) {
    // A unit that cannot be read may be of any module that it names.
    const named = (): string[] =>
      [...folders].flatMap(([folder, paths]) => (files.loaded(file)?.includes(posix.basename(folder)) ? paths : []));
    units.push(...(await attempt(file, async () => [await readUnit(file, files, { ...parser, parseFile })], named)));
  }
  const included = new Set(units.flatMap((unit) => unit.included));
  return units.filter(({ file }) => !included.has(file));
}

/** Each Terragrunt unit, and each environment of a module that nothing else here applies. */
function runsOf(
  folders: Folders,
  modules: Workspace['modules'],
  units: readonly Unit[],
  { files, claimed }: Scan,
): Run[] {
  // A file of variables belongs to the nearest module or unit at or above it.
  const unitFolders = new Set(units.map(({ file }) => folderOf(file)));
  const variableFiles = groupBy(
    claimed.filter((path) => VARIABLES.test(path) && !files.isExcluded(path)),
    (path) => {
      let folder = folderOf(path);
      while (folder !== '' && !folders.has(folder) && !unitFolders.has(folder)) folder = folderOf(folder);
      return folder;
    },
  );
  const runsIn = (folder: string, root: string, unit?: Unit): Run[] =>
    environmentsOf(folder, variableFiles.get(folder) ?? []).map(({ name, paths }) => ({
      root,
      environment: name,
      paths,
      unit,
    }));

  const uses = [
    ...units.map(({ file, module }) => [file, module] as const),
    ...[...modules].flatMap(([folder, blocks]) =>
      blocks.map((block) => [block.place.file, calledFolder(block, folder)] as const),
    ),
  ];
  const used = new Set(
    uses.filter(([user, folder = '']) => files.supersedes(user, folder)).map(([, folder]) => folder),
  );
  const roots = [...folders].filter(
    ([root, [path]]) => modules.has(root) && !used.has(root) && !files.isExcluded(path),
  );
  return [
    ...roots.flatMap(([root]) => runsIn(root, root)),
    ...units.flatMap((unit) =>
      unit.module !== undefined && modules.has(unit.module) ? runsIn(folderOf(unit.file), unit.module, unit) : [],
    ),
  ];
}

/** A module's folder, and those of the local modules that it calls. */
function reachedFrom(root: string, modules: Workspace['modules']): string[] {
  const reached = new Set([root]);
  for (const folder of reached) {
    for (const block of modules.get(folder) ?? []) reached.add(calledFolder(block, folder) ?? root);
  }
  return [...reached];
}

async function blocksOf(paths: readonly string[], { files, attempt }: Scan, parser: HclParser): Promise<Block[]> {
  const blocks: Block[] = [];
  const overrides: Block[] = [];
  for (const path of paths) {
    const parse = async (): Promise<Block[]> =>
      path.endsWith('.json')
        ? jsonBody((await files.documents(path))?.[0], path, parser).blocks
        : parser.parseFile(files.loaded(path) ?? '', path).blocks;
    // Where it installs, the charts may be listed in its neighbours' variables and locals.
    const related = (): string[] => (mayInstall(path, files) ? paths.filter((other) => !mayInstall(other, files)) : []);
    for (const block of await attempt(path, parse, related)) (OVERRIDE.test(path) ? overrides : blocks).push(block);
  }
  return overrides.reduce(overridden, blocks);
}

async function releasesOf(
  { root, environment, paths, unit }: Run,
  { scan, parser, modules, setters }: Workspace,
): Promise<Release[]> {
  const { files } = scan;
  // Terragrunt passes its inputs as environment variables, which any file of variables beats.
  const variables: Mapping = new Map(unit?.inputs);
  for (const path of paths) {
    const own = path.endsWith('.json')
      ? mappingAt((await files.documents(path))?.[0])
      : literalsOf(parser.parseFile(files.loaded(path) ?? '', path));
    for (const [name, value] of own) variables.set(name, value);
  }
  // A default that a script replaces is installed nowhere.
  for (const [name, scripts] of setters) {
    const script = scripts.find((path) => files.supersedes(path, root));
    if (script !== undefined && !variables.has(name))
      variables.set(name, unknown(`variable ${name} as set by ${script}`));
  }
  const used = new Set([...paths, ...(unit?.used ?? [])]);
  // Terragrunt copies a unit's own files over its module.
  const locate: Locate = (path) => {
    const own = unit && pathFrom(folderOf(unit.file), path);
    return own && !path.startsWith('..') && (files.has(own) || files.under(own).length > 0)
      ? own
      : pathFrom(root, path);
  };
  const found = await files.reading((readNow) => {
    const read: ReadNow = (path) => {
      used.add(path);
      return readNow(path);
    };
    const calls = new Allowance(MAX_MODULE_CALLS, 'calls of a module');
    const plan = { root, locate, modules, parser, read, budget: new Budget(), calls };
    const instances = resourcesOf(plan, root, (name) => member(variables, name));
    return instances.map((instance) => installedBy(instance, locate, files));
  });

  const objects = found.flatMap((each) => each.objects);
  for (const { origin } of objects) if (used.has(origin.file)) scan.templates.add(origin.file);
  const releases = [
    ...found.flatMap((each) => each.releases),
    ...(objects.length > 0 ? await scan.findIn(objects) : []),
  ];
  return releases.map((release) => ({
    ...release,
    label: environment === '' ? release.label : `${release.label} in ${environment}`,
    related: [...used],
    gather(values) {
      for (const path of used) values.from(path);
      return release.gather(values);
    },
  }));
}

function installedBy(instance: Instance, locate: Locate, files: Files): { releases: Release[]; objects: Resource[] } {
  const { address, block, scope } = instance;
  if (block.type === 'module') {
    const isWorthEvaluating = namesChart(files.loaded(block.place.file) ?? '');
    const inputs = isWorthEvaluating ? contentsOf(block, scope) : [];
    return { releases: remoteModuleReleases(inputs, address, block.place), objects: [] };
  }
  if (block.labels[0] !== 'helm_release') return { releases: [], objects: objectsOf(instance) };
  return { releases: [toRelease(instance, locate, files) ?? []].flat(), objects: [] };
}
