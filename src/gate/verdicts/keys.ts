import type { Watch } from '../../config/load.js';
import type { Finding } from '../../core/finding.js';
import { own } from '../../core/values.js';
import { owns } from '../../impact/ownership.js';
import { releaseName } from '../../impact/wording.js';
import { isOfKeys, KEYS } from '../../ledger/keys.js';
import type { Ledger } from '../../ledger/schema.js';
import { liveDecisions, parseId } from '../../ledger/symbols.js';
import type { Locate } from '../../ledger/verdicts.js';
import { findEvidence } from '../../policy/evidence.js';
import type { Policy } from '../../policy/policy.js';
import type { KeyReading } from '../facts/keys.js';

export function watchesKeys(ledger: Ledger): boolean {
  return liveDecisions(ledger).some(([, decision]) => isOfKeys(decision));
}

/** Puts what waits for review on the policy's line, and leaves it out where that line fails already. */
export function onPolicyLines(
  questions: readonly Finding[],
  dropped: readonly Finding[],
  policies: readonly Policy[],
): Finding[] {
  return questions
    .filter(({ code, symbol }) => code !== 'symbol-removed' || !dropped.some((each) => each.symbol === symbol))
    .map((finding) => {
      if (finding.symbol === undefined || finding.code === 'missing-reason') return finding;
      const [place] = findEvidence(policies, { text: parseId(finding.symbol).name });
      return place ? { ...finding, line: undefined, ...place } : finding;
    });
}

export function nothingWatched({ chart, decisions }: Ledger, locate: Locate): Finding[] {
  if (Object.keys(own(decisions, KEYS)?.symbols ?? {}).length > 0) return [];
  const message =
    `The policies mention no key that ${chart} is seen to read, so nothing is watched. ` +
    'Correct `policies`, or name the `decisions` that they mirror.';
  return [{ code: 'nothing-watched', severity: 'error', message, ...locate(['decisions', KEYS]) }];
}

/** Keys that look like the controller's own, and that no release in the ledger's time was seen to have. */
export function strangeKeys(
  watch: Watch,
  ledger: Ledger,
  readings: readonly KeyReading[],
  policies: readonly Policy[],
): Finding[] {
  const newest = readings.at(-1);
  const watched = Object.keys(own(ledger.decisions, KEYS)?.symbols ?? {}).map((id) => parseId(id).name);
  return [...(newest?.presences ?? [])].flatMap(([key, presence]): Finding[] => {
    if (!newest || watched.includes(key) || !owns(newest.version, key)) return [];
    const fate =
      presence.status === 'unknown' ? `is not seen to read ${key}, but ${presence.why}` : `does not read ${key}`;
    const message = `${releaseName(newest.version)} ${fate}, so it is not watched. \`pinledger audit\` looks for it in earlier releases.`;
    const [place = watch.placeOf('policies')] = findEvidence(policies, { text: key });
    return [{ code: 'unknown-name', severity: 'warning', message, ...place }];
  });
}
