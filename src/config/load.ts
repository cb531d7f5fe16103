import type * as z from 'zod';
import { CannotRun } from '../core/cannot-run.js';
import type { Place } from '../core/finding.js';
import { own, valueAt } from '../core/values.js';
import { listed, quoted } from '../core/words.js';
import { loadPresets, type Preset } from '../derive/presets.js';
import { sha256 } from '../host/cache.js';
import { KEYS, WHOLE_SOURCE } from '../ledger/keys.js';
import { absoluteLocation } from '../source/location.js';
import { readText, type Tree } from '../tree/tree.js';
import type { Path } from '../yaml/nodes.js';
import { parseSingle, validated } from '../yaml/validate.js';
import { expectationSchema, mirrorSchema } from './mirror-schema.js';
import { CONFIG_FILE } from './path.js';
import { configSchema, pointerSchema, waiverSchema, watchSchema } from './schema.js';

type WrittenWatch = z.infer<typeof watchSchema>;

export interface Mirror extends z.infer<typeof mirrorSchema> {
  name: string;
  placeOf: (...path: Path) => Place;
}

/** The configuration of one ledger, with its preset filled in. */
export interface Watch extends Omit<WrittenWatch, 'mirrors'> {
  mirrors: Mirror[];
  name: string;
  chart: string;
  /** A ledger for keys alone may leave it to be found. */
  source: string | undefined;
  /** Empty in a ledger for keys alone. */
  decisions: Record<string, string>;
  /** The preset's name and a fingerprint, which changes when a release changes what the preset derives. */
  presetStamp: string | undefined;
  placeOf: (...path: Path) => Place;
}

export interface Config extends Omit<z.infer<typeof configSchema>, 'ledgers'> {
  ledgers: Watch[];
  placeOf: (...path: Path) => Place;
}

const KNOWN_KEYS = [configSchema, watchSchema, pointerSchema, waiverSchema, mirrorSchema, expectationSchema].flatMap(
  ({ shape }) => Object.keys(shape),
);

export async function loadConfig(tree: Tree): Promise<Config | undefined> {
  const text = await readText(tree, CONFIG_FILE);
  if (text === undefined) return undefined;
  const document = parseSingle(text, CONFIG_FILE, { code: 'invalid-config' });
  const { ledgers = {}, ...settings } = validated(document, configSchema, 'invalid-config', KNOWN_KEYS);
  const placeOf = (...path: Path): Place => ({ file: CONFIG_FILE, line: document.lineOf(path) });
  const located = (source: string): string => (tree.directory ? absoluteLocation(source, tree.directory) : source);
  const sources = Object.fromEntries(
    Object.entries(settings.sources).map(([chart, source]) => [chart, located(source)]),
  );
  const needsNoTests = (watch: Watch): boolean =>
    isForKeys(watch) &&
    watch.tests.length === 0 &&
    valueAt(document.value, 'ledgers', watch.name, 'minTests') === undefined;
  return {
    ...settings,
    sources,
    placeOf,
    ledgers: Object.entries(ledgers)
      .map(([name, written]) => completed(name, written, (...path) => placeOf('ledgers', name, ...path)))
      .map((watch) => ({
        ...watch,
        source: watch.source === undefined ? own(sources, watch.chart) : located(watch.source),
        minTests: needsNoTests(watch) ? 0 : watch.minTests,
      })),
  };
}

/** Whether a ledger names no function, and watches the keys that its policies mention. */
export function isForKeys({ decisions }: Pick<Watch, 'decisions'>): boolean {
  return Object.keys(decisions).length === 0;
}

/** The entry of each decision in the ledger's file. */
export function entriesOf(watch: Watch): Record<string, string> {
  return isForKeys(watch) ? { [KEYS]: WHOLE_SOURCE } : watch.decisions;
}

/** For the commands that work on ledgers, and would pass on none. */
export async function requireConfig(tree: Tree): Promise<Config> {
  const config = await loadConfig(tree);
  if (config?.ledgers.length === 0) {
    const message = `${CONFIG_FILE} has no \`ledgers\`, so nothing would be checked. Add one, or run \`pinledger review\`.`;
    throw new CannotRun('invalid-config', message, config.placeOf());
  }
  if (config) return config;
  const misnamed = CONFIG_FILE.replace(/yml$/, 'yaml');
  const remedy = (await tree.read(misnamed))
    ? `Rename ${misnamed} to that.`
    : 'Run `pinledger init` in the root of the repository to write one.';
  throw new CannotRun('invalid-config', `There is no ${CONFIG_FILE}. ${remedy}`);
}

function completed(name: string, written: WrittenWatch, placeOf: Watch['placeOf']): Watch {
  const preset = written.preset === undefined ? undefined : presetNamed(written.preset, placeOf('preset'));
  const required = <T>(key: string, value: T | undefined): T => {
    if (value !== undefined) return value;
    const message = `The ledger ${name} has no \`${key}\`. Add it${preset ? '' : ', or name a `preset`'}.`;
    throw new CannotRun('invalid-config', message, placeOf(key));
  };
  const decisions = written.decisions ?? preset?.decisions ?? {};
  const keysAlone = written.decisions === undefined && isForKeys({ decisions });
  if (keysAlone && written.policies.length === 0) {
    const message = `The ledger ${name} has no \`decisions\`. Add them, name a \`preset\`, or give the \`policies\` whose keys it is to watch.`;
    throw new CannotRun('invalid-config', message, placeOf('decisions'));
  }
  return {
    ...written,
    name,
    placeOf,
    chart: required('chart', written.chart ?? preset?.chart ?? (written.pins.length > 0 ? name : undefined)),
    source: keysAlone ? (written.source ?? preset?.source) : required('source', written.source ?? preset?.source),
    decisions: keysAlone ? {} : required('decisions', Object.keys(decisions).length > 0 ? decisions : undefined),
    opaque: [...(preset?.opaque ?? []), ...written.opaque],
    tag: written.tag ?? preset?.tag,
    container: written.container ?? preset?.container,
    presetStamp: preset && stampOf(preset),
    mirrors: Object.entries(written.mirrors).map(([name, mirror]) => ({
      ...mirror,
      name,
      placeOf: (...path) => placeOf('mirrors', name, ...path),
    })),
  };
}

function presetNamed(name: string, place: Place): Preset {
  const presets = loadPresets();
  const preset = presets.find((each) => each.name === name);
  if (preset) return preset;
  const known = listed(
    presets.map((each) => each.name),
    Infinity,
  );
  throw new CannotRun('invalid-config', `There is no preset ${quoted(name)}. The presets are ${known}.`, place);
}

function stampOf({ name, decisions, opaque = [] }: Preset): string {
  const content = JSON.stringify([Object.entries(decisions).sort(), opaque.toSorted()]);
  return `${name}@${sha256(content).slice(0, 8)}`;
}
