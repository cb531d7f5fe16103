import { CannotRun } from '../core/cannot-run.js';
import { deriveReleases } from '../gate/facts/releases.js';
import type { Host } from '../host/host.js';
import type { Pin } from '../pins/pin.js';
import { defaultEvidence, mentionedKeys } from '../policy/evidence.js';
import { absoluteLocation } from '../source/location.js';
import { watchOf, type Draft } from './draft.js';
import { mentioning, patternsFor, type Catalog } from './policies.js';
import { propose } from './proposals.js';
import { installWithStandIns } from './stand-ins.js';

export interface Surroundings {
  host: Host;
  catalog: Catalog;
  /** Where a relative source starts. */
  directory: string;
}

/** Fills in a ledger's stand-ins, its decisions if it has no preset, and the policies and tests that concern it. */
export async function completeDraft(start: Draft, pins: [Pin, ...Pin[]], around: Surroundings): Promise<Draft> {
  const { host, catalog, directory } = around;
  let { draft, installation } = await installWithStandIns(host, start, pins[0]);
  for (const pin of pins.slice(1)) ({ draft, installation } = await installWithStandIns(host, draft, pin));

  const given = draft.source === undefined ? undefined : absoluteLocation(draft.source, directory);
  const about = (keys: readonly string[]): Pick<Draft, 'policies' | 'tests'> =>
    patternsFor(mentioning(catalog.policies, keys), catalog);
  if (draft.preset) return { ...draft, ...about(await presetKeys(host, draft, pins, given ?? draft.preset.source)) };

  const keys = mentionedKeys(catalog.policies);
  if (keys.length === 0) {
    const message = `${draft.chart} has no preset, and no policy mentions an annotation or label key to search its source for. Write a policy first, or write the configuration by hand.`;
    throw new CannotRun('entry-not-found', message);
  }
  const { source, proposals } = await propose(host, installation, keys, given);
  const used = proposals.flatMap((proposal) => (proposal.chosen ? proposal.keys : []));
  return { ...draft, source: draft.source ?? source, proposals, ...about(used) };
}

/** The annotation and label keys that a preset's decisions read. */
async function presetKeys(host: Host, draft: Draft, pins: [Pin, ...Pin[]], source: string): Promise<string[]> {
  const releases = await deriveReleases(host, { watch: watchOf(draft, source), pins });
  return releases
    .flatMap(({ decisions }) => [...decisions.values()].flatMap(({ symbols }) => symbols))
    .filter(({ kind }) => kind === 'annotation' || kind === 'label')
    .flatMap((symbol) => defaultEvidence(symbol) ?? []);
}
