import type { Config } from '../../config/load.js';
import { CannotRun } from '../../core/cannot-run.js';
import type { Finding } from '../../core/finding.js';
import { unique, uniqueBy } from '../../core/values.js';
import { listed } from '../../core/words.js';
import type { Holdings } from '../../impact/holdings.js';
import { withRenames, type Remark } from '../../impact/renames.js';
import { missesFlags } from '../../impact/settings.js';
import type { Version } from '../../impact/types.js';
import { waive } from '../../impact/waivers.js';
import type { Pin } from '../../pins/pin.js';
import type { Tree } from '../../tree/tree.js';
import type { Deployment } from '../facts/deployments.js';
import { reportOf, type Examined, type Outcome, type Report } from '../report.js';

const ORDER = { error: 0, warning: 1, notice: 2 } as const;

/** What has been found of one chart. A failure keeps what came before it. */
export class Examination<T extends Examined> {
  readonly remarks: Remark[] = [];
  failure: CannotRun | undefined;
  /** The commits that were compared. */
  release: string | undefined;

  constructor(readonly summary: T) {}

  async run(work: () => Promise<void>): Promise<this> {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof CannotRun)) throw error;
      this.failure = error;
      this.limit('could not be examined in full');
    }
    return this;
  }

  add(remarks: readonly Remark[]): void {
    for (const remark of remarks) this.remarks.push({ ...remark, chart: this.summary.chart });
  }

  limit(what: string): void {
    if (!this.summary.limits.includes(what)) this.summary.limits.push(what);
  }

  /** Says what the renders leave out. */
  noteRenders(deployments: readonly Deployment[]): void {
    const refusal = deployments.find((each) => each.refusal)?.refusal;
    const unknown = unique(deployments.flatMap((each) => each.unknown));
    const { file, line } = this.summary;
    if (refusal) {
      this.limit('values and flags not checked: the chart does not render');
      this.add([{ ...refusal.toFinding(), severity: 'notice', file, line }]);
    } else if (unknown.length > 0) this.limit(`rendered without ${listed(unknown, 1)}`);
  }

  /** Says what the surface leaves out. */
  noteSource(version: Version): void {
    const { source, surface } = version;
    Object.assign(this.summary, { source, gaps: surface.gaps });
    if (surface.symbols.length === 0) this.limit('no key or setting found in its source');
    else if (missesFlags(version)) this.limit('most of its flags not found in its source');
  }

  noteUnread({ unread }: Holdings): void {
    if (unread.length > 0) this.limit(`${listed(unique(unread), 1)} not searched`);
  }
}

export function examinedOf(pins: readonly [Pin, ...Pin[]]): Examined {
  const [{ chart, file, line }] = pins;
  return { chart, file, line, environments: pins.map(({ environment }) => environment), limits: [], gaps: [] };
}

/**
 * Several charts of one project may run programs of one source, which does not say whose a setting is. So its default
 * is spoken of once, and only if none of them sets it.
 */
function ownRemarks(one: Examination<Examined>, all: readonly Examination<Examined>[]): Remark[] {
  const kin = all.filter(
    (each) => each === one || (each.release === one.release && each.summary.chart !== one.summary.chart),
  );
  const isSaidByAll = (symbol: string | undefined): boolean =>
    kin.every(({ remarks }) => remarks.some((each) => each.symbol === symbol));
  return one.remarks.filter(({ isOfSource, symbol }) => !isOfSource || (kin[0] === one && isSaidByAll(symbol)));
}

/** An error that was found is a verdict, whatever could not be examined beside it. */
export async function conclude(
  tree: Tree,
  config: Config | undefined,
  examinations: readonly Examination<Examined>[],
  scanFindings: readonly Finding[],
  details: Pick<Report, 'bumps' | 'audited'>,
): Promise<Outcome> {
  const remarks = examinations
    .flatMap((each) => ownRemarks(each, examinations))
    .sort((a, b) => ORDER[a.severity] - ORDER[b.severity]);
  // Several charts of one project may run one source, and each would say the same of a line.
  const distinct = uniqueBy(remarks, ({ code, file, line, symbol, message }) =>
    JSON.stringify([code, file, line, symbol ?? message]),
  );
  const { findings, edits } = await withRenames(tree, waive(distinct, config?.waivers ?? []));
  const failures = examinations.flatMap(({ failure, summary: { chart, file, line } }) =>
    failure ? [{ ...failure.toFinding(), ...(failure.file === undefined && { file, line }), chart }] : [],
  );
  const report = reportOf(findings, details);
  const isOpen = report.conclusion === 'pass' && failures.length > 0;
  const transient = isOpen && examinations.some(({ failure }) => failure?.transient);
  return {
    report: {
      ...report,
      conclusion: isOpen ? 'error' : report.conclusion,
      findings: [...failures, ...findings, ...scanFindings],
      ...(transient && { transient }),
    },
    edits,
  };
}
