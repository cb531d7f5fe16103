import { CannotRun } from '../core/cannot-run.js';
import type { Finding } from '../core/finding.js';
import { groupBy } from '../core/values.js';
import type { Tree } from '../tree/tree.js';
import { hasUnknown } from './data/unknown.js';
import { Files } from './files.js';
import type { Format, Scan } from './format.js';
import { argo } from './formats/argo/index.js';
import { holdsResources, readResources } from './manifests/index.js';
import type { PinScan } from './pin.js';
import type { Release } from './release.js';
import { toPins, whyUnreadable, type RemoteRelease } from './to-pins.js';

const FORMATS: readonly Format[] = [argo];

const PIN_FILE = /\.(?:ya?ml|json|gotmpl|tf|tofu|tfvars)$|(?:^|\/)(?:Chart\.lock|requirements\.lock|Kustomization)$/i;
const NEVER_PIN_FILE = /^\.github\/pinledger[./]|(?:^|\/)(?:package(?:-lock)?\.json|pnpm-lock\.yaml)$/;

export function mayHoldPins(path: string): boolean {
  return PIN_FILE.test(path) && !NEVER_PIN_FILE.test(path);
}

/**
 * One pin for each installation of a chart. With `charts`, only theirs, and one that cannot be read is an error.
 * Without, every chart's, and it is a warning.
 */
export async function findPins(tree: Tree, { charts }: { charts?: readonly string[] } = {}): Promise<PinScan> {
  const files = new Files(tree, await tree.list());
  const { releases, failures } = await findReleases(files);
  const isWatched = (name: string): boolean => charts?.includes(name) ?? true;
  const namesWatched = (file: string): boolean =>
    charts?.some((chart) => mentions(`${file}\n${files.loaded(file) ?? ''}`, chart)) ?? true;

  const readable: RemoteRelease[] = [];
  const problems: Pick<Finding, 'message' | 'file' | 'line'>[] = [];
  for (const release of releases.filter((found): found is RemoteRelease => 'name' in found.chart)) {
    const { name } = release.chart;
    if (hasUnknown(name) ? !namesWatched(release.place.file) : !isWatched(name)) continue;
    const problem = whyUnreadable(release);
    if (problem) problems.push(problem);
    else readable.push(release);
  }
  for (const [file, error] of failures) {
    if (!namesWatched(file) && !namesWatched(error.file ?? file)) continue;
    problems.push({
      message: `Pins in ${file} cannot be read. ${error.message}`,
      file: error.file ?? file,
      line: error.line ?? 1,
    });
  }

  const severity = charts ? 'error' : 'warning';
  const distinct = groupBy(problems, ({ file, line, message }) => [file, line, message].join('\n'));
  return {
    pins: toPins(readable, files),
    findings: Array.from(distinct.values(), ([problem]) => ({ code: 'unreadable-pin', severity, ...problem })),
  };
}

async function findReleases(files: Files): Promise<{ releases: Release[]; failures: Map<string, CannotRun> }> {
  const readers = [holdsResources, ...FORMATS.map(({ claims }) => claims)].map((claims) => ({
    claims,
    paths: [] as string[],
  }));
  const failures = await files.load(files.paths.filter(mayHoldPins), (path, text) => {
    const takers = readers.filter(({ claims }) => claims?.(path, text));
    for (const { paths } of takers) paths.push(path);
    return takers.length > 0;
  });
  const attempt: Scan['attempt'] = async (file, work) => {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof CannotRun) || error.transient) throw error;
      failures.set(file, error);
      return [];
    }
  };

  const [manifests = [], ...claimed] = readers.map(({ paths }) => paths.sort());
  const resources = await readResources({ files, claimed: manifests, attempt });
  const releases: Release[][] = [];
  for (const [index, format] of FORMATS.entries()) {
    releases.push(await format.find({ files, resources, cluster: resources, claimed: claimed[index] ?? [], attempt }));
  }
  return { releases: releases.flat(), failures };
}

/** As a whole name, and not in a comment. */
function mentions(text: string, chart: string): boolean {
  const name = chart.replace(/\W/g, '\\$&');
  return text.includes(chart) && new RegExp(`(?<![\\w-])${name}(?![\\w-])`).test(text.replace(/(?:^|\s)#.*/g, ''));
}
