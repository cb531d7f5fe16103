import { unlessCannotRun } from '../core/cannot-run.js';
import type { Finding } from '../core/finding.js';
import { uniqueBy } from '../core/values.js';
import type { Tree } from '../tree/tree.js';
import { hasUnknown } from './data/unknown.js';
import { Files } from './files.js';
import type { Failure } from './format.js';
import type { PinScan } from './pin.js';
import type { RemoteRelease } from './release.js';
import { scan } from './scan.js';
import { toPins, whyUnreadable } from './to-pins.js';

type Problem = Pick<Finding, 'message' | 'file' | 'line'>;

const PIN_FILE =
  /\.(?:ya?ml|json|gotmpl|tf|tofu|tfvars)$|(?:^|\/)(?:(?:Chart|requirements|helmfile)\.lock|Kustomization)$/i;
const NEVER_PIN_FILE = /^\.github\/pinledger[./]|(?:^|\/)(?:package(?:-lock)?\.json|pnpm-lock\.yaml)$/;

export function mayHoldPins(path: string): boolean {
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
  const { releases, failures } = await scan(files, files.paths.filter(mayHoldPins));
  const findings: Finding[] = [];

  function report(problem: Problem, concerned: readonly string[] | undefined): void {
    if (concerned?.length === 0) return;
    const severity = !concerned ? 'warning' : concerned.every((chart) => pointed.includes(chart)) ? 'notice' : 'error';
    findings.push({ code: 'unreadable-pin', severity, ...problem });
  }

  const readable: RemoteRelease[] = [];
  for (const release of releases) {
    const { chart, place } = release;
    const concerned =
      charts &&
      (hasUnknown(chart.name)
        ? await namedIn([place.file], charts, files)
        : charts.filter((name) => name === chart.name));
    const problem = whyUnreadable(release);
    if (problem) report(problem, concerned);
    else if (concerned?.length !== 0) readable.push(release);
  }
  for (const failure of failures) {
    const { file, related, error } = failure;
    report(describe(failure), charts && (await namedIn([file, error.file ?? file, ...related], charts, files)));
  }
  return {
    pins: toPins(readable, files),
    findings: uniqueBy(findings, ({ file, line, message }) => [file, line, message].join('\n')),
  };
}

async function namedIn(paths: readonly string[], charts: readonly string[], files: Files): Promise<string[]> {
  const texts: string[] = [];
  for (const path of paths) texts.push(path, (await unlessCannotRun(files.text(path))) ?? '');
  return charts.filter((chart) => texts.some((text) => mentions(text, chart)));
}

function describe({ file, error }: Failure): Problem {
  return { message: `A pin may be missed. ${error.message}`, file: error.file ?? file, line: error.line ?? 1 };
}

/** As a whole name, and not in a comment. */
function mentions(text: string, chart: string): boolean {
  const name = chart.replace(/\W/g, '\\$&');
  return text.includes(chart) && new RegExp(`(?<![\\w-])${name}(?![\\w-])`).test(text.replace(/(?:^|\s)#.*/g, ''));
}
