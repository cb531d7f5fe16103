import type { Config, Watch } from '../config/load.js';
import { blaming, CannotRun } from '../core/cannot-run.js';
import type { Finding } from '../core/finding.js';
import { unique } from '../core/values.js';
import { findPins } from '../pins/find-pins.js';
import type { Pin } from '../pins/pin.js';
import { readPointer } from '../pins/pointer.js';
import type { Tree } from '../tree/tree.js';

export interface Pinned {
  watch: Watch;
  pins: [Pin, ...Pin[]];
}

export interface PinnedCharts {
  /** Leaves out a ledger only when `unreadable` says why. */
  pinned: Pinned[];
  unreadable: Finding[];
}

export async function findPinned(tree: Tree, config: Config): Promise<PinnedCharts> {
  const scan = await findPins(tree, { charts: unique(config.ledgers.map(({ chart }) => chart)) });
  const pinned: Pinned[] = [];
  for (const watch of config.ledgers) {
    const pointed = await Promise.all(
      watch.pins.map((pointer, index) =>
        blaming(watch.placeOf('pins', index), () => readPointer(tree, watch.chart, pointer)),
      ),
    );
    const [first, ...others] = [...scan.pins.filter(({ chart }) => chart === watch.chart), ...pointed];
    if (first) {
      pinned.push({ watch, pins: [first, ...others] });
    } else if (scan.findings.length === 0) {
      const message =
        `No pin of the chart ${watch.chart} was found. \`pinledger pins\` lists the charts that are pinned. ` +
        'Correct `chart`, or point at the version with `pins`.';
      throw new CannotRun('pin-not-found', message, watch.placeOf('chart'));
    }
  }
  return { pinned, unreadable: scan.findings };
}

/** What a pin asks for, as it is written. */
export function pinText({ version, digest }: Pin): string {
  return digest === undefined || digest === version ? version : `${version}@${digest}`;
}
