import { CannotRun } from '../../../core/cannot-run.js';
import type { Allowance } from '../../allowance.js';
import {
  at,
  itemsAt,
  mapping,
  mappingAt,
  Scalar,
  textAt,
  textsAt,
  toJson,
  type Data,
  type Mapping,
} from '../../data/data.js';
import { merge, mergeAll } from '../../data/merge.js';
import { hasUnknown, isUnknown, OTHER_KEYS, partlyKnown, unknown } from '../../data/unknown.js';
import { fileLocator } from '../../data/yaml.js';
import { fileContent, folderOf, resolvePath, type Files, type ReadNow } from '../../files.js';
import { printed } from '../../data/functions.js';
import type { Assumptions } from '../../languages/template/assumptions.js';
import { parseTemplate, type Template } from '../../languages/template/parse.js';
import { render, type RenderOptions } from '../../languages/template/render.js';

const MAX_NESTING = 10;
const APPENDED = ['releases', 'repositories', 'helmfiles', 'bases'];

/** One helmfile, under one environment. */
export interface State {
  file: string;
  /** Its layers, merged. */
  settings: Mapping;
  /** What its templates see. */
  dot: Mapping;
}

export interface Reader {
  files: Files;
  read: ReadNow;
  assumptions?: Assumptions;
}

interface Run extends Reader {
  environment: string;
  loads: Allowance;
}

/** The helmfile and those it includes. */
export function loadStates(
  file: string,
  run: Run,
  inherited: Mapping = new Map(),
  within: readonly string[] = [],
): State[] {
  if (within.includes(file) || within.length > MAX_NESTING) return [];
  const folder = folderOf(file);
  const stateOf = (settings: Mapping): State => ({ file, settings, dot: dotFor(settings, folder, inherited, run) });

  function withLayers(base: Mapping, path: string, depth: number): Mapping {
    run.loads.spend();
    return partsOf(path, folder, run).reduce((settings, part) => {
      // Before helmfile 1.0, a part could use the environment that it defines itself.
      const first = layered(settings, part(stateOf(settings).dot), depth);
      const isSame = ['environments', 'values'].every((key) => toJson(at(first, key)) === toJson(at(settings, key)));
      return isSame ? first : layered(settings, part(stateOf(first).dot), depth);
    }, base);
  }

  function layered(settings: Mapping, layer: Mapping, depth: number): Mapping {
    const bases = depth < MAX_NESTING ? textsAt(layer, 'bases').flatMap((name) => resolvePath(folder, name) ?? []) : [];
    const under = bases.reduce((merged, path) => withLayers(merged, path, depth + 1), settings);
    let merged = merge(under, layer);
    for (const key of APPENDED) merged.set(key, [...itemsAt(under, key), ...itemsAt(layer, key)]);
    for (const [name, environment] of mappingAt(layer, 'environments')) {
      const both = [at(under, 'environments', name), environment];
      const ordered = isFallback(at(merged, 'environments', name)) ? both.toReversed() : both;
      const lists = ['values', 'secrets'].map((key) => [key, ordered.flatMap((each) => itemsAt(each, key))] as const);
      merged = merge(merged, mapping({ environments: new Map([[name, new Map(lists)]]) }));
    }
    return merged;
  }

  const state = stateOf(withLayers(new Map(), file, 0));
  const included = itemsAt(state.settings, 'helmfiles').flatMap((entry) => {
    const values = mergeAll(itemsAt(entry, 'values').flatMap((item) => valuesIn(item, folder, state.dot, run)));
    const paths = pathsFor(textAt(entry) ?? textAt(entry, 'path') ?? '', folder, run.files);
    return paths.flatMap((path) => loadStates(path, run, merge(inherited, values), [...within, file]));
  });
  return [state, ...included];
}

function dotFor(settings: Mapping, folder: string, inherited: Mapping, run: Run): Mapping {
  const environment = at(settings, 'environments', run.environment);
  const dot = (values: Mapping): Mapping =>
    mapping({ Environment: { Name: run.environment, Values: values }, Values: values, StateValues: values });
  const gathered = (holder: Data | undefined, under: Mapping): Mapping =>
    itemsAt(holder, 'values').reduce<Mapping>((values, entry) => {
      const layers = [values, ...valuesIn(entry, folder, dot(mergeAll([under, values, inherited])), run)];
      return mergeAll(isFallback(holder) ? layers.toReversed() : layers);
    }, new Map());
  const defaults = gathered(settings, new Map());
  const values = mergeAll([defaults, gathered(environment, defaults), inherited]);
  const hasSecrets = itemsAt(environment, 'secrets').length > 0 && !values.has(OTHER_KEYS);
  return dot(hasSecrets ? partlyKnown(values, 'environment secret') : values);
}

/** Whether the first of an environment's values files wins, instead of the last. */
function isFallback(environment: Data | undefined): boolean {
  return textAt(environment, 'mergeStrategy') === 'fallback';
}

/** An entry of a `values` list: a mapping, or the files that a path or a glob names. */
function valuesIn(entry: Data, folder: string, dot: Data, run: Run): Data[] {
  if (!(entry instanceof Scalar)) return [entry];
  if (hasUnknown(entry.text) || /::|:\/\/|\.hcl$/.test(entry.text))
    return [partlyKnown(new Map(), 'environment value')];
  return pathsFor(entry.text, folder, run.files).flatMap((path) => valuesFile(path, dot, run));
}

export function valuesFile(path: string, dot: Data, reader: Reader): Data[] {
  const template = reader.read(path) !== undefined && path.endsWith('.gotmpl') && templateAt(path, reader.read);
  if (!template) return reader.files.loadedDocuments(path) ?? [];
  return render(template, dot, renderOptions(folderOf(path), reader)).documents();
}

function templateAt(path: string, read: ReadNow): Template {
  const text = read(path) ?? '';
  return parseTemplate(text, fileLocator(path, text));
}

export function pathsFor(pattern: string, folder: string, files: Files): string[] {
  const path = resolvePath(folder, pattern);
  return path ? files.matching(path) : [];
}

/** Each part between `---` lines is rendered by itself, with the environment that the ones before it define. */
function partsOf(path: string, folder: string, run: Run): ((dot: Mapping) => Mapping)[] {
  const text = run.read(path) ?? '';
  const plain = path.endsWith('.gotmpl') ? undefined : unlessOlderTemplate(text, path, run.files);
  if (plain) return plain.map((document) => () => mappingAt(document));
  const locator = fileLocator(path, text);
  let offset = 0;
  return text.split(/(?<=^---[ \t]*\r?\n)/m).map((part) => {
    const start = offset;
    offset += part.length;
    const template = parseTemplate(part, (within) => locator(start + within));
    const options = renderOptions(folder, run);
    return (dot) => mergeAll(render(template, withRelease(dot), options).documents());
  });
}

/** Since helmfile 1.0 only the name makes a template. An older one is not YAML, or uses what only helmfile has. */
function unlessOlderTemplate(text: string, path: string, files: Files): Data[] | undefined {
  if (/\{\{[^{}]*(?:\b(?:env|requiredEnv) "|\.Environment\.|\.StateValues\.)/.test(text)) return undefined;
  try {
    return files.loadedDocuments(path);
  } catch (error) {
    if (error instanceof CannotRun && text.includes('{{')) return undefined;
    throw error;
  }
}

/** A release's own fields are filled in later, so here they stand for themselves. */
function withRelease(dot: Mapping): Mapping {
  const fields = ['Name', 'Namespace', 'Chart'].map((name) => [name, `{{ .Release.${name} }}`] as const);
  return merge(dot, mapping({ Release: Object.fromEntries(fields) }));
}

export function renderOptions(folder: string, { files, read, assumptions }: Reader): RenderOptions {
  const variable = (name: Data): Data => unknown(`environment variable ${printed(name)}`);
  const readFile = (name: Data): Scalar => fileContent(read, folder, printed(name));
  const isFile = (name: Data): Data => (isUnknown(name) ? name : new Scalar(readFile(name).located));
  let defined: Map<string, Template> | undefined;
  return {
    assumptions,
    functions: { env: variable, requiredEnv: variable, readFile, isFile },
    get defined() {
      const helpers = (): string[] => pathsFor('_*.tpl', folder, files);
      return (defined ??= new Map(helpers().flatMap((path) => [...templateAt(path, read).defined])));
    },
  };
}
