import type { Config, Watch } from '../../config/load.js';
import { blaming, CannotRun, unlessCannotRun } from '../../core/cannot-run.js';
import type { Finding } from '../../core/finding.js';
import { unique } from '../../core/values.js';
import { findPins } from '../../pins/find-pins.js';
import type { Pin, PinScan } from '../../pins/pin.js';
import { readPointer } from '../../pins/pointer.js';
import type { Tree } from '../../tree/tree.js';

export interface Pinned {
  watch: Watch;
  pins: [Pin, ...Pin[]];
}

export interface PinnedCharts {
  pinned: Pinned[];
  findings: Finding[];
  /** False where a pin cannot be read. Only then may `pinned` leave a ledger out. */
  complete: boolean;
}

export async function findPinned(tree: Tree, config: Config): Promise<PinnedCharts> {
  const chartsOf = (watches: readonly Watch[]): string[] => unique(watches.map(({ chart }) => chart));
  const scan = await findPins(tree, {
    charts: chartsOf(config.ledgers),
    exclude: config.exclude,
    pointed: chartsOf(config.ledgers.filter(({ pins }) => pins.length > 0)),
  });
  const complete = scan.findings.every(({ severity }) => severity !== 'error');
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
    } else if (complete) {
      const message =
        `No pin of the chart ${watch.chart} was found. \`pinledger pins\` lists the charts that are pinned. ` +
        'Correct `chart`, or point at the version with `pins`.';
      throw new CannotRun('pin-not-found', message, watch.placeOf('chart'));
    }
  }
  return { pinned, findings: scan.findings, complete };
}

/** The pins of every chart, and those that the configuration points at and that can be read. */
export async function everyPin(tree: Tree, config: Config | undefined): Promise<PinScan> {
  const { pins, findings } = await findPins(tree, { exclude: config?.exclude });
  const pointers = (config?.ledgers ?? []).flatMap(({ chart, pins }) => pins.map((pointer) => ({ chart, pointer })));
  const pointed = await Promise.all(
    pointers
      .filter(({ pointer }) => pointer.repository !== undefined)
      .map(({ chart, pointer }) => unlessCannotRun(readPointer(tree, chart, pointer))),
  );
  return { pins: [...pins, ...pointed.filter((pin) => pin !== undefined)], findings };
}

/** What a pin asks for, as it is written. */
export function pinText({ version, digest, tagFilter }: Pin): string {
  if (tagFilter !== undefined && digest === undefined) return `${version} matching ${tagFilter}`;
  return digest === undefined || digest === version ? version : `${version}@${digest}`;
}
