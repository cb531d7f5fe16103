import { CannotRun } from '../core/cannot-run.js';
import { unique } from '../core/values.js';
import { smallestObject } from '../decision/explore/objects.js';
import { ANY_KIND, kindsOf } from '../decision/explore/places.js';
import { tableOf, type Table } from '../decision/explore/table.js';
import { logics } from '../derive/derive.js';
import type { InputSymbol, Interest, Proposal as Ranked } from '../derive/types.js';
import type { Settings } from '../decision/inputs.js';
import type { Logic } from '../decision/terms.js';
import type { Host } from '../host/host.js';
import type { SourceFiles } from '../source/files.js';
import { covers } from '../surface/presence.js';
import { freeName, type Proposal } from './draft.js';

type Tried = Pick<Proposal, 'entry' | 'keys' | 'table'>;

/** Each is derived, so that its table can be shown. */
const MOST_SHOWN = 3;
const MOST_TRIED = 4;
const MOST_CASES = 100;
/** For the likeliest. The others are offered only if they are small. */
const MOST_STEPS = 800_000;

/** The functions that decide with what the policies use, under the settings that the chart renders. */
export async function propose(
  host: Host,
  source: SourceFiles,
  interest: Interest,
  settingsFor: (symbols: readonly InputSymbol[]) => Settings,
): Promise<Proposal[]> {
  const { rankCandidates } = await import('../derive/candidates.js');
  const ranked = rankCandidates(host, source, interest).slice(0, MOST_TRIED);
  const tried: Tried[] = [];
  for (const candidate of ranked) {
    const isWorthShowing = candidate.score >= (ranked[0]?.score ?? 0) / 2 || tried.length === 0;
    if (tried.length === MOST_SHOWN || !isWorthShowing) break;
    host.progress(`Trying ${candidate.entry}`);
    const found = await tryOut(host, source, candidate, tried.length === 0 ? MOST_STEPS : MOST_STEPS / 10, settingsFor);
    if (found) tried.push(found);
  }
  return choose(tried);
}

/** Each that decides with a key which no likelier one has is chosen, and the rest only offered. */
export function choose(tried: readonly Tried[]): Proposal[] {
  const [names, covered] = [new Set<string>(), new Set<string>()];
  return tried.map((proposal, rank) => {
    const name = freeName(decisionName(proposal.entry), (taken) => names.has(taken));
    const chosen = rank === 0 || proposal.keys.some((key) => !key.startsWith('spec.') && !covered.has(key));
    names.add(name);
    for (const key of proposal.keys) covered.add(key);
    return { name, ...proposal, chosen };
  });
}

async function tryOut(
  host: Host,
  source: SourceFiles,
  { entry, keys }: Ranked,
  mostSteps: number,
  settingsFor: (symbols: readonly InputSymbol[]) => Settings,
): Promise<Tried | undefined> {
  try {
    // With the options of a sync, which then finds it in the cache.
    const [derived] = await logics(host, source, [entry], { readers: true, mostSteps });
    if (!derived?.decision.called) return undefined;
    const { decision, variants } = derived;
    const used = keys.filter((key) => decision.symbols.some((symbol) => isSymbolFor(symbol.id, key)));
    if (used.length === 0) return undefined;
    const table = smallTable(variants, decision.symbols, used, settingsFor(decision.symbols));
    return isTurnedOff(table, used) ? undefined : { entry, keys: unique(used), table };
  } catch (error) {
    // A download that fails would hide a function, so it is passed on.
    if (error instanceof CannotRun && /^(?:limit-exceeded|derivation-failed)$/.test(error.code)) return undefined;
    throw error;
  }
}

/** The whole table where that is small, and otherwise that of an object with nothing but what the policies use. */
function smallTable(
  variants: Logic[],
  symbols: readonly InputSymbol[],
  used: readonly string[],
  settings: Settings,
): Table {
  const kind = kindsOf(variants)[0] ?? ANY_KIND;
  const start = { ...settings, object: smallestObject(kind) };
  const whole = tableOf(variants, start, MOST_CASES);
  if (!whole.isCapped) return whole;
  const others = [...whole.inputs, ...symbols.map(({ id }) => id)].filter(
    (id) => /^(?:annotation|label):[^*]*$/.test(id) || id.startsWith(`field:${kind}.`),
  );
  const absent = others
    .filter((id) => !used.some((key) => isSymbolFor(id, key)))
    .map((id) => [id.replace(/\[.*/, ''), null] as const);
  return tableOf(variants, { ...start, given: { ...Object.fromEntries(absent), ...settings.given } }, MOST_CASES);
}

/** Whether the rendered settings keep the function from ever looking at the keys. */
function isTurnedOff({ isCapped, unknown, inputs, held }: Table, keys: readonly string[]): boolean {
  const isWhole =
    !isCapped &&
    unknown.length === 0 &&
    Object.keys(held).every((id) => /^(?:flag|gate|env):/.test(id)) &&
    Object.keys(held).length > 0;
  return isWhole && !inputs.some((id) => keys.some((key) => isSymbolFor(id, key)));
}

function isSymbolFor(id: string, key: string): boolean {
  const name = id.replace(/^\w+:|@\w+$/g, '');
  if (!key.startsWith('spec.')) return name === key || (name !== '*' && covers({ name }, key));
  return `${name.replace(/^\w+Spec\./, 'spec.').replace(/^\w+\.spec\./, 'spec.')}.`
    .replaceAll('[]', '')
    .startsWith(`${key}.`);
}

/** `pkg/service:task.buildLoadBalancerScheme` is service-load-balancer-scheme. */
function decisionName(entry: string): string {
  const [directory = '', member = ''] = entry.split(':');
  const words = (member.split('.').at(-1) ?? '')
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3-$2$4')
    .toLowerCase();
  const folder = directory.split('/').at(-1) ?? '';
  const subject = words.replace(/^(?:build|get|compute|is)-/, '');
  return subject.startsWith(folder) ? subject : `${folder}-${subject}`;
}
