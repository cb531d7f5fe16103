import { COLLECTION_STYLE, EVENT_ID, getScalarValue, type ScalarEvent } from 'js-yaml';
import type { Parsed } from './events.js';

export type Path = readonly (string | number)[];

interface Located {
  /** Offset in the text; -1 for a value that is left out. */
  start: number;
  /** How many nodes it stands for once aliases are expanded. */
  size: number;
}

export interface ScalarNode extends Located {
  kind: 'scalar';
  end: number;
  event: ScalarEvent;
  /** As written, such as `!!str`. */
  tag: string | undefined;
  text(): string;
}

export interface AliasNode extends Located {
  kind: 'alias';
  end: number;
  target: YamlNode | undefined;
}

export interface CollectionNode extends Located {
  kind: 'mapping' | 'sequence';
  flow: boolean;
  /** In a mapping, keys and values take turns. */
  children: YamlNode[];
}

export type YamlNode = ScalarNode | AliasNode | CollectionNode;

/** The root node of each document. js-yaml's own syntax tree has no offsets. */
export function buildNodes({ events, source, inText }: Parsed): YamlNode[] {
  const roots: YamlNode[] = [];
  const open: CollectionNode[] = [];
  const anchors = new Map<string, YamlNode>();

  for (const event of events) {
    if (event.type === EVENT_ID.DOCUMENT) continue;
    if (event.type === EVENT_ID.POP) {
      const closed = open.pop();
      if (closed) closed.size = closed.children.reduce((sum, child) => sum + child.size, 1);
      continue;
    }
    const siblings = open.at(-1)?.children ?? roots;
    const anchor = event.anchorStart >= 0 ? source.slice(event.anchorStart, event.anchorEnd) : undefined;
    if (event.type === EVENT_ID.ALIAS) {
      const target = anchors.get(anchor ?? '');
      siblings.push({
        kind: 'alias',
        start: inText(event.anchorStart - 1),
        end: inText(event.anchorEnd),
        target,
        size: target?.size ?? 1,
      });
      continue;
    }
    let node: YamlNode;
    if (event.type === EVENT_ID.SCALAR) {
      node = {
        kind: 'scalar',
        start: inText(event.valueStart),
        end: inText(event.valueEnd),
        size: 1,
        event,
        tag: event.tagStart < 0 ? undefined : source.slice(event.tagStart, event.tagEnd),
        text: () => getScalarValue(source, event),
      };
    } else {
      const kind = event.type === EVENT_ID.MAPPING ? 'mapping' : 'sequence';
      // Its size stays infinite until it is closed, which is right for an alias to it from within.
      node = {
        kind,
        start: inText(event.start),
        size: Infinity,
        flow: event.style === COLLECTION_STYLE.FLOW,
        children: [],
      };
      open.push(node);
    }
    siblings.push(node);
    if (anchor !== undefined) anchors.set(anchor, node);
  }
  return roots;
}

export interface Entry {
  key: YamlNode;
  value: YamlNode;
}

export function entriesOf({ children }: CollectionNode): Entry[] {
  return children.flatMap((key, index) => {
    const value = children[index + 1];
    return index % 2 === 0 && value ? [{ key, value }] : [];
  });
}

export function keyText(key: YamlNode | undefined): string | undefined {
  if (key?.kind === 'alias') return keyText(key.target);
  return key?.kind === 'scalar' ? key.text() : undefined;
}

/** One step down, through aliases and merge keys. */
export function childOf(node: YamlNode, step: string | number): { key?: YamlNode; value: YamlNode } | undefined {
  if (node.kind === 'alias') return node.target && childOf(node.target, step);
  if (node.kind === 'scalar') return undefined;
  if (node.kind === 'sequence') {
    const value = node.children[Number(step)];
    return value && { value };
  }
  const entries = entriesOf(node);
  const own = entries.findLast(({ key }) => keyText(key) === String(step));
  if (own) return own;
  return entries
    .filter(({ key }) => keyText(key) === '<<')
    .flatMap(({ value }) => (value.kind === 'sequence' ? value.children : [value]))
    .map((merged) => childOf(merged, step))
    .find((child) => child !== undefined);
}
