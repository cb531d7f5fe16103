import { requireConfig } from '../config/load.js';
import { CONFIG_FILE } from '../config/path.js';
import { watchSchema } from '../config/schema.js';
import { CannotRun } from '../core/cannot-run.js';
import type { Finding } from '../core/finding.js';
import { groupBy, unique } from '../core/values.js';
import { listed } from '../core/words.js';
import { loadPresets } from '../derive/presets.js';
import type { Outcome, Report } from '../gate/report.js';
import { audit } from '../gate/use-cases/audit.js';
import { sync } from '../gate/use-cases/sync.js';
import type { Host } from '../host/host.js';
import { ledgerPath } from '../ledger/file.js';
import { findPins } from '../pins/find-pins.js';
import type { Pin, PinScan } from '../pins/pin.js';
import { mentionedKeys } from '../policy/evidence.js';
import { withEdits } from '../tree/memory-tree.js';
import type { Tree } from '../tree/tree.js';
import { configText } from './config-text.js';
import { completeDraft, type Surroundings } from './draft-ledger.js';
import { freeName, type Draft, type Proposal } from './draft.js';
import { likelyCharts } from '../chart/likely-charts.js';
import { findCatalog, patternsFor, type Catalog } from './policies.js';
import { withRowCounts } from './row-counts.js';
import { installDraft } from './installing.js';
import { suggestReads, type Suggestion } from './suggestions.js';

interface InitOptions {
  presets: boolean;
  /** Without it: those with a preset, and those that the policies seem to be about. */
  charts?: readonly string[];
  /** The controller's repository, for a single chart. */
  source?: string;
  /** The form of its tags, with `{appVersion}` or `{version}`. */
  tag?: string;
  /** Watch the keys that the policies use, and no function. */
  keys?: boolean;
}

export interface InitReport extends Report {
  proposals: (Proposal & { ledger: string })[];
  suggestions: Suggestion[];
}

type Initiated = Outcome & { report: InitReport };

/** Writes a first configuration and syncs it. Every edit creates a file, and every symbol is left undecided. */
export async function init(tree: Tree, host: Host, options: InitOptions): Promise<Initiated> {
  if (options.tag !== undefined && !watchSchema.safeParse({ tag: options.tag }).success)
    throw new CannotRun(
      'usage',
      '--tag is the form of the tags. Write {appVersion} or {version} in it, as in controller-{appVersion}.',
    );
  await refuseToOverwrite(tree);
  const scan = await findPins(tree, { charts: options.charts });
  const catalog = await findCatalog(tree, host);
  const pins = groupBy(scan.pins, ({ chart }) => chart);
  const pinned = chartsOf(scan, options);
  if (catalog.policies.length === 0) return forReviewAlone(tree, host, catalog, options);
  const hints = [...mentionedKeys(catalog.policies), ...catalog.policies.map(({ file, name }) => `${file} ${name}`)];
  const starts = startDrafts(pinned, hints, await tree.list(), options);
  const { drafts, failures } = await completeAll(starts, pins, { host, catalog, directory: tree.directory ?? '.' });

  // A preset's chart that no policy is about would only be noise, unless it was asked for or is all there is.
  const concerned = drafts.filter(({ policies, obstacle }) => policies.length > 0 && obstacle === undefined);
  const kept = options.charts || concerned.length === 0 ? drafts : concerned;
  const findings = drafts
    .filter((draft) => !draft.preset || kept.includes(draft))
    .flatMap(({ chart }) => failures.get(chart) ?? []);
  const config = { path: CONFIG_FILE, after: configText(await withRowCounts(kept, tree, host)) };
  if (kept.every(({ obstacle }) => obstacle !== undefined)) return stopped(findings, config);
  const synced = await sync(withEdits(tree, [config]), host);
  const edits = [config, ...synced.edits];
  const after = withEdits(tree, edits);

  const others = [...pins.keys()].filter((chart) => !kept.some((draft) => draft.chart === chart));
  const report: InitReport = {
    ...synced.report,
    findings: [...catalog.findings, ...findings, ...synced.report.findings],
    notes: [
      ...kept.flatMap(policyNotes),
      ...kept.flatMap(containerNotes),
      ...kept.flatMap(unstartedNotes),
      ...(others.length === 0 ? [] : [`Also pinned, and not watched: ${listed(others)}.`]),
    ],
    proposals: kept.flatMap(({ name, proposals }) => proposals.map((proposal) => ({ ledger: name, ...proposal }))),
    suggestions: await suggestReads(after, host, await requireConfig(after)),
  };
  return { report, edits };
}

function policyNotes({ chart, policies, obstacle }: Draft): string[] {
  const isBare = policies.length === 0 && obstacle === undefined;
  return isBare ? [`No policy was seen to be about ${chart}. Name those that are under \`policies\`.`] : [];
}

function containerNotes({ chart, containers: [first] = [] }: Draft): string[] {
  return first ? [`${chart} runs several containers. ${first} was taken; set \`container\` if another decides.`] : [];
}

function unstartedNotes({ unstarted = [] }: Draft): string[] {
  return [...groupBy(unstarted, ({ settings }) => listed(settings))].map(
    ([settings, all]) =>
      `Not proposed, as never run with your ${settings}: ${listed(
        all.map(({ entry }) => entry),
        2,
      )}.`,
  );
}

/** With no policy there is nothing for a ledger to hold, but each bump can still be reviewed. */
async function forReviewAlone(tree: Tree, host: Host, catalog: Catalog, { charts }: InitOptions): Promise<Initiated> {
  const config = { path: CONFIG_FILE, after: configText([]) };
  const { report } = await audit(withEdits(tree, [config]), host, { charts });
  const notes = [
    'No policy was found, so there is no ledger. Each bump will be reviewed; this is the audit of what is pinned now.',
  ];
  const findings = [...catalog.findings, ...report.findings];
  return { report: { ...report, findings, notes, proposals: [], suggestions: [] }, edits: [config] };
}

function stopped(obstacles: readonly Finding[], config: Outcome['edits'][number]): Initiated {
  const findings = obstacles.map((finding): Finding => ({ ...finding, severity: 'error' }));
  const notes = [`Finish the ledger that is a comment in ${CONFIG_FILE}, and run \`pinledger sync\`.`];
  return { report: { conclusion: 'error', findings, notes, proposals: [], suggestions: [] }, edits: [config] };
}

async function refuseToOverwrite(tree: Tree): Promise<void> {
  for (const file of [CONFIG_FILE, CONFIG_FILE.replace(/yml$/, 'yaml')]) {
    if (!(await tree.read(file))) continue;
    throw new CannotRun(
      'usage',
      `${file} already exists, and init never overwrites. Edit it and run \`pinledger sync\`.`,
      { file },
    );
  }
}

function chartsOf({ pins, findings }: PinScan, { charts }: InitOptions): string[] {
  const pinned = unique(pins.map(({ chart }) => chart));
  const missing = charts?.find((chart) => !pinned.includes(chart));
  if (missing === undefined && pinned.length > 0) return pinned;
  const unreadable = findings.find(({ severity }) => severity !== 'notice');
  if (unreadable) throw new CannotRun(unreadable.code, unreadable.message, unreadable);
  const message =
    `No pin of ${missing === undefined ? 'any chart' : `the chart ${missing}`} was found. Run init in the root of the ` +
    'repository, where `pinledger pins` lists the charts; for another format, write the configuration with `pins`.';
  throw new CannotRun('pin-not-found', message);
}

function startDrafts(pinned: string[], keys: string[], files: readonly string[], options: InitOptions): Draft[] {
  const presets = options.presets && !options.keys ? loadPresets() : [];
  const presetFor = (name: string): Draft['preset'] => presets.find(({ chart }) => chart === name);
  const likely = likelyCharts(pinned, keys);
  const charts =
    options.charts || pinned.length === 1
      ? pinned
      : pinned.filter((chart) => presetFor(chart) ?? likely.includes(chart));
  if (charts.length === 0 || ((options.source ?? options.tag) !== undefined && charts.length > 1)) {
    const problem =
      charts.length === 0
        ? 'No pinned chart seems to be what the policies mirror'
        : '--source and --tag are for one chart';
    throw new CannotRun('usage', `${problem}. Choose with --chart from ${listed(pinned, 30)}.`);
  }
  return charts.map((chart) => ({
    name: freeName(chart, (name) => files.includes(ledgerPath(name))),
    chart,
    preset: presetFor(chart),
    source: options.source,
    tag: options.tag,
    isForKeys: options.keys,
    proposals: [],
    values: {},
    policies: [],
    tests: [],
  }));
}

/** A chart that cannot be set up is a warning, and the others go on. */
async function completeAll(
  starts: readonly Draft[],
  pinned: ReadonlyMap<string, [Pin, ...Pin[]]>,
  around: Surroundings,
): Promise<{ drafts: Draft[]; failures: Map<string, Finding> }> {
  const drafts: Draft[] = [];
  const failures = new Map<string, Finding>();
  for (let start of starts) {
    const pins = pinned.get(start.chart);
    if (!pins) continue;
    try {
      const installed = await installDraft(around.host, start, pins);
      start = installed.draft;
      drafts.push(await completeDraft(installed, around));
    } catch (error) {
      if (!(error instanceof CannotRun)) throw error;
      // A preset is enough to write its ledger down. The sync meets the same fault, and reports it.
      const unfinished = { ...start, ...patternsFor(around.catalog.policies, around.catalog) };
      const isEnough = start.preset !== undefined && error.code !== 'entry-not-found';
      drafts.push(isEnough ? unfinished : { ...unfinished, obstacle: error.message });
      if (!isEnough) failures.set(start.chart, { ...error.toFinding(), severity: 'warning' });
    }
  }
  return { drafts, failures };
}
