import type { Place } from '../../core/finding.js';
import type { Host } from '../../host/host.js';
import { resolveId } from '../../ledger/resolve-id.js';
import type { Status } from '../../ledger/schema.js';
import { liveSymbols, type Listed } from '../../ledger/symbols.js';
import { allOf } from '../../ledger/varying.js';
import { readLedger } from '../../ledger/file.js';
import { requireConfig, type Watch } from '../../config/load.js';
import { findEvidence } from '../../policy/evidence.js';
import type { Policy } from '../../policy/policies.js';
import { sourceLink } from '../../source/source.js';
import type { Tree } from '../../tree/tree.js';
import { evidenceOf } from '../verdicts/evidence.js';
import { findPinned } from '../facts/pinned.js';
import { policiesOf } from '../facts/policies.js';
import type { Release } from '../facts/releases.js';
import { survey } from '../facts/survey.js';

/** One symbol in one decision, at the newest pinned version that consults it. */
export interface Explanation {
  ledger: string;
  decision: string;
  id: string;
  ref: string;
  status: Status;
  reason?: string;
  default?: string;
  /** Its effective values, if it is a setting. */
  effective: string[];
  /** The literals that it is compared with. */
  values: string[];
  why?: string;
  /** The ids of the inputs that beat it, and of those that it beats. */
  stronger: string[];
  weaker: string[];
  upstream: { file: string; line: number; url?: string; code: string }[];
  /** Where the policies have its evidence. */
  policyLines: Place[];
}

/** Works from the live derivation, so a symbol can be explained before it is synced. Throws CannotRun. */
export async function explain(tree: Tree, host: Host, query: string): Promise<Explanation[]> {
  const { pinned } = await findPinned(tree, await requireConfig(tree));
  const surveys = [];
  for (const each of pinned) {
    const { ledger, releases } = await survey(tree, host, each, (await readLedger(tree, each.watch.name))?.ledger);
    surveys.push({ watch: each.watch, releases, symbols: liveSymbols(ledger) });
  }
  const id = resolveId(
    query,
    surveys.flatMap(({ symbols }) => symbols.map((each) => each.id)),
  );
  const explanations: Explanation[] = [];
  for (const { watch, releases, symbols } of surveys) {
    const policies = await policiesOf(tree, host, watch);
    for (const listed of symbols.filter((each) => each.id === id)) {
      explanations.push(...releases.flatMap((release) => explainAt(release, watch, listed, policies) ?? []).slice(-1));
    }
  }
  return explanations;
}

function explainAt(
  release: Release,
  watch: Watch,
  listed: Listed,
  policies: readonly Policy[],
): Explanation | undefined {
  const { decision, id, symbol } = listed;
  const inputs = release.decisions.get(decision)?.symbols ?? [];
  const rank = inputs.findIndex((input) => input.id === id);
  const input = inputs[rank];
  if (!input) return undefined;
  const { status, reason, policy, rule } = symbol;
  const codeAt = (file: string, line: number): string =>
    release.source.paths.includes(file)
      ? (release.source.read(file).toString().split('\n')[line - 1]?.trim() ?? '')
      : '';
  return {
    ...{ ledger: watch.name, decision, id, ref: release.ref, status, reason },
    default: input.default,
    effective: allOf(symbol.value),
    values: input.values ?? [],
    why: input.why,
    stronger: inputs.slice(0, rank).map((each) => each.id),
    weaker: inputs.slice(rank + 1).map((each) => each.id),
    upstream: input.at.map(({ file, line }) => ({
      file,
      line,
      url: sourceLink(release.origin.source, release.commit, file, line),
      code: codeAt(file, line),
    })),
    policyLines: evidenceOf(listed).flatMap((text) => findEvidence(policies, { text, policy, rule })),
  };
}
