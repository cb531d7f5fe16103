import type { Ledger, LedgerDecision, LedgerVersion } from './schema.js';

/** Puts the older version first. */
export function compareLabels(a: string, b: string): number {
  return a.localeCompare(b, 'en', { numeric: true });
}

/** Undefined for an environment that is new, where the ledger lists several versions. */
export function versionRunBy(ledger: Ledger, environment: string): (LedgerVersion & { label: string }) | undefined {
  return Object.entries(ledger.versions)
    .map(([label, version]) => ({ ...version, label }))
    .find(({ environments }) => environments?.includes(environment) ?? true);
}

export function isAccepted({ accepted }: LedgerDecision, commit: string): boolean {
  return accepted.some((each) => each.commit === commit);
}
