import { posix } from 'node:path';
import { CannotRun } from '../../../core/cannot-run.js';
import { Allowance } from '../../allowance.js';
import { at, mapping, mappingAt, Scalar, textAt, type Data, type Mapping } from '../../data/data.js';
import { printed } from '../../data/functions.js';
import { merge } from '../../data/merge.js';
import { hasUnknown, isUnknown, partlyKnown, unknown } from '../../data/unknown.js';
import { folderOf, inFolder, type Files, type ReadNow } from '../../files.js';
import { Budget, evaluate, type Scope } from '../../languages/hcl/evaluate.js';
import type { Body, HclParser } from '../../languages/hcl/syntax.js';
import { CHECKOUT, fileFunctions, pathFrom } from './module.js';

const MAX_FILES = 200;

export function isUnit(path: string): boolean {
  return /(?:^|\/)terragrunt\.hcl$/.test(path);
}

/** What a terragrunt.hcl comes to. */
export interface Unit {
  file: string;
  /** The folder of its module. Undefined where that is not in the repository. */
  module: string | undefined;
  source: string;
  inputs: Mapping;
  /** The files that it includes, and all that it reads. */
  included: string[];
  used: string[];
}

interface Loading {
  files: Files;
  read: ReadNow;
  parser: HclParser;
  budget: Budget;
  loads: Allowance;
  included: Set<string>;
}

export function readUnit(file: string, files: Files, parser: HclParser): Promise<Unit> {
  return files.reading((readNow) => {
    const used = new Set<string>();
    const read: ReadNow = (path) => {
      used.add(path);
      return readNow(path);
    };
    const loads = new Allowance(MAX_FILES, 'loads of a Terragrunt file');
    const included = new Set<string>();
    const config = load(file, folderOf(file), { files, read, parser, budget: new Budget(), loads, included });
    const source = textAt(config, 'terraform', 'source') ?? '.';
    const module = moduleOf(source, folderOf(file), files);
    return { file, module, source, inputs: mappingAt(config, 'inputs'), included: [...included], used: [...used] };
  });
}

/** A folder of a git source is looked up in this repository, whatever its URL. */
function moduleOf(source: string, folder: string, files: Files): string | undefined {
  if (/^[./]/.test(source)) return hasUnknown(source) ? undefined : pathFrom(folder, source);
  const inner = /[^:/]\/\/([^?]+)/.exec(source)?.[1];
  const path = inner === undefined || source.startsWith('tfr:') ? undefined : pathFrom('', inner);
  return path && files.under(path).length > 0 ? path : undefined;
}

/** The locals, inputs and source of `file`, as seen from the unit in the folder `unit`. */
function load(file: string, unit: string, loading: Loading): Mapping {
  const { read, parser, budget, loads } = loading;
  loads.spend();
  const text = read(file);
  if (text === undefined)
    throw new CannotRun('invalid-file', `${file} is included, but does not exist. Correct the path.`);
  const body = parser.parseFile(text, file);
  const locals = new Map(blocksOf(body, 'locals').flatMap(({ attributes }) => [...attributes]));
  const known = new Map<string, Data | undefined>();
  const parents = new Map<string, Mapping>();
  const parentFolders = new Map<string, string>();
  const parentFolder = (name: Data | undefined): string =>
    parentFolders.get(printed(name)) ?? [...parentFolders.values()][0] ?? folderOf(file);

  const scope: Scope = {
    names: new Map(),
    budget,
    resolve(root, name) {
      if (root === 'include') return parents.get(name) ?? at(parents.get(''), name);
      if (root !== 'local') return undefined;
      if (!known.has(name)) known.set(name, evaluate(locals.get(name), scope));
      return known.get(name);
    },
    functions: {
      ...fileFunctions(
        loading,
        (path) => pathFrom(unit, path),
        () => scope,
      ),
      ...functionsFor(unit, parentFolder, loading),
    },
  };

  const layers = blocksOf(body, 'include').map(({ attributes, labels }) => {
    const written = printed(evaluate(attributes.get('path'), scope));
    const path = pathFrom(unit, written) ?? written;
    const parent = load(path, unit, loading);
    loading.included.add(path);
    parents.set(labels[0] ?? '', parent);
    parentFolders.set(labels[0] ?? '', folderOf(path));
    return { parent, strategy: printed(evaluate(attributes.get('merge_strategy'), scope)) };
  });
  const source = evaluate(blocksOf(body, 'terraform')[0]?.attributes.get('source'), scope);
  const inputs = evaluate(body.attributes.get('inputs'), scope);
  const own = mapping({
    terraform: source ? { source } : {},
    inputs: isUnknown(inputs) ? partlyKnown(new Map(), 'Terragrunt input') : mappingAt(inputs),
  });
  const values = new Map(
    Array.from(locals.keys(), (name) => [name, scope.resolve('local', name) ?? unknown(`local ${name}`)]),
  );
  return layers.reduceRight(inherit, own).set('locals', values);
}

function blocksOf({ blocks }: Body, wanted: string): Body['blocks'] {
  return blocks.filter(({ type }) => type === wanted);
}

function inherit(child: Mapping, { parent, strategy }: { parent: Mapping; strategy: string }): Mapping {
  if (strategy === 'no_merge') return child;
  const [weak, strong] = [mappingAt(parent, 'inputs'), mappingAt(child, 'inputs')];
  return merge(parent, child).set(
    'inputs',
    strategy === 'deep' ? deepMerge(weak, strong) : new Map([...weak, ...strong]),
  );
}

/** Unlike Helm's, it joins lists. */
function deepMerge(weak: Data | undefined, strong: Data): Data {
  if (Array.isArray(weak) && Array.isArray(strong)) return [...weak, ...strong];
  if (!(weak instanceof Map && strong instanceof Map)) return strong;
  return new Map([...weak, ...Array.from(strong, ([key, value]) => [key, deepMerge(weak.get(key), value)] as const)]);
}

function functionsFor(unit: string, parent: (name: Data | undefined) => string, loading: Loading): Scope['functions'] {
  const { files } = loading;
  const absolute = (path: string): Scalar => new Scalar(posix.join(CHECKOUT, path));
  const relative = (from: string, to: string): Scalar => new Scalar(posix.relative(`/${from}`, `/${to}`) || '.');
  return {
    get_terragrunt_dir: () => absolute(unit),
    get_original_terragrunt_dir: () => absolute(unit),
    get_parent_terragrunt_dir: (...[name]) => absolute(parent(name)),
    get_repo_root: () => absolute(''),
    get_path_to_repo_root: () => relative(unit, ''),
    get_path_from_repo_root: () => relative('', unit),
    path_relative_to_include: (...[name]) => relative(parent(name), unit),
    path_relative_from_include: (...[name]) => relative(unit, parent(name)),
    get_env: (name) => unknown(`environment variable ${printed(name)}`),
    find_in_parent_folders(...[name, fallback]) {
      for (let folder = unit; folder !== '';) {
        folder = folderOf(folder);
        const path = posix.normalize(inFolder(folder, name ? printed(name) : 'terragrunt.hcl'));
        if (files.has(path) || files.under(path).length > 0) return absolute(path);
      }
      return fallback ?? unknown(`file ${printed(name)}`);
    },
    read_terragrunt_config(name, ...[fallback]) {
      const path = pathFrom(unit, printed(name));
      if (path !== undefined && files.has(path)) return load(path, folderOf(path), loading);
      return fallback ?? unknown(`file ${printed(name)}`);
    },
  };
}
