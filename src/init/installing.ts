// Renders a draft's pins, and adds to the draft what they need for that.
import { basename } from 'node:path';
import { containersIn, findController, nameOf, programName } from '../chart/controller.js';
import { CannotRun } from '../core/cannot-run.js';
import { unique } from '../core/values.js';
import { deploy, type Deployment } from '../gate/facts/deployments.js';
import { install, type Installation } from '../gate/facts/installations.js';
import type { Host } from '../host/host.js';
import type { Pin } from '../pins/pin.js';
import { watchOf, type Draft } from './draft.js';

export interface Installed {
  /** With its stand-ins and its container. */
  draft: Draft;
  installations: [Installation, ...Installation[]];
  /** That of the first pin. */
  deployment: Deployment;
}

export async function installDraft(host: Host, start: Draft, pins: [Pin, ...Pin[]]): Promise<Installed> {
  const [pin, next, ...rest] = pins;
  const deployment = await deploy(host, pin, { ...watchOf(start), decisions: [] });
  const fromSource = start.containers ? undefined : builtFrom(start.source, deployment);
  if (fromSource) return installDraft(host, { ...start, containers: fromSource }, pins);
  const values = deployment.refusal ? start.values : deployment.standIns;
  const draft = {
    ...start,
    values,
    containers: start.containers ?? (start.preset?.container ? undefined : rivalsIn(deployment)),
  };
  const installation = await install(host, watchOf(draft), pin);
  if (!next) return { draft, installations: [installation], deployment };
  const later = await installDraft(host, draft, [next, ...rest]);
  return { draft: later.draft, installations: [installation, ...later.installations], deployment };
}

/** All the containers, where the gate would refuse to pick one. The first is the one that a review takes. */
function rivalsIn({ manifests = [], chart, containers }: Deployment): string[] | undefined {
  try {
    findController(manifests, { chart: chart.name });
    return undefined;
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error;
    return unique([...containers, ...containersIn(manifests, chart.name)].map(nameOf));
  }
}

/** A chart may run programs of several repositories. All the containers, if another than the likeliest is named as the source. */
function builtFrom(
  source: string | undefined,
  { manifests = [], chart, containers }: Deployment,
): string[] | undefined {
  const name = basename(source ?? '', '.git').toLowerCase();
  const all = containersIn(manifests, chart.name);
  const named = all.filter(({ image }) => programName(image) === name).map(nameOf);
  const isTaken = containers.slice(0, 1).some((each) => named.includes(nameOf(each)));
  return named.length === 0 || isTaken ? undefined : unique([...named, ...all.map(nameOf)]);
}
