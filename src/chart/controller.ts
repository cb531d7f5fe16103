import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { CannotRun } from '../core/cannot-run.js';
import { listAt, stringAt, valueAt } from '../core/values.js';
import { listed } from '../core/words.js';
import type { Manifest } from './types.js';

/** The container that runs the controller, and what is needed to read its settings. */
export interface Controller {
  workload: string;
  container: string;
  image: string;
  tag: string | undefined;
  digest: string | undefined;
  namespace: string | undefined;
  spec: unknown;
  /** The pod's template. */
  pod: unknown;
  manifests: readonly Manifest[];
}

interface ControllerHints {
  /** The chart's name. */
  chart: string;
  /** `container` or `workload/container`, from the configuration. */
  container?: string;
}

const WORKLOADS = new Set<unknown>(['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet', 'Rollout']);
const CONTROLLER_WORD = /\b(controller|manager|operator)\b/;
const HELPER_WORD = /\b(proxy|sidecar|exporter|reloader|reload|webhook|cainjector|agent|metrics|backend|ui|redis)\b/;

/** Undefined where the chart runs nothing. Where it is not clear which container is meant, it does not guess. */
export function findController(manifests: readonly Manifest[], hints: ControllerHints): Controller | undefined {
  const all = containersIn(manifests, hints.chart);
  const { chart, container: wanted } = hints;
  const named = all.filter((each) => wanted === undefined || wanted === each.container || wanted === nameOf(each));
  if (wanted !== undefined && named.length === 0) {
    const others = all.length > 0 ? `Set \`container\` to one of ${listed(all.map(nameOf))}.` : 'Remove `container`.';
    throw new CannotRun('invalid-config', `The chart ${chart} renders no container ${wanted}. ${others}`);
  }
  const top = Math.max(...named.map((each) => likelihood(each, chart)));
  const [first, ...rivals] = named.filter((each) => likelihood(each, chart) === top);
  if (!first || rivals.every(({ spec }) => isDeepStrictEqual(spec, first.spec))) return first;
  const choices = listed([first, ...rivals].map(nameOf));
  const message = `The controller of ${chart} could be any of ${choices}. Set \`container\` to the one that decides.`;
  throw new CannotRun('invalid-config', message);
}

/** Every container that keeps running, or else those that run on a schedule. The likeliest controller is first. */
export function containersIn(manifests: readonly Manifest[], chart: string): Controller[] {
  const installed = manifests.filter((each) => valueAt(each, 'metadata', 'annotations', 'helm.sh/hook') === undefined);
  const lasting = installed.filter(({ kind }) => WORKLOADS.has(kind));
  return (lasting.length > 0 ? lasting : installed.filter(({ kind }) => kind === 'CronJob'))
    .flatMap((workload) => containersOf(workload, manifests))
    .sort((a, b) => likelihood(b, chart) - likelihood(a, chart));
}

function containersOf(workload: Manifest, manifests: readonly Manifest[]): Controller[] {
  const pod = valueAt(workload, 'spec', 'template') ?? valueAt(workload, 'spec', 'jobTemplate', 'spec', 'template');
  return listAt(pod, 'spec', 'containers').map((spec) => {
    const image = stringAt(spec, 'image') ?? '';
    const [name = '', digest] = image.split('@');
    return {
      workload: stringAt(workload, 'metadata', 'name') ?? '',
      container: stringAt(spec, 'name') ?? '',
      image,
      tag: /:([^/:]+)$/.exec(name)?.[1],
      digest,
      namespace: stringAt(workload, 'metadata', 'namespace'),
      spec,
      pod,
      manifests,
    };
  });
}

/** By names alone: a tag would let an override of the image change which container is chosen. */
function likelihood({ workload, container, image, pod }: Controller, chart: string): number {
  const imageName = programName(image);
  // In cert-manager-webhook, "manager" says nothing.
  const own = `${container} ${imageName}`.replaceAll(chart, '');
  const around = workload.includes(chart) ? workload.slice(workload.lastIndexOf(chart) + chart.length) : workload;
  const signs: [holds: boolean, weight: number][] = [
    [container === chart || imageName === chart, 2],
    [CONTROLLER_WORD.test(own), 2],
    [HELPER_WORD.test(own) || HELPER_WORD.test(around), -4],
    [stringAt(pod, 'metadata', 'annotations', 'kubectl.kubernetes.io/default-container') === container, 1],
    [container.includes(chart) || imageName.includes(chart), 1],
    [CONTROLLER_WORD.test(around), 1],
  ];
  return signs.reduce((sum, [holds, weight]) => sum + (holds ? weight : 0), 0);
}

export function nameOf({ workload, container }: Controller): string {
  return `${workload}/${container}`;
}

/** The last step of an image or of a command's path, without a tag or a digest. */
export function programName(imageOrPath: string): string {
  return posix.basename(imageOrPath).replace(/[:@].*/s, '');
}
