import { containersIn, type Controller } from '../chart/controller.js';
import { CannotRun } from '../core/cannot-run.js';
import { listed } from '../core/words.js';
import type { Deployment } from '../gate/facts/deployments.js';
import type { Installation } from '../gate/facts/installations.js';
import { renderedSettings } from '../gate/facts/settings.js';
import { locate, versionOf, type Located } from '../gate/facts/upstream.js';
import type { Host } from '../host/host.js';
import type { Pin } from '../pins/pin.js';
import { mentionedKeys } from '../policy/evidence.js';
import { absoluteLocation } from '../source/location.js';
import { presenceIn } from '../surface/presence.js';
import type { Surface } from '../surface/types.js';
import { watchOf, type Draft } from './draft.js';
import { concernOf } from './interests.js';
import { patternsFor, type Catalog } from './policies.js';
import type { Installed } from './installing.js';

export interface Surroundings {
  host: Host;
  catalog: Catalog;
  /** Where a relative source starts. */
  directory: string;
}

/** Fills in a ledger's source and tag, its decisions if it has no preset, and the policies that concern it. */
export async function completeDraft(
  { draft, installations, deployment }: Installed,
  around: Surroundings,
): Promise<Draft> {
  const { host, catalog } = around;
  const [installation] = installations;
  const { pin } = installation;
  const located = await sourceOf(draft, deployment, around);
  if (!draft.isForKeys) (await import('../derive/analyser.js')).shareAnalyser(located.fetcher, located.files);
  const { surface } = await versionOf(host, located, []);
  const concern = concernOf(catalog.policies, surface, located.files);
  draft = { ...draft, tag: draft.tag ?? tagTemplate(located, installation), ...patternsFor(concern.policies, catalog) };
  // A preset that names no function watches keys, so it needs a policy that has some.
  if (draft.preset && (concern.policies.length > 0 || Object.keys(draft.preset.decisions).length > 0)) return draft;
  if (concern.policies.length === 0) throw unconcerned(located, surface, mentionedKeys(catalog.policies), pin);

  const watch = watchOf(draft);
  if (!draft.isForKeys) {
    const { propose } = await import('./proposals.js');
    const proposed = await propose(host, located.files, concern, {
      containers: containersOf(installations, draft.chart),
      settingsFor: (symbols) => (installation.controller ? renderedSettings(watch, installation, symbols) : {}),
    });
    draft = { ...draft, ...proposed };
  }
  if (draft.proposals.length > 0 || Object.keys(concern.readers).length > 0)
    return { ...draft, source: draft.source ?? located.source };
  const message = `The policies use no key of ${located.chart}, and no small function was found that reads their fields. Name one under \`decisions\`.`;
  throw new CannotRun('entry-not-found', message, pin);
}

/** Which program a function belongs to is not known, so all count. None, if an environment's are not known. */
function containersOf(installations: readonly Installation[], chart: string): Controller[] {
  const all = installations.map(({ controller }) => (controller ? containersIn(controller.manifests, chart) : []));
  return all.every(({ length }) => length > 0) ? all.flat() : [];
}

async function sourceOf(draft: Draft, deployment: Deployment, { host, directory }: Surroundings): Promise<Located> {
  const { pin } = deployment;
  const source = draft.source === undefined ? draft.preset?.source : absoluteLocation(draft.source, directory);
  const hints = { ...watchOf(draft), source, decisions: [] };
  const found = await locate(host, [deployment], hints);
  if (!('why' in found) && found[0]) return found[0];
  const remedy = 'Give its repository as `source`, and the form of its tags as `tag`, such as "release-{appVersion}".';
  throw new CannotRun(
    'ref-not-found',
    `The source of ${pin.chart} was not found: ${'why' in found ? found.why : ''}. ${remedy}`,
    pin,
  );
}

/** `controller-{appVersion}`, where the tag is not the version itself. */
function tagTemplate({ ref }: Located, { refs }: Installation): string | undefined {
  const version = refs.includes(ref) ? undefined : refs.find((each) => ref.endsWith(each));
  return version && `${ref.slice(0, -version.length)}{appVersion}`;
}

function unconcerned({ chart, ref }: Located, surface: Surface, keys: readonly string[], pin: Pin): CannotRun {
  const doubts = keys.flatMap((key) => {
    const presence = presenceIn(surface, 'key', key);
    return presence.status === 'unknown' ? [presence.why] : [];
  });
  const some = listed(keys, 4);
  const finding =
    keys.length === 0
      ? `No policy uses a key, or matches a kind that ${chart} ${ref} defines.`
      : doubts.length > 0
        ? `No read of ${some} was found in ${chart} ${ref}, though there may be one: ${doubts[0] ?? ''}.`
        : `${chart} ${ref} does not read ${some}. \`pinledger audit\` tells whether an earlier release did.`;
  return new CannotRun('entry-not-found', finding, pin);
}
