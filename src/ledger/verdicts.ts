import type { Finding, Place } from '../core/finding.js';
import { groupBy } from '../core/values.js';
import { listed, quoted, shellWord } from '../core/words.js';
import type { Path } from '../yaml/nodes.js';
import { unacceptedVersions } from './accept.js';
import type { Ledger, LedgerSymbol, UnreviewedChange } from './schema.js';
import { decisionsOf, liveDecisions, liveSymbols, pathOfSymbol, type Listed } from './symbols.js';
import { describeDrifts, driftsOf } from './value-drift.js';

/** Where to point for a part of the ledger, which may not be in its file yet. */
export type Locate = (path: Path) => Place;

/** What the ledger itself still asks of a person. */
export function openQuestions(ledger: Ledger, locate: Locate): Finding[] {
  const symbols = liveSymbols(ledger);
  const each = (test: (symbol: LedgerSymbol) => boolean): [Listed, ...Listed[]][] => [
    ...groupBy(
      symbols.filter(({ symbol }) => test(symbol)),
      ({ id }) => id,
    ).values(),
  ];
  return [
    ...each(({ status }) => status === 'undecided').map((group) => undecided(group, locate)),
    ...symbols.flatMap((listed) => missingReasons(listed, locate)),
    ...each((symbol) => driftsOf(symbol).length > 0).map((group) => valueDrift(group, locate)),
    ...unreviewedLogic(ledger, locate),
  ];
}

function undecided(group: [Listed, ...Listed[]], locate: Locate): Finding {
  const [first] = group;
  const { id, symbol } = first;
  const versions = symbol.only ? ` at ${listed(symbol.only)}` : '';
  const cause = id.startsWith('unresolved:') ? `could not be followed in` : `is an input of`;
  return {
    code: 'undecided-symbol',
    severity: 'error',
    symbol: id,
    message:
      `${id} ${cause} ${decisionsOf(group)}${versions}, and has no status. ` +
      `Run \`pinledger decide ${shellWord(id)} read\`, or \`unread\` or \`plumbing\` with a --reason.`,
    ...locate(pathOfSymbol(first, 'status')),
  };
}

function missingReasons(listed: Listed, locate: Locate): Finding[] {
  const { id, symbol } = listed;
  const finding = (message: string, key: string): Finding => ({
    code: 'missing-reason',
    severity: 'error',
    symbol: id,
    message,
    ...locate(pathOfSymbol(listed, key)),
  });
  const needsReason = symbol.status === 'unread' || symbol.status === 'plumbing';
  return [
    ...(needsReason && !symbol.reason?.trim()
      ? [finding(`${id} is ${symbol.status} in ${listed.decision}, with no reason. Add a \`reason\`.`, 'status')]
      : []),
    ...Object.entries(symbol.excused ?? {})
      .filter(([, reason]) => !reason.trim())
      .map(([value]) => finding(`The value ${quoted(value)} of ${id} is excused with no reason. Give one.`, 'excused')),
  ];
}

function valueDrift(group: [Listed, ...Listed[]], locate: Locate): Finding {
  const [first] = group;
  const { id, symbol } = first;
  const { now, was } = describeDrifts(driftsOf(symbol));
  return {
    code: 'value-drift',
    severity: 'error',
    symbol: id,
    message:
      `${id} is now ${now}, ` +
      `but ${decisionsOf(group)} was reviewed with ${was || 'other values'}. ` +
      'Make sure that the policy still agrees, then run `pinledger accept`.',
    ...locate(pathOfSymbol(first, 'value')),
  };
}

function unreviewedLogic(ledger: Ledger, locate: Locate): Finding[] {
  return liveDecisions(ledger).flatMap(([name, decision]) =>
    unacceptedVersions(ledger, decision).flatMap(([label, { commit, environments }]) => {
      // The list of accepted commits is the verdict; `unreviewed` only explains it.
      const known = decision.unreviewed?.find((each) => each.commit === commit)?.changes ?? [];
      const fallback: UnreviewedChange = {
        code: 'logic-changed',
        subject: decision.entry,
        detail: 'has not been reviewed',
      };
      const where = environments ? `${label} (${listed(environments)})` : label;
      const ofLogic = groupBy(known.length > 0 ? known : [fallback], (change) =>
        change.code === 'logic-changed' ? change.detail : change,
      );
      return [...ofLogic.values()].map((changes): Finding => {
        const [{ code, subject, detail }] = changes;
        const isSymbol = Object.hasOwn(decision.symbols, subject);
        return {
          code,
          severity: 'error',
          symbol: isSymbol ? subject : undefined,
          message:
            `In ${name} at ${where}, ${listed(changes.map((change) => change.subject))} ${detail}. ` +
            `Make sure that the policy still agrees, then run \`pinledger accept ${name}\`.`,
          ...locate(isSymbol ? pathOfSymbol({ decision: name, id: subject }) : ['decisions', name, 'unreviewed']),
        };
      });
    }),
  );
}
