import type { Controller } from '../chart/controller.js';
import { CannotRun } from '../core/cannot-run.js';
import { covers } from '../core/key-patterns.js';
import type { Table } from '../decision/explore/table.js';
import type { Settings } from '../decision/inputs.js';
import { shareAnalyser } from '../derive/analyser.js';
import { rankCandidates, type Candidate } from '../derive/candidates.js';
import { quickLogic } from '../derive/derive.js';
import { isCalled } from '../derive/readers.js';
import type { DeriveOptions, InputSymbol } from '../derive/types.js';
import type { Host } from '../host/host.js';
import { findEvidence } from '../policy/evidence.js';
import type { SourceFiles } from '../source/files.js';
import { describe } from './description.js';
import { freeName, type Draft, type Proposal } from './draft.js';
import { examplesOf } from './examples.js';
import type { Concern } from './interests.js';
import { ruledOutBy } from './settled-tests.js';
import { isTelling, wholeTable } from './small-table.js';
import { Starts } from './starts.js';

type Tried = Omit<Proposal, 'name' | 'chosen'>;

/** What the chart renders. */
export interface Rendered {
  /** Those of every environment that may run the source. */
  containers: readonly Controller[];
  settingsFor: (symbols: readonly InputSymbol[]) => Settings;
}

const MOST_SHOWN = 3;
const MOST_TRIED = 4;
const MOST_LOOKED_AT = 20;
/** For one that goes into the configuration; for one that could do without its side work; and for one only offered. */
const STEPS = { chosen: 800_000, withSideWork: 100_000, offered: 20_000 };

/** The functions that decide with what the policies use, under the settings that the chart renders. */
export async function propose(
  host: Host,
  source: SourceFiles,
  concern: Concern,
  rendered: Rendered,
): Promise<Pick<Draft, 'proposals' | 'opaque' | 'unstarted'>> {
  const analyser = shareAnalyser(host, source);
  const starts = new Starts(analyser, (test, answer) => ruledOutBy(rendered.containers, test, answer));
  const ranked = await analyser.withModules(() => rankCandidates(analyser, concern));
  const [tried, unstarted]: [Tried[], Draft['unstarted']] = [[], []];
  let [opaque, tries, best]: [string[], number, number] = [[], 0, 0];
  for (const candidate of ranked.slice(0, MOST_LOOKED_AT)) {
    const { declaration, entry, score, isWorthOffering } = candidate;
    if (tried.length === MOST_SHOWN || tries === MOST_TRIED || score < best / 2) break;
    const isNeeded = isChosen(candidate, tried);
    if ((!isNeeded && !isWorthOffering) || !isCalled(analyser, declaration)) continue;
    const settings = await analyser.withModules(() => starts.closedBy(declaration));
    if (settings.length > 0) {
      unstarted.push({ entry, settings });
      continue;
    }
    host.progress(`Trying ${entry}`);
    tries += 1;
    // One that is chosen gets the options of a sync, which then finds it in the cache.
    const attempt = (mostSteps: number, closed = opaque): ReturnType<typeof tryOut> =>
      tryOut(host, source, candidate, { readers: isNeeded, mostSteps, opaque: closed }, rendered);
    // A ledger has one list of what is opaque, so only the first may set it.
    const sideWork = tried.length === 0 ? candidate.sideWork() : [];
    let found = await attempt(sideWork.length > 0 ? STEPS.withSideWork : isNeeded ? STEPS.chosen : STEPS.offered);
    if (!found && sideWork.length > 0) {
      found = await attempt(STEPS.chosen, sideWork);
      if (found) opaque = sideWork;
    }
    if (!found || !(isNeeded || (found.table ?? found.examples))) continue;
    tried.push({ ...found, ...describe(analyser.typing, declaration) });
    best = Math.max(best, score);
  }
  // Of two that look alike, the policies mirror the one whose values they have.
  const scoreOf = ({ entry }: Tried): number => ranked.find((each) => each.entry === entry)?.score ?? 0;
  const lacks = ({ inputs }: Tried): number =>
    inputs
      .flatMap(({ isUsed, values = [] }) => (isUsed ? values : []))
      .filter((text) => findEvidence(concern.policies, { text }).length === 0).length;
  if (opaque.length === 0) tried.sort((a, b) => scoreOf(b) - scoreOf(a) || lacks(a) - lacks(b));
  return { proposals: choose(tried), opaque, unstarted };
}

/** Each that decides with a key which no likelier one has is chosen, and the rest only offered. */
export function choose(tried: readonly Tried[]): Proposal[] {
  const names = new Set<string>();
  return tried.map((proposal, rank) => {
    const name = freeName(decisionName(proposal.entry), (taken) => names.has(taken));
    names.add(name);
    return { name, ...proposal, chosen: isChosen(proposal, tried.slice(0, rank)) };
  });
}

function isChosen({ keys }: Pick<Tried, 'keys'>, likelier: readonly Tried[]): boolean {
  const covered = likelier.flatMap((each) => each.keys);
  return likelier.length === 0 || keys.some((key) => !key.startsWith('spec.') && !covered.includes(key));
}

async function tryOut(
  host: Host,
  source: SourceFiles,
  { entry, keys }: Candidate,
  options: DeriveOptions,
  { settingsFor }: Rendered,
): Promise<Pick<Tried, 'entry' | 'keys' | 'inputs' | 'table' | 'examples'> | undefined> {
  try {
    const derived = await quickLogic(host, source, entry, options);
    if (!derived) return undefined;
    const {
      decision: { symbols },
      logic,
      hasOrders,
    } = derived;
    const used = keys.filter((key) => symbols.some((symbol) => isSymbolFor(symbol.id, key)));
    if (used.length === 0) return undefined;
    const isUsed = (id: string): boolean => used.some((key) => isSymbolFor(id, key));
    const settings = settingsFor(symbols);
    const table = hasOrders ? undefined : wholeTable(logic, symbols, settings);
    if (table && isTurnedOff(table, used)) return undefined;
    const inputs = symbols.map(({ id, default: fallback, values }) => ({
      id,
      default: fallback,
      values,
      isUsed: isUsed(id),
    }));
    const shown =
      table?.inputs.some(isUsed) && isTelling(table)
        ? { table }
        : { examples: examplesOf(logic, symbols, isUsed, settings) };
    return { entry, keys: used, inputs, ...shown };
  } catch (error) {
    // A download that fails would hide a function, so it is passed on.
    if (error instanceof CannotRun && /^(?:limit-exceeded|derivation-failed)$/.test(error.code)) return undefined;
    throw error;
  }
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
  const name = id.replace(/^\w+:|@[\w.]+$/g, '');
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
