// What evaluation yields: a graph in which `choice` nodes carry control dependence and all else carries data.
import type { Site } from './file.js';
import type { Cell, Frame } from './frames.js';
import type { Literal, Routine } from './ir.js';
import type { Member } from './program.js';
import type { Type } from './types.js';

export interface Item {
  key(): Value;
  value(): Value;
  /** It takes its key out of a map. */
  deletes?: boolean;
  /** It takes the place of an element of a slice. */
  replaces?: boolean;
}

export interface Entry {
  item: Item;
  /** When the collection holds the item. */
  guard: Value;
}

type SourceKind = 'flag' | 'env' | 'gate' | 'lookup' | 'unresolved';

export type Shape =
  /** It has a type only where that type has methods to be found by. */
  | { kind: 'constant'; value: Literal; type?: Type }
  | { kind: 'choice'; when: Value; then: Value; otherwise: Value }
  /** `next` is what a loop makes of it for a further round, and may lead back to it. */
  | { kind: 'operation'; name: string; args: Value[]; next?: () => Value }
  /** No value at all: a path that cannot be taken. */
  | { kind: 'never' }
  /** An error that is not nil. `reason` is what the Kubernetes API would call it. */
  | { kind: 'failure'; reason?: string; causes(): Value[]; wording(): Value }
  /** A name in another module whose value has not been needed so far. */
  | { kind: 'external'; member: Member }
  | {
      kind: 'struct';
      type: Type;
      names(): string[];
      field(name: string): Value;
      /** `wiring` is built outside the decision. A `proxy` stands for such a thing and traces fields on demand. */
      origin: 'decision' | 'wiring' | 'proxy';
    }
  | { kind: 'pointer'; cell: Cell; path: readonly string[]; isNil?: () => Value }
  | { kind: 'map'; cell: Cell }
  /** The content of a slice or map: whatever `base` holds, and then the entries. */
  | { kind: 'list'; keyed: boolean; base?: Value; entries: Entry[] }
  | { kind: 'function'; routine: Routine; lexical?: Frame; type?: Type; takesReceiver?: boolean }
  | { kind: 'method'; name: string; receiver: Value; type: Type }
  /** Data that the program is given. `via` is what it was picked or decoded from. */
  | {
      kind: 'input';
      /** `carrier` only leads to objects. `state` is a variable of the program that could not be traced further. */
      role: 'object' | 'config' | 'carrier' | 'state';
      root: string;
      /** Tells apart two of one type. */
      ordinal: number;
      path: readonly string[];
      type: Type;
      via?: Value;
      default?: string;
    }
  | {
      kind: 'source';
      source: SourceKind;
      name: string;
      site: Site;
      default?: string;
      why?: string;
      /** A lookup that is asked of a client itself, not through a function of the source. */
      isDirect?: boolean;
      args: () => Value[];
    };

export type Value = Shape & { id: number };
export type ValueOf<K extends Value['kind']> = Value & { kind: K };

/** Whether nothing is known of a value's insides. */
export function isOpaque(value: Value): value is ValueOf<'operation' | 'input' | 'source' | 'external'> {
  return ['operation', 'input', 'source', 'external'].includes(value.kind);
}

export function textOf(value: Value | undefined): string | undefined {
  return value?.kind === 'constant' && typeof value.value === 'string' ? value.value : undefined;
}

/** Everything that a value can turn out to be. */
export function leavesOf(value: Value): Value[] {
  const seen = new Set([value]);
  const leaves: Value[] = [];
  for (const each of seen) {
    if (each.kind === 'choice') seen.add(each.then).add(each.otherwise);
    else leaves.push(each);
  }
  return leaves;
}

export function once<T>(compute: () => T): () => T {
  let known: { value: T } | undefined;
  return () => (known ??= { value: compute() }).value;
}

export function isFlag(value: Value): boolean {
  return value.kind === 'source' && value.source === 'flag';
}
