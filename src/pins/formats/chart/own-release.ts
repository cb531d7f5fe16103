import { posix } from 'node:path';
import { Scalar, scalarAt, textAt } from '../../data/data.js';
import { hasUnknown } from '../../data/unknown.js';
import { inFolder, type Files } from '../../files.js';
import type { NamedRelease, Release } from '../../release.js';
import { metadataOf } from './dependencies.js';

const WORKLOAD = /^kind: *["']?(?:Deployment|StatefulSet|DaemonSet|\{\{)/m;

export function declaresWorkload(text: string): boolean {
  return WORKLOAD.test(text);
}

/**
 * A local chart as a pin in its own right, at the version in its Chart.yaml. `inner` is what it installs besides: a
 * wrapper is often named after that, and is then no pin.
 */
export async function ownRelease(
  installer: Release,
  folder: string,
  inner: readonly NamedRelease[],
  files: Files,
): Promise<NamedRelease[]> {
  const metadata = await metadataOf(folder, files);
  const name = textAt(metadata, 'name');
  const templates = files.under(inFolder(folder, 'templates'));
  if (name === undefined || templates.length === 0 || textAt(metadata, 'type') === 'library') return [];
  if (inner.some(({ chart }) => chart.name === name)) return [];
  const runsNothing = !templates.some((path) => declaresWorkload(files.loaded(path) ?? ''));
  return [
    {
      ...installer,
      chart: { name, repository: `file://${folder || '.'}`, version: scalarAt(metadata, 'version'), path: folder },
      quiet: installer.quiet === true || (runsNothing && inner.length > 0),
      mayBeNamesake: installer.mayBeNamesake === true || runsNothing,
    },
  ];
}

/** A path that holds no Chart.yaml is an archive, or else a chart in another git repository, which cannot be read. */
export function withoutChartFile(release: Release, path: string, files: Files): NamedRelease[] {
  if (path === '' || hasUnknown(path) || files.under(path).length > 0) return [];
  const file = posix.basename(path.replace(/\?.*/, ''));
  const [, name = file, version] = /^(.+?)(?:-(v?\d+\.\d+\.\d+.*))?\.tgz$/.exec(file) ?? [];
  if (version !== undefined && files.has(path)) {
    return [{ ...release, chart: { name, repository: `file://${path}`, version: new Scalar(version), path } }];
  }
  const problem = `${path} is neither in a chart repository nor a folder of this one`;
  return [{ ...release, chart: { name, repository: undefined, version: undefined }, problem, quiet: true }];
}
