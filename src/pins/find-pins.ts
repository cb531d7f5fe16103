import type { Finding } from '../core/finding.js';
import { uniqueBy } from '../core/values.js';
import { pathMatcher } from '../tree/paths.js';
import type { Tree } from '../tree/tree.js';
import { hasUnknown } from './data/unknown.js';
import { Files, folderOf } from './files.js';
import type { Failure } from './format.js';
import { chartsAround } from './mentions.js';
import type { PinScan } from './pin.js';
import type { NamedRelease } from './release.js';
import { chartsPinnedBy, remoteNotices, whyPinIsRemote } from './remote.js';
import { scan } from './scan.js';
import { toPins, whyDoubtful, whyUnreadable } from './to-pins.js';

type Problem = Pick<Finding, 'message' | 'file' | 'line'>;

const PIN_FILE =
  /\.(?:ya?ml|json|gotmpl|tf|tofu|tfvars|hcl)$|(?:^|\/)(?:(?:Chart|requirements|helmfile)\.lock|Kustomization|_[^/]*\.tpl)$/i;
const NEVER_PIN_FILE =
  /^\.github\/pinledger[./]|(?:^|\/)(?:package(?:-lock)?\.json|pnpm-lock\.yaml|\._[^/]*|\.terraform\.lock\.hcl)$/;

function mayHoldPins(path: string): boolean {
  return PIN_FILE.test(path) && !NEVER_PIN_FILE.test(path);
}

/** Also the plain files that a generator or a template takes a version from. */
export function mayMovePin(path: string): boolean {
  return (
    mayHoldPins(path) ||
    /\.(?:env|properties|txt)$|(?:^|\/)(?:\.env\.[^/]*|[^/.]*version[^/.]*)$|\.versions?$/i.test(path)
  );
}

interface Search {
  /** Only these charts' pins are returned, and one that cannot be read is an error. Without, it is a warning. */
  charts?: readonly string[];
  /** Those of `charts` whose version the configuration points at. For them it is only a notice. */
  pointed?: readonly string[];
  /** Files, folders and globs that install nothing. */
  exclude?: readonly string[];
}

/** One pin for each installation of a chart. */
export async function findPins(tree: Tree, { charts, pointed = [], exclude = [] }: Search = {}): Promise<PinScan> {
  const files = new Files(tree, await committable(tree), pathMatcher(exclude));
  const { releases, failures, remotes } = await scan(files, files.paths.filter(mayHoldPins), charts);
  const findings: Finding[] = [];

  function report(problem: Problem, concerned: readonly string[] | undefined): void {
    if (concerned?.length === 0) return;
    const severity = !concerned ? 'warning' : concerned.every((chart) => pointed.includes(chart)) ? 'notice' : 'error';
    findings.push({ code: 'unreadable-pin', severity, ...problem });
  }

  const concernedBy = concerns(releases, charts, files);
  const readable: NamedRelease[] = [];
  for (const release of releases) {
    const concerned = await concernedBy(release);
    const unreadable = whyUnreadable(release);
    const problem = unreadable ?? whyDoubtful(release);
    if (problem) report(problem, concerned);
    if (!unreadable && concerned?.length !== 0) readable.push(release);
  }
  for (const failure of failures) {
    const { file, related, error, unread } = failure;
    const around =
      charts && !unread ? await chartsAround(file, [error.file ?? file, ...related], charts, files) : charts;
    report(describe(failure), around);
  }
  for (const remote of remotes) {
    const pinned = chartsPinnedBy(remote, charts);
    report(whyPinIsRemote(remote, pinned), pinned);
  }
  const doubtful = remotes.filter((remote) => chartsPinnedBy(remote, charts).length === 0);
  findings.push(...remoteNotices(doubtful, charts));
  return {
    pins: toPins(readable, files),
    findings: uniqueBy(findings, ({ file, line, message }) => [file, line, message].join('\n')),
  };
}

/** The files of a tree that git would commit. */
export async function committable(tree: Tree): Promise<readonly string[]> {
  const [listed, paths] = await Promise.all([tree.ignored?.(), tree.list()]);
  const ignored = new Set(listed?.map((path) => path.replace(/\/$/, '')));
  const isIgnored = (path: string): boolean => path !== '' && (ignored.has(path) || isIgnored(folderOf(path)));
  return ignored.size === 0 ? paths : paths.filter((path) => !isIgnored(path));
}

/** Tells which of the watched charts a release installs, or may if its name is unknown. */
function concerns(
  releases: readonly NamedRelease[],
  charts: readonly string[] | undefined,
  files: Files,
): (release: NamedRelease) => Promise<string[] | undefined> {
  const watched = releases.filter(({ chart }) => charts?.includes(chart.name));
  return async ({ chart, place, related = [], quiet }) => {
    if (!charts) return quiet ? [] : undefined;
    if (!hasUnknown(chart.name)) return charts.filter((name) => name === chart.name);
    // A name is accounted for where it is known to be installed: by this declaration, or in another file.
    const own = watched.filter((other) => other.place.file === place.file && other.place.line === place.line);
    const left = charts.filter((name) => !own.some((other) => other.chart.name === name));
    const unexplained = related.filter((file) => !watched.some((other) => other.place.file === file));
    return chartsAround(place.file, unexplained, left, files);
  };
}

function describe({ file, error, unread }: Failure): Problem {
  const remedy = unread ? ' If it holds no pin, list it under `exclude` in the configuration.' : '';
  return { message: `A pin may be missed. ${error.message}${remedy}`, file: error.file ?? file, line: error.line ?? 1 };
}
