import type { Finding } from '../core/finding.js';
import { groupBy } from '../core/values.js';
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

/**
 * One pin for each installation of a chart. With `charts`, only theirs, and one that cannot be read is an error.
 * Without, every chart's, and it is a warning.
 */
export async function findPins(tree: Tree, { charts }: { charts?: readonly string[] } = {}): Promise<PinScan> {
  const files = new Files(tree, await tree.list());
  const { releases, failures } = await scan(files, files.paths.filter(mayHoldPins));

  async function namesWatched(paths: readonly string[]): Promise<boolean> {
    if (!charts) return true;
    for (const path of paths) {
      const text = `${path}\n${(await files.text(path).catch(() => '')) ?? ''}`;
      if (charts.some((chart) => mentions(text, chart))) return true;
    }
    return false;
  }

  const readable: RemoteRelease[] = [];
  const problems: Problem[] = [];
  for (const release of releases) {
    const { name } = release.chart;
    const isWatched = hasUnknown(name) ? await namesWatched([release.place.file]) : (charts?.includes(name) ?? true);
    if (!isWatched) continue;
    const problem = whyUnreadable(release);
    if (problem) problems.push(problem);
    else readable.push(release);
  }
  for (const failure of failures) {
    const { sources, error } = failure;
    if (await namesWatched([error.file ?? sources[0], ...sources])) problems.push(describe(failure));
  }

  const severity = charts ? 'error' : 'warning';
  const distinct = groupBy(problems, ({ file, line, message }) => [file, line, message].join('\n'));
  return {
    pins: toPins(readable, files),
    findings: Array.from(distinct.values(), ([problem]) => ({ code: 'unreadable-pin', severity, ...problem })),
  };
}

function describe({ sources: [source], error }: Failure): Problem {
  return { message: `A pin may be missed. ${error.message}`, file: error.file ?? source, line: error.line ?? 1 };
}

/** As a whole name, and not in a comment. */
function mentions(text: string, chart: string): boolean {
  const name = chart.replace(/\W/g, '\\$&');
  return text.includes(chart) && new RegExp(`(?<![\\w-])${name}(?![\\w-])`).test(text.replace(/(?:^|\s)#.*/g, ''));
}
