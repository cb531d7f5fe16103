import type { Finding } from '../core/finding.js';
import { uniqueBy } from '../core/values.js';
import type { Tree } from '../tree/tree.js';
import { hasUnknown } from './data/unknown.js';
import { Files } from './files.js';
import type { Failure } from './format.js';
import { chartsAround } from './mentions.js';
import type { PinScan } from './pin.js';
import type { RemoteRelease } from './release.js';
import { scan } from './scan.js';
import { toPins, whyUnreadable } from './to-pins.js';

type Problem = Pick<Finding, 'message' | 'file' | 'line'>;

const PIN_FILE =
  /\.(?:ya?ml|json|gotmpl|tf|tofu|tfvars)$|(?:^|\/)(?:(?:Chart|requirements|helmfile)\.lock|Kustomization|_[^/]*\.tpl)$/i;
const NEVER_PIN_FILE = /^\.github\/pinledger[./]|(?:^|\/)(?:package(?:-lock)?\.json|pnpm-lock\.yaml)$/;

function mayHoldPins(path: string): boolean {
  return PIN_FILE.test(path) && !NEVER_PIN_FILE.test(path);
}

interface Watched {
  /** Only these charts' pins are returned, and one that cannot be read is an error. Without, it is a warning. */
  charts?: readonly string[];
  /** Those of `charts` whose version the configuration points at. For them it is only a notice. */
  pointed?: readonly string[];
}

/** One pin for each installation of a chart. */
export async function findPins(tree: Tree, { charts, pointed = [] }: Watched = {}): Promise<PinScan> {
  const files = new Files(tree, await tree.list());
  const { releases, failures } = await scan(files, files.paths.filter(mayHoldPins), charts);
  const findings: Finding[] = [];

  function report(problem: Problem, concerned: readonly string[] | undefined): void {
    if (concerned?.length === 0) return;
    const severity = !concerned ? 'warning' : concerned.every((chart) => pointed.includes(chart)) ? 'notice' : 'error';
    findings.push({ code: 'unreadable-pin', severity, ...problem });
  }

  const concernedBy = concerns(releases, charts, files);
  const readable: RemoteRelease[] = [];
  for (const release of releases) {
    const concerned = await concernedBy(release);
    const problem = whyUnreadable(release);
    if (problem) report(problem, concerned);
    else if (concerned?.length !== 0) readable.push(release);
  }
  for (const failure of failures) {
    const { file, related, error } = failure;
    report(describe(failure), charts && (await chartsAround(file, [error.file ?? file, ...related], charts, files)));
  }
  return {
    pins: toPins(readable, files),
    findings: uniqueBy(findings, ({ file, line, message }) => [file, line, message].join('\n')),
  };
}

/** Tells which of the watched charts a release installs, or may if its name is unknown. */
function concerns(
  releases: readonly RemoteRelease[],
  charts: readonly string[] | undefined,
  files: Files,
): (release: RemoteRelease) => Promise<string[] | undefined> {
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

function describe({ file, error }: Failure): Problem {
  return { message: `A pin may be missed. ${error.message}`, file: error.file ?? file, line: error.line ?? 1 };
}
