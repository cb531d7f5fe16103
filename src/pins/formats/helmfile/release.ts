import { posix } from 'node:path';
import { at, itemsAt, mapping, mappingAt, mapScalars, Scalar, scalarAt, textAt, textsAt } from '../../data/data.js';
import type { Data, Mapping } from '../../data/data.js';
import { merge } from '../../data/merge.js';
import { hasUnknown, unknown } from '../../data/unknown.js';
import { folderOf, inFolder, resolvePath, type Files, type ReadNow } from '../../files.js';
import { lockedVersion } from '../../lock.js';
import { remoteChart, type Release } from '../../release.js';
import { render, templateIn } from '../../languages/template/render.js';
import type { Values } from '../../values.js';
import { helmfileFunctions, pathsFor, valuesFile, type State } from './state.js';

const ESCAPED = /\{\{-?\s*[`"]/;
const LISTS = ['values', 'valuesTemplate', 'secrets', 'set', 'setString', 'setTemplate'];

export interface Surroundings {
  files: Files;
  /** By alias. */
  repositories: ReadonlyMap<string, string>;
  locks: readonly Data[];
}

/** A release with its templates inherited and its own `{{ .Release.Name }}` filled in. */
export function settle(written: Data, state: State, read: ReadNow): Mapping {
  const release = inherit(mappingAt(written), state.settings, 0);
  const options = helmfileFunctions(folderOf(state.file), read);
  const rendered = (scalar: Scalar): Scalar =>
    scalar.text.includes('{{') ? render(templateIn(scalar), dotOf(release, state), options).scalar() : scalar;
  // Twice, as a helmfile from before 1.0 is a template itself, and escapes these: {{`{{ .Release.Name }}`}}.
  const fillIn = (data: Data): Data =>
    mapScalars(data, (scalar) => (ESCAPED.test(scalar.text) ? rendered(rendered(scalar)) : rendered(scalar)));
  for (const key of ['name', 'namespace', 'chart', 'version', 'installedTemplate', 'valuesTemplate', 'setTemplate']) {
    const value = release.get(key);
    if (value) release.set(key, fillIn(value));
  }
  return release.set(
    'values',
    itemsAt(release, 'values').map((entry) => (entry instanceof Scalar ? fillIn(entry) : entry)),
  );
}

function inherit(release: Mapping, settings: Mapping, depth: number): Mapping {
  const parents = depth < 5 ? itemsAt(release, 'inherit') : [];
  return parents.reduceRight<Mapping>((heir, entry) => {
    const parent = inherit(mappingAt(settings, 'templates', textAt(entry, 'template') ?? ''), settings, depth + 1);
    for (const key of textsAt(entry, 'except')) parent.delete(key);
    const merged = merge(parent, heir);
    for (const key of LISTS) merged.set(key, [...itemsAt(parent, key), ...itemsAt(heir, key)]);
    return merged;
  }, new Map(release));
}

function dotOf(release: Mapping, { dot }: State): Mapping {
  const [Name, Namespace, Chart, Labels] = ['name', 'namespace', 'chart', 'labels'].map((key) => release.get(key));
  return merge(dot, mapping({ Release: { Name, Namespace, Chart, Labels } }));
}

/** The release's own chart, and those that it adds under `dependencies`. */
export function toReleases(release: Mapping, label: string, state: State, around: Surroundings): Release[] {
  const name = scalarAt(release, 'chart');
  const isRemoved = ['installed', 'installedTemplate'].some(
    (key) => scalarAt(release, key)?.value === false || textAt(release, key) === 'false',
  );
  if (!name || isRemoved) return [];
  const folder = folderOf(state.file);
  const own: Release = {
    format: 'helmfile',
    label,
    place: name.place ?? { file: state.file },
    chart: chartOf(release, folder, around),
    releaseName: textAt(release, 'name'),
    namespace: textAt(release, 'namespace') ?? textAt(state.settings, 'namespace'),
    gather: (values) => gather(values, release, state),
  };
  const added = itemsAt(release, 'dependencies').map((dependency): Release => {
    const chart = chartOf(mappingAt(dependency), folder, around);
    const key = textAt(dependency, 'alias') ?? posix.basename(textAt(dependency, 'chart') ?? '');
    return {
      ...own,
      label: `${label} as ${key}`,
      chart,
      async gather(values) {
        await own.gather(values);
        if ('folder' in own.chart) await values.addDefaults(own.chart.folder);
        values.narrow(key);
      },
    };
  });
  return [own, ...added];
}

function chartOf(release: Mapping, folder: string, around: Surroundings): Release['chart'] {
  const name = textAt(release, 'chart') ?? '';
  const [alias = '', ...rest] = name.split('/');
  const repository = around.repositories.get(alias);
  const local = resolvePath(folder, name);
  if (!repository && local !== undefined && around.files.has(inFolder(local, 'Chart.yaml'))) return { folder: local };
  if (/^[./]|::/.test(name) || rest.length === 0)
    return hasUnknown(name) ? remoteChart(undefined, name, undefined) : { folder: local ?? name };

  const written =
    scalarAt(release, 'version') ?? (release.has('version') ? unknown('a value that is not set') : undefined);
  const chart = remoteChart(repository, repository ? rest.join('/') : name, written);
  const locks = around.locks.filter((lock) => textAt(lock, 'name') === chart.name);
  return { ...chart, version: lockedVersion(chart.version, locks) };
}

async function gather(values: Values, release: Mapping, state: State): Promise<void> {
  const folder = folderOf(state.file);
  const optional =
    (textAt(release, 'missingFileHandler') ?? textAt(state.settings, 'missingFileHandler') ?? 'Error') !== 'Error';
  for (const entry of [...itemsAt(release, 'valuesTemplate'), ...itemsAt(release, 'values')]) {
    if (!(entry instanceof Scalar)) {
      values.add(entry);
      continue;
    }
    const paths = pathsFor(entry.text, folder, values.files);
    if (paths.length === 0) await values.locate(folder, entry.text, optional);
    for (const path of paths) {
      values.from(path);
      for (const layer of await values.files.reading((read) => valuesFile(path, dotOf(release, state), read)))
        values.add(layer);
    }
  }
  for (const secret of textsAt(release, 'secrets')) values.note(`encrypted file ${secret}`);
  for (const key of ['setTemplate', 'set', 'setString']) {
    for (const entry of itemsAt(release, key)) {
      const file = textAt(entry, 'file');
      const value = at(entry, 'value') ?? at(entry, 'values');
      if (file === undefined) values.set(textAt(entry, 'name'), value, { asString: key === 'setString' });
      else await values.setFile(textAt(entry, 'name'), folder, file);
    }
  }
  for (const key of ['jsonPatches', 'strategicMergePatches', 'transformers', 'postRenderer']) {
    if (release.has(key)) values.note(`the effect of ${key}`);
  }
}
