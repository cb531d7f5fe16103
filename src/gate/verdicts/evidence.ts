import type { Finding } from '../../core/finding.js';
import { own, unique, uniqueBy } from '../../core/values.js';
import { listed, quoted, shellWord } from '../../core/words.js';
import type { Ledger } from '../../ledger/schema.js';
import { liveSymbols, parseId, pathOfSymbol, type Listed } from '../../ledger/symbols.js';
import { allOf } from '../../ledger/varying.js';
import type { Locate } from '../../ledger/verdicts.js';
import { defaultEvidence, findEvidence } from '../../policy/evidence.js';
import type { Policy } from '../../policy/policies.js';

export function readSymbols(ledger: Ledger): Listed[] {
  return liveSymbols(ledger).filter(({ symbol }) => symbol.status === 'read');
}

/** The strings that a policy must contain to be reading the symbol: for a setting, its value in every environment. */
export function evidenceOf({ id, symbol }: Pick<Listed, 'id' | 'symbol'>): string[] {
  if (symbol.evidence?.trim()) return [symbol.evidence];
  const values = symbol.value === undefined ? [undefined] : allOf(symbol.value);
  return unique(values.map((value) => defaultEvidence({ ...parseId(id), value }) ?? '')).filter(Boolean);
}

/** Holds every symbol that is marked `read` against what the policies really evaluate. */
export function evidenceFindings(ledger: Ledger, policies: readonly Policy[], locate: Locate): Finding[] {
  const findings = readSymbols(ledger).flatMap((each) => {
    const finding = evidenceFinding(each, policies);
    return finding
      ? [{ severity: 'error' as const, symbol: each.id, ...locate(pathOfSymbol(each, 'status')), ...finding }]
      : [];
  });
  return uniqueBy(findings, ({ message }) => message);
}

/** The values that the controller compares with, and that are neither in the policies nor excused. */
export function lackingValues(
  { values, excused, policy, rule }: Listed['symbol'],
  policies: readonly Policy[],
): string[] {
  // Any policy that reads a key can tell that it is empty, and an empty string is no token to look for.
  return allOf(values).filter(
    (text) =>
      text !== '' && own(excused, text) === undefined && findEvidence(policies, { text, policy, rule }).length === 0,
  );
}

function evidenceFinding(listedSymbol: Listed, policies: readonly Policy[]): Omit<Finding, 'severity'> | undefined {
  const { id, symbol } = listedSymbol;
  const { policy, rule } = symbol;
  const find = (text: string) => findEvidence(policies, { text, policy, rule });
  const scope = [rule && `rule ${rule}`, policy && `policy ${policy}`].filter(Boolean).join(' of ') || 'any policy';

  const evidence = evidenceOf(listedSymbol);
  if (evidence.length === 0) {
    const message = `${id} is marked read, but has no evidence of its own. Run \`pinledger decide ${shellWord(id)} read --evidence <text in the policy>\`.`;
    return { code: 'missing-evidence', message };
  }
  const absent = evidence.filter((text) => find(text).length === 0);
  if (absent.length > 0) {
    const message =
      `${id} is marked read, but ${listed(absent.map(quoted))} is not in what ${scope} evaluates. ` +
      'Make the policy read it, give other evidence, or mark it unread with a reason.';
    return { code: 'missing-evidence', message };
  }
  const lacking = lackingValues(symbol, policies);
  if (lacking[0] === undefined) return undefined;
  const message =
    `The controller compares ${id} with ${listed(lacking.map(quoted))}, which is not in ${scope}. Handle it there, ` +
    `or run \`pinledger decide ${shellWord(id)} read --excuse ${shellWord(lacking[0])} --reason <why>\`.`;
  const [place] = evidence.flatMap(find);
  return { code: 'missing-value', message, file: place?.file, line: place?.line };
}
