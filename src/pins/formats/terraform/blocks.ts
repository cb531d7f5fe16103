import { unique } from '../../../core/values.js';
import { mapping, NULL, type Data, type Mapping } from '../../data/data.js';
import { isUnknown } from '../../data/unknown.js';
import { entriesOf, evaluate, withNames, type Scope } from '../../languages/hcl/evaluate.js';
import type { Body } from '../../languages/hcl/syntax.js';

/** A body's arguments, and a list for each type of block in it. */
export function contentsOf(body: Body, scope: Scope): Mapping {
  const types = unique(body.blocks.map(({ type, labels }) => (type === 'dynamic' ? (labels[0] ?? '') : type)));
  return new Map([
    ...Array.from(body.attributes, ([name, value]) => [name, evaluate(value, scope) ?? NULL] as const),
    ...types.map((type) => [type, nestedBlocks(body, type, scope)] as const),
  ]);
}

/** `set { … }` and `dynamic "set" { … }`. */
export function nestedBlocks({ blocks }: Body, type: string, scope: Scope): Data[] {
  return blocks.flatMap((block) => {
    if (block.type === type) return [contentsOf(block, scope)];
    const [content] = block.blocks;
    if (block.type !== 'dynamic' || block.labels[0] !== type || !content) return [];
    const collection = evaluate(block.attributes.get('for_each'), scope);
    if (collection && isUnknown(collection)) return [collection];
    const iterator = block.attributes.get('iterator');
    const name = iterator?.kind === 'variable' ? iterator.name : type;
    return entriesOf(collection).map(([key, value]) =>
      contentsOf(content, withNames(scope, [[name, mapping({ key, value })]])),
    );
  });
}
