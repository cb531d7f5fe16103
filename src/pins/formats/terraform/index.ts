import { posix } from 'node:path';
import { groupBy } from '../../../core/values.js';
import { Allowance } from '../../allowance.js';
import { mappingAt, type Mapping } from '../../data/data.js';
import { folderOf, inFolder, type Files, type ReadNow } from '../../files.js';
import type { Format, Scan } from '../../format.js';
import { Budget } from '../../languages/hcl/evaluate.js';
import { jsonBody } from '../../languages/hcl/json.js';
import { literalsOf } from '../../languages/hcl/literals.js';
import type { Block, HclParser } from '../../languages/hcl/syntax.js';
import type { Release } from '../../release.js';
import { calledFolder, helmReleases, overridden } from './module.js';
import { toRelease } from './release.js';

const MAX_MODULE_CALLS = 5000;
const CONFIGURATION = /\.(?:tf|tofu)(?:\.json)?$/;
const VARIABLES = /\.tfvars(?:\.json)?$/;
const AUTOMATIC = /(?:^|\/)terraform\.tfvars(?:\.json)?$|\.auto\.tfvars(?:\.json)?$/;
const OVERRIDE = /(?:^|[/_])override\.[^/]*$/;
const NOT_VARIABLES = /example|sample|backend/i;
const SHARED = /^(?:common|globals?|shared|secrets?)\./i;

interface Workspace {
  files: Files;
  parser: HclParser;
  modules: ReadonlyMap<string, readonly Block[]>;
}

export const terraform: Format = {
  claims: (path) => CONFIGURATION.test(path) || VARIABLES.test(path),

  async find(scan) {
    const { files, claimed } = scan;
    if (!claimed.some((path) => files.loaded(path)?.includes('helm_release'))) return [];
    const { hcl: parser } = await import('../../languages/hcl/parser.js');

    const folders = groupBy(
      claimed.filter((path) => CONFIGURATION.test(path)),
      folderOf,
    );
    const modules = new Map<string, Block[]>();
    for (const [folder, paths] of folders) {
      if (paths.some((path) => mayInstall(path, files))) modules.set(folder, await blocksOf(paths, scan, parser));
    }
    const called = new Set(
      [...modules].flatMap(([folder, blocks]) => blocks.map((block) => calledFolder(block, folder))),
    );
    // A file of variables belongs to the nearest module at or above it.
    const variableFiles = groupBy(
      claimed.filter((path) => VARIABLES.test(path)),
      (path) => {
        let folder = folderOf(path);
        while (folder !== '' && !folders.has(folder)) folder = folderOf(folder);
        return folder;
      },
    );

    const releases: Release[][] = [];
    for (const [root, paths] of folders) {
      if (!modules.has(root) || called.has(root)) continue;
      for (const { name, paths: chosen } of environmentsOf(root, variableFiles.get(root) ?? [])) {
        const related = [...reachedFrom(root, modules).flatMap((folder) => folders.get(folder) ?? []), ...chosen];
        const work = (): Promise<Release[]> => releasesOf(root, name, chosen, { files, parser, modules });
        const found = await scan.attempt(paths[0], work, () => related);
        releases.push(found.map((release) => ({ ...release, related: [...related, ...(release.related ?? [])] })));
      }
    }
    return releases.flat();
  },
};

function mayInstall(path: string, files: Files): boolean {
  return /helm_release|source"?\s*[=:]\s*"\./.test(files.loaded(path) ?? '');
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

/** Terraform loads some files by itself. Each other one is for `-var-file`, and so an environment or a part of each. */
function environmentsOf(root: string, paths: readonly string[]): { name: string; paths: string[] }[] {
  const isAutomatic = (path: string): boolean => folderOf(path) === root && AUTOMATIC.test(path);
  const automatic = paths
    .filter(isAutomatic)
    .sort((a, b) => Number(a.includes('.auto.')) - Number(b.includes('.auto.')));
  const given = paths.filter((path) => !isAutomatic(path) && !NOT_VARIABLES.test(path.slice(root.length)));
  const isBelow = (path: string, other: string): boolean => path.startsWith(inFolder(folderOf(other), ''));
  const shared = given.filter(
    (path) => SHARED.test(posix.basename(path)) && given.some((other) => other !== path && isBelow(other, path)),
  );
  const named = given.filter((path) => !shared.includes(path));
  if (named.length === 0) return [{ name: root, paths: [...automatic, ...shared] }];
  return named.map((path) => ({
    name: path.replace(VARIABLES, ''),
    paths: [...automatic, ...shared.filter((common) => isBelow(path, common)), path],
  }));
}

async function releasesOf(
  root: string,
  environment: string,
  paths: readonly string[],
  workspace: Workspace,
): Promise<Release[]> {
  const { files, parser, modules } = workspace;
  const variables: Mapping = new Map();
  for (const path of paths) {
    const own = path.endsWith('.json')
      ? mappingAt((await files.documents(path))?.[0])
      : literalsOf(parser.parseFile(files.loaded(path) ?? '', path));
    for (const [name, value] of own) variables.set(name, value);
  }
  return files.reading((readNow) => {
    const used = new Set(paths);
    const read: ReadNow = (path) => {
      used.add(path);
      return readNow(path);
    };
    const plan = {
      root,
      modules,
      parser,
      read,
      budget: new Budget(),
      calls: new Allowance(MAX_MODULE_CALLS, 'calls of a module'),
    };
    return helmReleases(plan, root, (name) => variables.get(name))
      .flatMap((instance) => toRelease(instance, root, files) ?? [])
      .map((release) => ({
        ...release,
        label: environment === '' ? release.label : `${release.label} in ${environment}`,
        related: [...used],
        gather(values) {
          for (const path of used) values.from(path);
          return release.gather(values);
        },
      }));
  });
}
