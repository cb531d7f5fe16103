import { COLLECTION_STYLE, dump, type Node } from 'js-yaml';

const MAX_FLOW_WIDTH = 100;

/** YAML for people: short lists on one line, and no folding, so that a change is a small diff. */
export function emitYaml(value: unknown): string {
  return dump(value, {
    lineWidth: -1,
    noRefs: true,
    skipInvalid: true,
    transform: (documents) =>
      documents.forEach(({ contents }) => contents && childrenOf(contents).forEach(compact(contents))),
  });
}

function childrenOf(node: Node): Node[] {
  if (node.kind === 'mapping') return node.items.map(({ value }) => value);
  return node.kind === 'sequence' ? node.items : [];
}

function compact(parent: Node): (node: Node) => void {
  return (node) => {
    if (node.kind !== 'mapping' && node.kind !== 'sequence') return;
    const children = childrenOf(node);
    const width = children.reduce(
      (sum, child) => sum + (child.kind === 'scalar' ? child.value.length + 2 : Infinity),
      0,
    );
    const listLike = node.kind === 'sequence' || parent.kind === 'sequence';
    if (listLike && width <= MAX_FLOW_WIDTH) node.style = COLLECTION_STYLE.FLOW;
    else children.forEach(compact(node));
  };
}
