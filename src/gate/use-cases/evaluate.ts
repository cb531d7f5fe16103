import { CannotRun } from '../../core/cannot-run.js';
import { groupBy, isRecord, stringAt, valueAt } from '../../core/values.js';
import { listed, quoted } from '../../core/words.js';
import { answerOf } from '../../decision/answer.js';
import { ANY_KIND, kindsOf } from '../../decision/explore/places.js';
import { reasonsFor, type Reasons } from '../../decision/explore/reasons.js';
import type { YamlDocument } from '../../yaml/document.js';
import type { Subject } from '../subject.js';

export interface Result extends Reasons {
  kind: string;
  namespace?: string;
  name: string;
  file: string;
  line: number;
  outcomes: string[];
}

export type Evaluation = Subject['about'] & {
  results: Result[];
  /** How many objects there were of each kind that the decision does not read. */
  skipped: Record<string, number>;
};

/** The controller's answer for each object of the kind that it decides about. Throws CannotRun if there is none. */
export function evaluate({ about, variants, given, open }: Subject, objects: readonly YamlDocument[]): Evaluation {
  const kindOf = ({ value }: YamlDocument): string => stringAt(value, 'kind') ?? '';
  const byKind = groupBy(objects, kindOf);
  const kinds = kindsOf(variants);
  const wanted = kinds.find((kind) => kind === ANY_KIND || byKind.has(kind));
  const isWanted = (kind: string): boolean => wanted === ANY_KIND || kind === wanted;
  if (wanted === undefined) {
    const message = `${about.entry} reads ${listed(kinds)}, and the objects are ${listed([...byKind.keys()])}. Give objects of a kind that it reads.`;
    throw new CannotRun('usage', message);
  }
  const results = objects.flatMap((document): Result[] => {
    const [kind, { value: object, file }] = [kindOf(document), document];
    if (!isWanted(kind) || !isRecord(object)) return [];
    requireTexts(document);
    const answer = answerOf(variants, { object, given, open });
    const name = document.textOf(['metadata', 'name']) ?? stringAt(object, 'metadata', 'generateName') ?? '';
    const namespace = stringAt(object, 'metadata', 'namespace');
    return [
      {
        kind,
        namespace,
        name,
        file,
        line: document.lineOf([]),
        outcomes: answer.outcomes,
        ...reasonsFor(kind, answer),
      },
    ];
  });
  const skipped = [...byKind].filter(([kind]) => !isWanted(kind)).map(([kind, { length }]) => [kind, length] as const);
  return { ...about, results, skipped: Object.fromEntries(skipped) };
}

/** The API server refuses `true` where it wants `"true"`, so no controller has an answer for it. */
function requireTexts(document: YamlDocument): void {
  for (const field of ['annotations', 'labels']) {
    const map = valueAt(document.value, 'metadata', field) ?? {};
    const refusal = (message: string, ...key: string[]): CannotRun =>
      new CannotRun('invalid-file', message, {
        file: document.file,
        line: document.lineOf(['metadata', field, ...key]),
      });
    if (!isRecord(map)) throw refusal(`The ${field} are not a mapping. Write them as key: "value".`);
    const key = Object.keys(map).find((each) => typeof map[each] !== 'string');
    if (key !== undefined)
      throw refusal(
        `In the ${field}, the value of ${quoted(key)} is not a string, which Kubernetes requires. Put it in quotes.`,
        key,
      );
  }
}
