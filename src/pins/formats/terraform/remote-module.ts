import type { Place } from '../../../core/finding.js';
import { Scalar, textAt, type Data, type Mapping } from '../../data/data.js';
import { hasUnknown } from '../../data/unknown.js';
import { folderOf } from '../../files.js';
import type { Scan } from '../../format.js';
import { literalsOf } from '../../languages/hcl/literals.js';
import type { Block } from '../../languages/hcl/syntax.js';
import { remoteChart, type Release } from '../../release.js';
import { alludesTo, type Remote } from '../../remote.js';

const CHART_ARGUMENT = /^(?:helm_)?chart(?:_name)?$/;
const CHART_VERSION = /(?:^|_)(?:helm_)?chart_version$/;

/** Whether a file may give a chart's name to a module. */
export function namesChart(text: string): boolean {
  return /\b(?:helm_)?chart(?:_name)?"?\s*[=:]/.test(text);
}

/** A module from elsewhere cannot be evaluated. Where it is given a chart's name, that is a pin which cannot be read. */
export function remoteModuleReleases(inputs: Data, label: string, place: Place): Release[] {
  return chartsIn(inputs).map((name) => ({
    format: 'terraform',
    label,
    place: name.place ?? place,
    chart: remoteChart(undefined, name.text, undefined),
    problem: 'it is installed by a module that is not in the repository',
    gather: () => undefined,
  }));
}

/** The files whose calls of remote modules may matter: those that hint at a watched chart, or else are near Helm. */
export function worthSearching({ claimed, charts, files }: Scan): Set<string> {
  const textOf = (path: string): string => `${path} ${files.loaded(path) ?? ''}`;
  const callers = claimed.filter(
    (path) => /\.(?:tf|tofu|hcl)(?:\.json)?$/.test(path) && /\b(?:module|source|include)\b/.test(textOf(path)),
  );
  if (charts) return new Set(callers.filter((path) => charts.some((chart) => alludesTo(textOf(path), chart))));
  const nearHelm = new Set(claimed.filter((path) => /helm|chart/i.test(textOf(path))).map(folderOf));
  return new Set(callers.filter((path) => nearHelm.has(folderOf(path))));
}

export function remoteCalls(blocks: readonly Block[]): Remote[] {
  return blocks.flatMap((block) => {
    if (block.type !== 'module') return [];
    const inputs = literalsOf(block);
    return remoteCall(block.labels[0] ?? '', textAt(inputs, 'source') ?? '.', inputs, block.place);
  });
}

/** Nothing for a local module, or for one that is told its chart: that is a release. */
export function remoteCall(name: string, source: string, inputs: Mapping, place: Place): Remote[] {
  if (/^[./]/.test(source) || [...inputs.keys()].some((key) => CHART_ARGUMENT.test(key))) return [];
  const switchedOn = [...inputs.keys()].filter((key) => textAt(inputs, key) !== 'false');
  const pinned = versionOwners(inputs, [name, source.replace(/(?:\.git)?(?:\?.*)?$/, '')]);
  return [{ source, place, names: [name, ...switchedOn], pinned }];
}

/** What each `chart_version` is of: the start of its own name, or else the argument or the call that it stands in. */
function versionOwners(data: Data, owners: readonly string[]): string[] {
  if (data instanceof Scalar) return [];
  return [...data.entries()].flatMap(([key, value]) => {
    if (typeof key === 'number') return versionOwners(value, owners);
    if (!CHART_VERSION.test(key)) return versionOwners(value, [key]);
    const own = key.replace(CHART_VERSION, '');
    return own === '' ? owners : [own];
  });
}

function chartsIn(data: Data, key = ''): Scalar[] {
  if (data instanceof Scalar)
    return CHART_ARGUMENT.test(key) && data.text !== '' && !hasUnknown(data.text) ? [data] : [];
  return [...data.entries()].flatMap(([name, value]) => chartsIn(value, String(name)));
}
