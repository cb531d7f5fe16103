import { NULL, type Data, type Mapping } from '../../data/data.js';
import { merge } from '../../data/merge.js';
import { Budget, evaluate } from './evaluate.js';
import type { Body } from './syntax.js';

/** A file's attributes by themselves, each block under its type and labels. References are unknown. */
export function literalsOf({ attributes, blocks }: Body, budget = new Budget()): Mapping {
  const scope = { names: new Map<string, Data>(), resolve: () => undefined, functions: {}, budget };
  const own: Mapping = new Map(Array.from(attributes, ([name, value]) => [name, evaluate(value, scope) ?? NULL]));
  return blocks
    .map((block) =>
      [block.type, ...block.labels].reduceRight<Mapping>(
        (inner, key) => new Map([[key, inner]]),
        literalsOf(block, budget),
      ),
    )
    .reduce(merge, own);
}
