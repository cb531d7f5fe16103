import { unlessCannotRun } from '../../core/cannot-run.js';
import { groupBy } from '../../core/values.js';
import type { Pin } from '../../pins/pin.js';
import { pinText } from './pinned.js';

export interface MovedPin {
  before: Pin;
  after: Pin;
}

const IMAGE_TAG = /(?:^|\.)image\.?tag$/i;

/** From the surest sign that two pins are one installation to the weakest. */
const IDENTITIES: readonly ((pin: Pin) => unknown[])[] = [
  ({ file, environment }) => [file, environment],
  ({ environment }) => [environment],
  (pin) => [pin.file, pinText(pin)],
  ({ file }) => [file],
  (pin) => [pinText(pin)],
  () => [],
];

/** The installations whose chart version or image tag moved, grouped by chart and versions. A new one is no bump. */
export async function movedPins(before: readonly Pin[], after: readonly Pin[]): Promise<[MovedPin, ...MovedPin[]][]> {
  const moved: MovedPin[] = [];
  for (const pair of paired(before, after)) {
    const [was, is] = await Promise.all([pair.before, pair.after].map(stateOf));
    if (was !== is) moved.push(pair);
  }
  return [
    ...groupBy(moved, (each) => JSON.stringify([each.after.chart, pinText(each.before), pinText(each.after)])).values(),
  ];
}

function paired(before: readonly Pin[], after: readonly Pin[]): MovedPin[] {
  const pairs = new Map<Pin, Pin>();
  const left = new Set(before);
  for (const identity of IDENTITIES) {
    const keyOf = (pin: Pin): string => JSON.stringify([pin.chart, ...identity(pin)]);
    const candidates = groupBy(left, keyOf);
    for (const pin of after) {
      const match = pairs.has(pin) ? undefined : candidates.get(keyOf(pin))?.shift();
      if (match && left.delete(match)) pairs.set(pin, match);
    }
  }
  return after.flatMap((pin) => {
    const match = pairs.get(pin);
    return match ? [{ before: match, after: pin }] : [];
  });
}

async function stateOf(pin: Pin): Promise<string> {
  const written = (pin.written && (await unlessCannotRun(pin.written()))) ?? [];
  const tags = written.filter(({ path }) => IMAGE_TAG.test(path.join('.'))).map(({ text }) => text.replace(/@.*/s, ''));
  return JSON.stringify([pinText(pin), ...tags.filter(Boolean).sort()]);
}
