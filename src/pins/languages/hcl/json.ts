import { mappingAt, Scalar, type Data } from '../../data/data.js';
import type { Block, Body, Expression, HclParser } from './syntax.js';

/** How many labels each block that matters has. */
const LABELS = { resource: 2, module: 1, variable: 1, locals: 0 };

/** Terraform's JSON syntax, in which every string is a template. */
export function jsonBody(document: Data | undefined, file: string, parser: HclParser): Body {
  function expression(data: Data): Expression {
    if (data instanceof Scalar) return parser.parseTemplate(data);
    if (Array.isArray(data)) return { kind: 'tuple', items: data.map(expression) };
    return {
      kind: 'object',
      entries: Array.from(data, ([key, value]) => [expression(new Scalar(key)), expression(value)]),
    };
  }

  function blocks(type: string, data: Data | undefined, labels: string[], more: number): Block[] {
    if (Array.isArray(data)) return data.flatMap((item) => blocks(type, item, labels, more));
    const entries = [...mappingAt(data)];
    if (more > 0) return entries.flatMap(([label, inner]) => blocks(type, inner, [...labels, label], more - 1));
    const attributes = new Map(entries.map(([name, value]) => [name, expression(value)]));
    return [{ type, labels, place: { file }, attributes, blocks: [] }];
  }

  const found = Object.entries(LABELS).flatMap(([type, labels]) =>
    blocks(type, mappingAt(document).get(type), [], labels),
  );
  return { attributes: new Map(), blocks: found };
}
