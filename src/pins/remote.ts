import type { Finding, Place } from '../core/finding.js';
import { uniqueBy } from '../core/values.js';
import { listed } from '../core/words.js';
import { itemsAt, scalarAt, type Data } from './data/data.js';
import { readable } from './data/unknown.js';

/** A base, module or folder in another repository. It is not read, so only its names hint at what it installs. */
export interface Remote {
  source: string;
  place: Place;
  /** What it is called here, and what it is given. */
  names: readonly string[];
  /** The names for which it is given a chart's version. */
  pinned?: readonly string[];
}

export function isRemote(path: string): boolean {
  return /:\/\/|^git@|^github\.com[/:]/.test(path);
}

/** The entries of a kustomization's or a helmfile's lists that are URLs. */
export function remoteEntries(settings: Data, keys: readonly string[], file: string): Remote[] {
  return keys
    .flatMap((key) => itemsAt(settings, key))
    .flatMap((item) => scalarAt(item) ?? scalarAt(item, 'path') ?? [])
    .filter(({ text }) => isRemote(text))
    .map((url) => ({ source: url.text, place: url.place ?? { file }, names: [file] }));
}

/** Also as part of a longer name, and as Terraform spells it: `enable_cert_manager`. */
export function alludesTo(text: string, chart: string): boolean {
  return spellings(chart, '(?![a-z\\d])').test(text);
}

function spellings(chart: string, end: string): RegExp {
  return new RegExp(`(?<![a-z\\d])${chart.split(/[^a-z\d]+/i).join('[-_.]?')}${end}`, 'i');
}

/** The watched charts whose version it is given. */
export function chartsPinnedBy({ pinned = [] }: Remote, charts: readonly string[] = []): string[] {
  return charts.filter((chart) => pinned.some((name) => spellings(chart, '$').test(name)));
}

export function whyPinIsRemote({ source, place }: Remote, charts: readonly string[]): Place & { message: string } {
  const message =
    `A chart version for ${listed(charts)} is given to ${withoutLogin(source)}, which is not in the repository. ` +
    'Point at the version with `pins` in the configuration.';
  return { message: readable(message), ...place };
}

function withoutLogin(source: string): string {
  return source.replace(/(?<=:\/\/)[^/]*@/, '').replace(/\?.*/, '');
}

/** Only notices, as most such names are of a chart's CRDs or its IAM role. Without `charts`, one for every source. */
export function remoteNotices(remotes: readonly Remote[], charts: readonly string[] | undefined): Finding[] {
  const concerned = remotes.filter(
    ({ source, names }) => !charts || charts.some((chart) => [source, ...names].some((name) => alludesTo(name, chart))),
  );
  return uniqueBy(concerned, ({ source }) => withoutLogin(source)).map(({ source, place }) => ({
    code: 'unreadable-pin',
    severity: 'notice',
    message: readable(
      `${withoutLogin(source)} is not in the repository, so a pin in it would be missed. ` +
        'If it installs a watched chart, point at the version with `pins` in the configuration.',
    ),
    ...place,
  }));
}
