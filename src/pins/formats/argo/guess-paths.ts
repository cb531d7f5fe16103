import { uniqueBy } from '../../../core/values.js';
import { isTrueAt, mapScalars, textAt, textsAt, type Data } from '../../data/data.js';
import { hasUnknown, replaceUnknowns, splitAtUnknowns, unknownsIn, unknownText } from '../../data/unknown.js';
import { folderOf, type Files } from '../../files.js';
import { sourcesOf } from '../../manifests/resource.js';
import { valueFilePath } from './application.js';

const MAX_UNKNOWNS_IN_PATH = 4;

/** Unknowns, each with the value that a path gives it. */
type Fit = [what: string, value: string][];

/** `clusters/{{name}}/values.yaml` names no file, but the files that it fits tell which clusters there are. */
export function withGuessedPaths(application: Data, files: Files): { data: Data; guess?: string }[] {
  const data = withBasePath(application, files);
  const mayHaveNoFile = sourcesOf(data).some((source) => isTrueAt(source, 'helm', 'ignoreMissingValueFiles'));
  // `envs/default/values.yaml`, listed for all, fits `envs/{{env}}/values.yaml` too, but is no environment.
  const shared = mayHaveNoFile ? pathsOf(data) : [];
  const guesses = distinct(unknownPaths(data).flatMap((pattern) => fits(pattern, files, shared))).map((fit) => ({
    data: bound(data, fit),
    guess: fit.map(([, value]) => value).join('/'),
  }));
  return guesses.length === 0 || mayHaveNoFile ? [{ data }, ...guesses] : guesses;
}

/** In `{{basepath}}addons/values.yaml`, the unknown is the one folder under which such a file exists. */
function withBasePath(application: Data, files: Files): Data {
  const bases = unknownPaths(application).flatMap((pattern) => {
    const [before, ...parts] = splitAtUnknowns(pattern);
    const ending = parts.at(-1) ?? '';
    if (before !== '' || !parts[0]?.includes('/')) return [];
    const candidates = files.paths.filter((path) => path.endsWith(ending));
    return matches(pattern, candidates, '(.*)').map((fit) => fit.slice(0, 1));
  });
  const [only, other] = distinct(bases);
  return only && !other ? bound(application, only) : application;
}

function unknownPaths(application: Data): string[] {
  return pathsOf(application).filter(hasUnknown);
}

function pathsOf(application: Data): string[] {
  return sourcesOf(application).flatMap((source) => {
    const folder = textAt(source, 'chart') === undefined ? textAt(source, 'path') : undefined;
    const valueFiles = textsAt(source, 'helm', 'valueFiles').flatMap((name) => valueFilePath(name, folder) ?? []);
    return folder === undefined ? valueFiles : [`${folder}/Chart.yaml`, ...valueFiles];
  });
}

function fits(pattern: string, files: Files, except: readonly string[]): Fit[] {
  const base = folderOf(splitAtUnknowns(pattern)[0] ?? '');
  // Too much would fit a path whose first folder is unknown.
  if (base === '') return [];
  const candidates = files.under(base).filter((path) => !except.includes(path));
  return matches(pattern, candidates, '([^/]+)');
}

function matches(pattern: string, paths: readonly string[], firstUnknown: string): Fit[] {
  const names = unknownsIn(pattern);
  if (names.length > MAX_UNKNOWNS_IN_PATH) return [];
  const [start = '', ...parts] = splitAtUnknowns(pattern).map((part) => part.replace(/[^\w/]/g, '\\$&'));
  const expression = new RegExp(`^${start}${firstUnknown}${parts.join('([^/]+)')}$`);
  return paths.flatMap((path): Fit[] => {
    const match = expression.exec(path);
    return match ? [names.map((name, index) => [name, match[index + 1] ?? ''])] : [];
  });
}

function distinct(found: readonly Fit[]): Fit[] {
  return uniqueBy(found, (fit) => JSON.stringify(fit));
}

function bound(data: Data, fit: Fit): Data {
  const known = new Map(fit);
  const fillIn = (text: string): string => replaceUnknowns(text, (what) => known.get(what) ?? unknownText(what));
  return mapScalars(data, (scalar) => (hasUnknown(scalar.text) ? scalar.with(fillIn(scalar.text)) : scalar));
}
