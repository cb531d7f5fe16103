import { acceptDecision } from '../../src/ledger/accept.js';
import { reconcile } from '../../src/ledger/reconcile.js';
import { parseId } from '../../src/ledger/symbols.js';
import { openQuestions } from '../../src/ledger/verdicts.js';

export const KEY = 'annotation:example.com/exposure';
export const FLAG = 'flag:exposure';
export const ENTRY = 'gateway:Exposure';

/** A commit that is told apart by one digit. */
export const commitOf = (digit) => String(digit).repeat(40);

/** Gives the ledger's path as the file, so that a test can see where a finding points. */
export const locate = (path) => ({ file: path.join('/'), line: 1 });

/**
 * The facts of one pinned version, with the decision `exposure`. `environments` has FLAG's value in each. The commit
 * follows the major version.
 */
export function version(label, environments = { production: 'private' }, { symbols = {}, ...decision } = {}) {
  const inputs = Object.entries({ [KEY]: {}, [FLAG]: {}, ...symbols }).filter(([, facts]) => facts !== undefined);
  return {
    label,
    pinnedAs: [label],
    ref: `v${label}`,
    commit: commitOf(label[0]),
    environments: Object.entries(environments).map(([name, value]) => ({
      name,
      file: 'pin.yaml',
      settings: new Map([[FLAG, value]]),
    })),
    decisions: {
      exposure: { symbols: inputs.map(([id, facts]) => ({ id, ...parseId(id), at: [], ...facts })), ...decision },
    },
  };
}

/** The ledger after a sync. */
export function synced(previous, ...versions) {
  return reconcile(previous, { chart: 'tollgate', entries: { exposure: ENTRY }, versions });
}

/** The ledger after a sync, with every symbol decided and every change accepted. */
export function reviewed(previous, ...versions) {
  const ledger = synced(previous, ...versions);
  const { exposure } = ledger.decisions;
  for (const symbol of Object.values(exposure.symbols)) Object.assign(symbol, { status: 'unread', reason: 'Unused.' });
  acceptDecision(ledger, exposure);
  return ledger;
}

export const symbolsOf = (ledger) => ledger.decisions.exposure.symbols;

export const asked = (ledger) => openQuestions(ledger, locate).map(({ code }) => code);
