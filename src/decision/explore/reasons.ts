// An answer in a person's terms: the inputs that decided it.
import { isRecord, unique, uniqueBy } from '../../core/values.js';
import { UNKNOWN_OUTCOME, type Answer } from '../answer.js';
import { CAUSES } from '../causes.js';
import type { Unknown } from '../data.js';
import type { Read } from '../run.js';
import { conditionsOf, type Condition } from './conditions.js';
import { idOf } from './places.js';

export interface Reasons {
  /** What was read, in the order of reading. `null` is absent. */
  inputs: { id: string; value: unknown }[];
  /** Where open inputs pick among the outcomes, each way to one. */
  cases?: { outcome: string; when: Condition[] }[];
  /** Why "unknown" is among the outcomes. */
  unknown?: string[];
}

export function reasonsFor(kind: string, { outcomes, paths, unknowns }: Answer): Reasons {
  const inputs = new Map<string, Reasons['inputs'][number]>();
  for (const { reads } of paths) {
    for (const read of reads) {
      const input = inputOf(kind, read);
      if (!inputs.has(input.id)) inputs.set(input.id, input);
    }
  }
  const open =
    outcomes.length > 1
      ? paths.filter(({ assumptions, outcome }) => assumptions.length > 0 && outcome !== UNKNOWN_OUTCOME)
      : [];
  const cases = open.map(({ outcome, assumptions }) => ({ outcome, when: conditionsOf(assumptions) }));
  return {
    inputs: [...inputs.values()],
    ...(cases.length > 0 && { cases: uniqueBy(cases, (each) => JSON.stringify(each)) }),
    ...(unknowns.length > 0 && { unknown: unique(unknowns.map(unknownText)) }),
  };
}

/** Of a list or a map, only the size: what was read inside it has its own entry, and the rest may be a secret. */
function inputOf(kind: string, read: Read): Reasons['inputs'][number] {
  const [id, { of, found = null }] = [idOf(kind, read), read];
  if (of !== 'value' || Array.isArray(found)) return { id: `len(${id})`, value: Object.keys(found ?? {}).length };
  return { id, value: isRecord(found) && read.id === undefined ? {} : found };
}

export function unknownText({ cause, subject, at }: Unknown): string {
  const what =
    cause === 'input'
      ? 'an input that is not given'
      : cause === 'type' && subject?.includes(':')
        ? 'a value of another type than the controller expects'
        : CAUSES[cause];
  // An open input is given whole, so which item of it was read does not matter.
  const name = cause === 'input' ? subject?.replace(/^key of |\[.*/gs, '') : subject;
  return `${what}${name === undefined ? '' : `: ${name}`}${at ? ` (${at.file}:${at.line})` : ''}`;
}
