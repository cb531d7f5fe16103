// Shares many objects out among Kyverno processes.
import { availableParallelism } from 'node:os';
import { CannotRun } from '../core/cannot-run.js';
import { mapToTheEnd } from '../core/side-by-side.js';
import type { Host } from '../host/host.js';
import { applyBatch, type Admission, type Manifest, type Setup } from './apply.js';
import { MAX_PROCESSES } from './engine.js';
import { hasRules, type Policy } from './policy.js';

/** A process takes about as long to start as `worth` objects take to run. `most` keeps it well inside its time limit. */
const BATCHES = {
  rules: { worth: 600, most: 1000 },
  validating: { worth: 150, most: 600 },
  mutating: { worth: 50, most: 300 },
};
/** Kyverno stops reading its input, without a word, at a longer line. */
const MOST_OBJECT_BYTES = 2 ** 16 - 2;

/** Answers in the order of `objects`, whose names must differ. */
export type Apply = (objects: readonly Manifest[]) => Promise<Admission[]>;

export function applyPolicy(host: Host, setup: Setup, objects: readonly Manifest[]): Promise<Admission[]> {
  return inBatches(setup.policy, objects, (batch) => applyBatch(host, setup, batch, () => Promise.resolve(batch)));
}

/** Kyverno takes about as long to start as objects take to choose, so one is started before `work` has any. */
export async function withKyvernoStarted<T>(host: Host, setup: Setup, work: (apply: Apply) => Promise<T>): Promise<T> {
  // It reads the namespaces' labels first, and only the objects tell which namespaces there are.
  if (Object.keys(setup.namespaceLabels).length > 0) return work((objects) => applyPolicy(host, setup, objects));
  const [started, given] = [pending<undefined>(), pending<readonly Manifest[]>()];
  const early = applyBatch(host, setup, [], () => {
    started.resolve(undefined);
    return given.promise;
  });
  const ended = Promise.allSettled([early]);
  let isWaiting = true;
  const applyOne: Apply = (batch) => {
    if (!isWaiting) return applyBatch(host, setup, batch, () => Promise.resolve(batch));
    isWaiting = false;
    given.resolve(batch);
    return early;
  };
  try {
    await Promise.race([started.promise, ended]);
    return await work((objects) => inBatches(setup.policy, objects, applyOne));
  } finally {
    given.resolve([]);
    await ended;
  }
}

function pending<T>(): { promise: Promise<T>; resolve: (value: T) => void } {
  let resolve: (value: T) => void = () => undefined;
  const promise = new Promise<T>((settle) => (resolve = settle));
  return { promise, resolve };
}

async function inBatches(policy: Policy, objects: readonly Manifest[], applyOne: Apply): Promise<Admission[]> {
  if (objects.some((object) => Buffer.byteLength(JSON.stringify(object)) > MOST_OBJECT_BYTES)) {
    const message = `An object for ${policy.name} has over 64 KiB. Make the mirror's \`base\` smaller.`;
    throw new CannotRun('limit-exceeded', message);
  }
  const { worth, most } =
    BATCHES[hasRules(policy) ? 'rules' : policy.kind.includes('Mutating') ? 'mutating' : 'validating'];
  const concurrency = Math.min(availableParallelism(), MAX_PROCESSES);
  const count = Math.max(Math.min(concurrency, Math.ceil(objects.length / worth)), Math.ceil(objects.length / most));
  // Dealt out in turn, because neighbours tend to cost alike.
  const batches = Array.from({ length: count }, (_, batch) => objects.filter((_, index) => index % count === batch));
  const answers = await mapToTheEnd(batches, applyOne, concurrency);
  return objects.flatMap((_, index) => answers[index % count]?.[Math.floor(index / count)] ?? []);
}
