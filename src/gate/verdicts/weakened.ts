import { isDeepStrictEqual } from 'node:util';
import { entriesOf, loadConfig, type Config, type Mirror, type Watch } from '../../config/load.js';
import { CONFIG_FILE } from '../../config/path.js';
import { unlessCannotRun } from '../../core/cannot-run.js';
import type { Finding, Place } from '../../core/finding.js';
import { own } from '../../core/values.js';
import { listed } from '../../core/words.js';
import { readLedger } from '../../ledger/file.js';
import type { Tree } from '../../tree/tree.js';
import { toolChanged } from './upgrade.js';

type Loosening = Place & { what: string };

/** What `head` loosens against `base`. A change is judged by its own configuration, so this is what keeps it honest. */
export async function weakenings(base: Tree, head: Tree): Promise<Finding[]> {
  // A broken base has nothing to hold the change to, and a broken head fails its check anyway.
  const before = await unlessCannotRun(loadConfig(base));
  if (!before) return [];
  const after = await unlessCannotRun(loadConfig(head).then((config) => config ?? ('deleted' as const)));
  if (!after) return [];
  const loosened: Loosening[] =
    after === 'deleted'
      ? [{ what: 'deletes the configuration', file: CONFIG_FILE }]
      : await inConfig(base, head, before, after);
  return loosened.map(({ what, file, line }) => ({
    code: 'gate-weakened',
    severity: 'error',
    message: `This pull request ${what}.`,
    file,
    line,
  }));
}

async function inConfig(base: Tree, head: Tree, before: Config, after: Config): Promise<Loosening[]> {
  const loosened = inSettings(before, after);
  for (const was of before.ledgers) {
    const is = after.ledgers.find(({ name }) => name === was.name);
    if (is) loosened.push(...inWatch(was, is), ...inMirrors(was, is), ...(await inLedger(base, head, is)));
    else loosened.push({ what: `drops the ledger ${was.name}`, ...after.placeOf('ledgers') });
  }
  return loosened;
}

function where(placeOf: (key: string) => Place, tests: Record<string, string | false>): Loosening[] {
  return Object.entries(tests).flatMap(([key, what]) => (what ? [{ what, ...placeOf(key) }] : []));
}

function lost<T>(before: readonly T[], after: readonly T[]): T[] {
  return before.filter((item) => !after.some((other) => isDeepStrictEqual(item, other)));
}

function inSettings(before: Config, after: Config): Loosening[] {
  const lowered = lost(after.warn, before.warn);
  return where(after.placeOf, {
    quietBumps: before.quietBumps === 'fail' && after.quietBumps === 'pass' && 'lets quiet bumps pass without a sync',
    schedule: before.schedule !== false && after.schedule === false && 'turns the schedule off',
    kyverno:
      after.kyverno !== before.kyverno &&
      (after.kyverno === undefined
        ? "stops naming the cluster's Kyverno version"
        : 'changes the Kyverno version that runs the tests'),
    exclude:
      (lost(after.exclude, before.exclude).some((pattern) => !pattern.startsWith('!')) ||
        lost(before.exclude, after.exclude).some((pattern) => pattern.startsWith('!'))) &&
      'excludes more paths from the search for pins',
    review: before.review === 'fail' && after.review !== 'fail' && 'stops a review from failing the check',
    sources: before.review === 'fail' && !isDeepStrictEqual(before.sources, after.sources) && 'changes the `sources`',
    waivers:
      before.review === 'fail' && lost(after.waivers, before.waivers).length > 0 && 'waives findings of the review',
    warn: lowered.length > 0 && `lowers ${listed(lowered)} to a warning`,
  });
}

function inWatch(before: Watch, after: Watch): Loosening[] {
  const of = `of ${before.name}`;
  const changes = (key: keyof Watch): string | false =>
    !isDeepStrictEqual(before[key], after[key]) && `changes the \`${key}\` ${of}`;
  const drops = (key: 'assert' | 'pins'): string | false =>
    lost<unknown>(before[key], after[key]).length > 0 && `drops from the \`${key}\` ${of}`;
  const narrows = (key: 'policies' | 'tests'): string | false =>
    (lost(before[key], after[key]).some((pattern) => !pattern.startsWith('!')) ||
      lost(after[key], before[key]).some((pattern) => pattern.startsWith('!'))) &&
    `narrows the \`${key}\` ${of}`;
  const dropped = Object.entries(entriesOf(before)).flatMap(([name, entry]) =>
    own(entriesOf(after), name) === entry ? [] : name,
  );
  const hidden = lost(after.opaque, before.opaque);
  return where(after.placeOf, {
    chart: changes('chart'),
    source: changes('source'),
    tag: changes('tag'),
    container: changes('container'),
    values: changes('values'),
    kubeVersion: changes('kubeVersion'),
    apiVersions: changes('apiVersions'),
    decisions: dropped.length > 0 && `drops or repoints ${listed(dropped)} ${of}`,
    opaque: hidden.length > 0 && `hides ${listed(hidden)} from the analysis ${of}`,
    // A first pointer stands in for every pin of the chart that cannot be read.
    pins: before.pins.length === 0 ? changes('pins') : drops('pins'),
    assert: drops('assert'),
    policies: narrows('policies'),
    tests: narrows('tests'),
    minTests:
      after.minTests < before.minTests && `lowers the \`minTests\` ${of} from ${before.minTests} to ${after.minTests}`,
    prove: before.prove && !after.prove && `turns the \`prove\` ${of} off`,
  });
}

function inMirrors(before: Watch, after: Watch): Loosening[] {
  return before.mirrors.flatMap((was) => {
    const is = after.mirrors.find(({ name }) => name === was.name);
    if (!is) return [{ what: `drops the mirror ${was.name} of ${before.name}`, ...after.placeOf('mirrors') }];
    const of = `of the mirror ${was.name}`;
    // No edit to what is asked, or of which objects, can be told from a loosening.
    const keys = ['policy', 'rule', 'given', 'base', 'values', 'resources', 'namespaceLabels', 'expect'] as const;
    const changes = (key: keyof Mirror): string | false =>
      !isDeepStrictEqual(was[key], is[key]) && `changes the \`${key}\` ${of}`;
    const [waived, waives] = [was, is].map(({ waive }) => waive.map(({ when, object }) => [when, object]));
    return where(is.placeOf, {
      ...Object.fromEntries(keys.map((key) => [key, changes(key)])),
      environments:
        is.environments !== undefined &&
        (!was.environments || lost(was.environments, is.environments).length > 0) &&
        `narrows the \`environments\` ${of}`,
      waive: lost(waives ?? [], waived ?? []).length > 0 && `waives a disagreement ${of}`,
      maxObjects: is.maxObjects < was.maxObjects && `lowers the \`maxObjects\` ${of}`,
    });
  });
}

/** A ledger that claims another analyser or preset than the running ones has new findings lowered to warnings. */
async function inLedger(base: Tree, head: Tree, watch: Watch): Promise<Loosening[]> {
  const { name } = watch;
  const [before, after] = await Promise.all([base, head].map((tree) => unlessCannotRun(readLedger(tree, name))));
  if (!before || !after || !toolChanged(watch, after.ledger)) return [];
  return where((key) => ({ file: after.path, line: after.lineOf([key]) }), {
    analyser: after.ledger.analyser !== before.ledger.analyser && `marks the ledger ${name} as another analyser's`,
    preset: after.ledger.preset !== before.ledger.preset && `marks the ledger ${name} as another preset's`,
  });
}
