import { blaming } from '../core/cannot-run.js';
import type { Finding, Place } from '../core/finding.js';
import { groupBy } from '../core/values.js';
import { listed, quoted } from '../core/words.js';
import { withinRuntime } from './allowance.js';
import { hasUnknown, readable, unknownsIn } from './data/unknown.js';
import { nameEnvironments } from './environments.js';
import type { Files } from './files.js';
import { chartFiles } from './formats/chart/contents.js';
import type { Pin } from './pin.js';
import type { NamedChart, NamedRelease } from './release.js';
import { Values } from './values.js';

const REMEDY = 'Write it out in the repository, or point at it with `pins` in the configuration.';

/** Says why a release is no pin, or nothing if it is one. */
export function whyUnreadable(release: NamedRelease): Pick<Finding, 'message' | 'file' | 'line'> | undefined {
  const reason = release.problem ?? flawOf(release.chart);
  if (reason === undefined) return undefined;
  const message = `The pin of ${release.chart.name} for ${release.label} cannot be read: ${reason}. ${REMEDY}`;
  return { message: readable(message), ...placeOf(release) };
}

/** Says why a pin may not be the whole truth. */
export function whyDoubtful(release: NamedRelease): Pick<Finding, 'message' | 'file' | 'line'> | undefined {
  const { strangeKey, chart, label, place } = release;
  if (strangeKey === undefined) return undefined;
  const message =
    `The pin of ${chart.name} for ${label} has the key ${quoted(strangeKey)}, which pinledger does not know and which ` +
    'may change what is installed. Correct it, or point at the version with `pins` in the configuration.';
  return { message: readable(message), ...place };
}

function flawOf({ name, repository, version }: NamedChart): string | undefined {
  for (const [part, text = ''] of Object.entries({ name, version: version?.text, repository })) {
    if (hasUnknown(text))
      return `its ${part} depends on ${listed(unknownsIn(text))}, which the repository does not hold`;
    if (/\{\{|\$\{|<path:/.test(text)) return `its ${part} is the placeholder ${text}`;
  }
  return repository === undefined ? 'its chart repository is not given' : undefined;
}

function placeOf({ chart, place }: NamedRelease): Place {
  return chart.version?.place ?? place;
}

export function toPins(releases: readonly NamedRelease[], files: Files): Pin[] {
  return [...groupBy(releases, ({ chart }) => chart.name).values()]
    .flatMap((group) => {
      const names = nameEnvironments(group);
      return group.map((release) => toPin(release, names.get(release) ?? release.label, files));
    })
    .sort((a, b) => compare(a.file, b.file) || a.line - b.line || compare(a.environment, b.environment));
}

function toPin(release: NamedRelease, environment: string, files: Files): Pin {
  const { chart, format, place } = release;
  const { file, line = 1 } = placeOf(release);
  const { path } = chart;
  const gathered = <T>(read: (values: Values) => T): Promise<T> =>
    blaming(place, () =>
      withinRuntime(place.file, async () => {
        const values = new Values(files);
        values.from(place.file);
        await release.gather(values);
        return read(values);
      }),
    );
  return {
    chart: chart.name,
    version: chart.version?.text.trim() ?? '*',
    repository: chart.repository ?? '',
    file,
    line,
    format,
    environment,
    releaseName: ifKnown(release.releaseName),
    namespace: ifKnown(release.namespace),
    digest: chart.digest,
    tagFilter: chart.tagFilter,
    kubeVersion: ifKnown(release.kubeVersion),
    apiVersions: release.apiVersions,
    skipsSchema: release.skipsSchema === true || undefined,
    local: path === undefined ? undefined : () => chartFiles(path, files),
    values: () => gathered((values) => values.result()),
    written: () => gathered((values) => values.written()),
  };
}

function ifKnown(text: string | undefined): string | undefined {
  return text === undefined || hasUnknown(text) ? undefined : text;
}

function compare(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
