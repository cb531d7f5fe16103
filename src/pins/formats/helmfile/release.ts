import { posix } from 'node:path';
import {
  at,
  isTrueAt,
  itemsAt,
  mapping,
  mappingAt,
  mapScalars,
  Scalar,
  scalarAt,
  textAt,
  textsAt,
} from '../../data/data.js';
import type { Data, Mapping } from '../../data/data.js';
import { printed } from '../../data/functions.js';
import { merge } from '../../data/merge.js';
import { hasUnknown, isUnknown, OTHER_KEYS, unknown, unknownText } from '../../data/unknown.js';
import { folderOf, inFolder, resolvePath, type Files } from '../../files.js';
import { lockedVersion } from '../../lock.js';
import { capabilitiesIn, remoteChart, type Release } from '../../release.js';
import { render, templateIn } from '../../languages/template/render.js';
import type { Values } from '../../values.js';
import { strangeKeyOf } from './keys.js';
import { pathsFor, renderOptions, valuesFile, type Reader, type State } from './state.js';

const ESCAPED = /\{\{-?\s*[`"]/;
const TEMPLATED =
  'name namespace labels chart version installedTemplate conditionTemplate valuesTemplate setTemplate'.split(' ');
const MAX_INHERITANCE = 5;

export interface Surroundings {
  files: Files;
  /** By alias. */
  repositories: ReadonlyMap<string, string>;
  locks: readonly Data[];
}

/** A release with its templates inherited and its own `{{ .Release.Name }}` filled in. */
export function settle(written: Data, state: State, reader: Reader): Mapping {
  const own = itemsAt(written, 'inherit');
  const byDefault = [at(state.settings, 'defaultInherit') ?? []]
    .flat()
    .filter((template) => !own.some((entry) => textAt(entry, 'template') === textAt(template)))
    .map((template) => mapping({ template }));
  const release = inherit(new Map(mappingAt(written)).set('inherit', [...byDefault, ...own]), state.settings, 0);
  const options = renderOptions(folderOf(state.file), reader);
  const rendered = (scalar: Scalar): Scalar =>
    scalar.text.includes('{{') ? render(templateIn(scalar), dotOf(release, state), options).scalar() : scalar;
  // Twice, as a helmfile from before 1.0 is a template itself, and escapes these: {{`{{ .Release.Name }}`}}.
  const fillIn = (data: Data): Data =>
    mapScalars(data, (scalar) => (ESCAPED.test(scalar.text) ? rendered(rendered(scalar)) : rendered(scalar)));
  for (const key of TEMPLATED) {
    const value = release.get(key);
    if (value) release.set(key, fillIn(value));
  }
  return release.set(
    'values',
    itemsAt(release, 'values').map((entry) => (entry instanceof Scalar ? fillIn(entry) : entry)),
  );
}

/** Lists are joined. Otherwise the last to set a key wins, and an empty text sets nothing. */
function inherit(release: Mapping, settings: Mapping, depth: number): Mapping {
  const parents = (depth < MAX_INHERITANCE ? itemsAt(release, 'inherit') : []).map((entry) => {
    const parent = inherit(mappingAt(settings, 'templates', textAt(entry, 'template') ?? ''), settings, depth + 1);
    for (const key of textsAt(entry, 'except')) parent.delete(key);
    return parent;
  });
  const merged: Mapping = new Map();
  for (const [key, value] of [...parents, release].flatMap((layer) => [...layer])) {
    const earlier = merged.get(key);
    if (Array.isArray(earlier)) merged.set(key, [...earlier, ...itemsAt(value)]);
    else if (earlier instanceof Map) merged.set(key, merge(earlier, mappingAt(value)));
    else if (!earlier || scalarAt(value)) merged.set(key, value);
  }
  merged.delete('inherit');
  return merged;
}

export function isInstalled(release: Mapping, { dot }: State): boolean {
  const isOff = (data: Data | undefined): boolean => printed(data).trim() === 'false';
  if (isOff(release.get('installedTemplate') ?? release.get('installed'))) return false;
  const condition = textAt(release, 'conditionTemplate') ?? textAt(release, 'condition');
  if (condition === undefined || condition === 'false') return condition === undefined;
  // Where the mapping itself is missing, helmfile stops unless the command line supplies it.
  const holder = at(dot, 'Values', ...condition.split('.').slice(0, -1));
  if (!(holder instanceof Map) || !condition.endsWith('.enabled')) return true;
  const enabled = holder.get('enabled');
  return enabled ? isUnknown(enabled) || scalarAt(enabled)?.value === true : mappingAt(dot, 'Values').has(OTHER_KEYS);
}

function dotOf(release: Mapping, { dot, settings }: State): Mapping {
  const [Name, Chart, ChartVersion] = ['name', 'chart', 'version'].map((key) => release.get(key));
  const Namespace = scalarAt(settings, 'namespace') ?? release.get('namespace');
  const Labels = merge(mappingAt(release, 'labels'), mappingAt(settings, 'commonLabels'));
  return merge(dot, mapping({ Release: { Name, Namespace, Chart, ChartVersion, Labels } }));
}

/** The release's own chart, and those that it adds under `dependencies`. */
export function toReleases(release: Mapping, label: string, state: State, around: Surroundings): Release[] {
  const { settings, file } = state;
  const folder = folderOf(file);
  const name = scalarAt(release, 'chart');
  const own: Release = {
    format: 'helmfile',
    label,
    place: (name ?? scalarAt(release, 'name'))?.place ?? { file },
    chart: name ? chartOf(release, folder, around) : remoteChart(undefined, unknownText('a missing chart'), undefined),
    releaseName: textAt(release, 'name'),
    namespace: textAt(settings, 'namespace') ?? textAt(release, 'namespace'),
    ...capabilitiesIn(merge(settings, release)),
    skipsSchema: isTrueAt(release, 'skipSchemaValidation'),
    strangeKey: strangeKeyOf(release, state),
    related: [file],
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
  const name = textAt(release, 'chart')?.trim() ?? '';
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
    const { files } = values;
    const name = (textAt(release, 'valuesPathPrefix') ?? '') + entry.text;
    const paths = pathsFor(name, folder, files);
    if (paths.length === 0) await values.locate(folder, name, optional);
    for (const path of paths) {
      values.from(path);
      const layers = await files.reading((read) =>
        values.assuming((assumptions) => valuesFile(path, dotOf(release, state), { files, read, assumptions })),
      );
      for (const layer of layers) values.add(layer);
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
    if (release.has(key) || at(state.settings, 'helmDefaults', key)) values.note(`the effect of ${key}`);
  }
  for (const argument of ['args', 'syncArgs'].flatMap((key) => textsAt(state.settings, 'helmDefaults', key))) {
    if (/^(?:--set|--values|-f\b)/.test(argument)) values.note(`the effect of ${argument}`);
  }
}
