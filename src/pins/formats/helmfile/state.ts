import { CannotRun } from '../../../core/cannot-run.js';
import type { Allowance } from '../../allowance.js';
import { at, itemsAt, mapping, mappingAt, Scalar, textAt, textsAt, type Data, type Mapping } from '../../data/data.js';
import { merge, mergeAll } from '../../data/merge.js';
import { partlyKnown, unknown } from '../../data/unknown.js';
import { fileLocator, parseDocuments } from '../../data/yaml.js';
import { fileContent, folderOf, resolvePath, type Files, type ReadNow } from '../../files.js';
import { printed } from '../../data/functions.js';
import type { Assumptions } from '../../languages/template/assumptions.js';
import { parseTemplate } from '../../languages/template/parse.js';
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

export interface Run {
  environment: string;
  files: Files;
  read: ReadNow;
  loads: Allowance;
  assumptions: Assumptions;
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
    return partsOf(path, run).reduce((settings, part) => {
      // Before helmfile 1.0, a part could use the environment that it defines itself.
      const first = layered(settings, part(stateOf(settings).dot), depth);
      return layered(settings, part(stateOf(first).dot), depth);
    }, base);
  }

  function layered(settings: Mapping, layer: Mapping, depth: number): Mapping {
    const bases = depth < MAX_NESTING ? textsAt(layer, 'bases').flatMap((name) => resolvePath(folder, name) ?? []) : [];
    const under = bases.reduce((merged, path) => withLayers(merged, path, depth + 1), settings);
    const merged = merge(under, layer);
    for (const key of APPENDED) merged.set(key, [...itemsAt(under, key), ...itemsAt(layer, key)]);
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
  const entries = [...itemsAt(settings, 'values'), ...itemsAt(environment, 'values')];
  const own = entries.reduce<Mapping>(
    (values, entry) => mergeAll([values, ...valuesIn(entry, folder, dot(merge(values, inherited)), run)]),
    new Map(),
  );
  const values = merge(own, inherited);
  return dot(itemsAt(environment, 'secrets').length > 0 ? partlyKnown(values, 'environment secret') : values);
}

/** An entry of a `values` list: a mapping, or the files that a path or a glob names. */
function valuesIn(entry: Data, folder: string, dot: Data, run: Run): Data[] {
  if (!(entry instanceof Scalar)) return [entry];
  return pathsFor(entry.text, folder, run.files).flatMap((path) => valuesFile(path, dot, run.read));
}

export function valuesFile(path: string, dot: Data, read: ReadNow): Data[] {
  const text = read(path) ?? '';
  if (!path.endsWith('.gotmpl')) return parseDocuments(text, path);
  return render(parseTemplate(text, fileLocator(path, text)), dot, helmfileFunctions(folderOf(path), read)).documents();
}

export function pathsFor(pattern: string, folder: string, files: Files): string[] {
  const path = resolvePath(folder, pattern);
  return path ? files.matching(path) : [];
}

/** Each part between `---` lines is rendered by itself, with the environment that the ones before it define. */
function partsOf(path: string, { read, assumptions }: Run): ((dot: Mapping) => Mapping)[] {
  const text = read(path) ?? '';
  const plain = path.endsWith('.gotmpl') ? undefined : unlessOlderTemplate(text, path);
  if (plain) return plain.map((document) => () => mappingAt(document));
  const locator = fileLocator(path, text);
  let offset = 0;
  return text.split(/(?<=^---[ \t]*\r?\n)/m).map((part) => {
    const start = offset;
    offset += part.length;
    const template = parseTemplate(part, (within) => locator(start + within));
    const options = { ...helmfileFunctions(folderOf(path), read), assumptions };
    return (dot) => mergeAll(render(template, withRelease(dot), options).documents());
  });
}

/** Since helmfile 1.0 only the name makes a template. An older one is not YAML, or uses what only helmfile has. */
function unlessOlderTemplate(text: string, path: string): Data[] | undefined {
  if (/\{\{[^{}]*(?:\b(?:env|requiredEnv) "|\.Environment\.|\.StateValues\.)/.test(text)) return undefined;
  try {
    return parseDocuments(text, path);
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

export function helmfileFunctions(folder: string, read: ReadNow): RenderOptions {
  const variable = (name: Data): Data => unknown(`environment variable ${printed(name)}`);
  const readFile = (name: Data): Scalar => fileContent(read, folder, printed(name));
  return {
    functions: { env: variable, requiredEnv: variable, readFile, isFile: (name) => new Scalar(readFile(name).located) },
  };
}
