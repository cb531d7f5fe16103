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

/** Whether moving an environment to a version is a promotion or a rollback, rather than a bump to something new. */
export function isReturn(
  ledger: Ledger,
  decision: LedgerDecision,
  environment: string,
  { label, commit }: { label: string; commit: string },
): boolean {
  const ran = versionRunBy(ledger, environment);
  if (!ran || ran.label === label || !isAccepted(decision, commit)) return false;
  // A new chart may ship the same source, and still render other values.
  return ran.commit !== commit || Object.hasOwn(ledger.versions, label) || compareLabels(label, ran.label) < 0;
}
