import type { Evaluator } from './evaluator.js';
import type { Cell, Frame, Position } from './frames.js';
import type { Element, TermOf } from './ir.js';
import { fieldsOf, selectMember, type Selection } from './members.js';
import { pointee, UNKNOWN, type Type } from './types.js';
import { isOpaque, once, type Value } from './values.js';

/** Makes structs, slices and maps, and reads their fields. */
export class Objects {
  constructor(private readonly evaluator: Evaluator) {}

  zero(type: Type, isWiring: boolean): Value {
    const { graph, types } = this.evaluator;
    const shape = types.underlying(type);
    if (shape.kind === 'struct') return this.struct(type, new Map(), isWiring);
    if (shape.kind !== 'basic' || shape.name === 'error') return graph.nil;
    return graph.constant(shape.name === 'string' ? '' : shape.name === 'bool' ? false : 0);
  }

  composite(term: TermOf<'composite'>, frame: Frame): Value {
    const { collections, types } = this.evaluator;
    const value =
      (element: Element): (() => Value) =>
      () =>
        this.evaluator.value(element.value, frame);
    const type = pointee(term.type());
    const shape = types.underlying(type);
    const born = { frame, point: term.point };
    const isUnread = shape.kind !== 'map' && shape.kind !== 'slice' && shape.kind !== 'struct';
    if (shape.kind === 'struct' || (isUnread && term.elements.every(({ name }) => name !== undefined))) {
      const fields = fieldsOf(types, type);
      const given = new Map(term.elements.map((each, index) => [each.name ?? fields[index]?.name ?? '', value(each)]));
      const struct = this.struct(type, given, frame.isWiring);
      // In `[]*T{{…}}` the literal stands for its address.
      return term.type().kind === 'pointer' ? this.allocate(type, () => struct, born) : struct;
    }
    if (shape.kind !== 'map' && term.elements.every(({ key }) => !key))
      return collections.list(term.elements.map(value));
    const items = term.elements.map((each) => ({
      key: () => this.evaluator.value(each.key ?? each.value, frame),
      value: value(each),
    }));
    return shape.kind === 'slice' ? collections.of(items, false) : this.map(type, collections.of(items, true), born);
  }

  map(type: Type, content: Value, born: Position | undefined): Value {
    return this.evaluator.graph.make({ kind: 'map', cell: { type: () => type, initial: () => content, born } });
  }

  allocate(type: Type, initial: () => Value, born: Position | undefined): Value {
    const cell: Cell = { type: () => type, initial: once(initial), born };
    return this.evaluator.graph.make({ kind: 'pointer', cell, path: [] });
  }

  select(term: TermOf<'select'>, frame: Frame): Value {
    const position = { frame, point: term.point };
    const { graph, domain } = this.evaluator;
    return graph.map(this.owner(term, position), (owner) => {
      const value = this.field(owner, term.name, position);
      domain.noticed(value, this.evaluator.site(term, frame), position);
      return value;
    });
  }

  /** What holds the field that `term` selects: its base, or something embedded in that. */
  owner(term: TermOf<'select'>, position: Position): Value {
    const { graph, domain, typing } = this.evaluator;
    return graph.map(this.evaluator.value(term.base, position.frame), (leaf) => {
      const base = isOpaque(leaf) ? domain.typed(leaf, typing.of(term.base)) : leaf;
      return this.embedded(base, typing.selection(term) ?? this.selection(base, term.name), position);
    });
  }

  /** Goes down through embedded fields. Behind a pointer it yields a pointer, so that a method can assign. */
  embedded(base: Value, selection: Selection | undefined, position: Position | undefined): Value {
    const { graph, types } = this.evaluator;
    return (selection?.through ?? []).reduce(
      (holder, field) =>
        graph.map(holder, (leaf) =>
          leaf.kind === 'pointer' && types.underlying(field.type()).kind === 'struct'
            ? graph.make({ kind: 'pointer', cell: leaf.cell, path: [...leaf.path, field.name] })
            : this.field(leaf, field.name, position),
        ),
      base,
    );
  }

  selection(value: Value, name: string): Selection | undefined {
    const type = this.typeOf(value);
    return type && selectMember(this.evaluator.types, type, name);
  }

  /** Without a position, it is read once the wiring has run. */
  field(holder: Value, name: string, position: Position | undefined): Value {
    const { graph, memory, origins } = this.evaluator;
    return graph.map(holder, (leaf) => {
      if (isOpaque(leaf)) return memory.read({ cell: memory.cellOf(leaf), path: [name] }, position);
      const read = (): Value =>
        leaf.kind === 'pointer'
          ? memory.read({ cell: leaf.cell, path: [...leaf.path, name] }, position)
          : this.part(leaf, name);
      const isWired =
        leaf.kind === 'pointer' ? isWiredCell(leaf.cell) : leaf.kind === 'struct' && leaf.origin === 'wiring';
      return isWired ? origins.wiredField(leaf, name, read, position?.frame.isWiring === false) : read();
    });
  }

  /** A field as a value holds it, with no regard to assignments. */
  part(holder: Value, name: string): Value {
    const { graph, domain } = this.evaluator;
    return graph.map(holder, (leaf) => {
      if (leaf.kind === 'struct') return leaf.field(name);
      if (isOpaque(leaf)) return domain.member(leaf, name);
      return leaf.kind === 'pointer' ? this.field(leaf, name, undefined) : graph.nil;
    });
  }

  /** The dynamic type, where a value carries one. */
  typeOf(value: Value): Type | undefined {
    if ('type' in value && value.kind !== 'method') return value.type;
    if (value.kind === 'map') return value.cell.type();
    return value.kind === 'pointer' ? this.typeAt(value.cell, value.path) : undefined;
  }

  typeAt(cell: Cell, path: readonly string[]): Type {
    return path.reduce((type, name) => this.fieldType(type, name), cell.type());
  }

  fieldType(owner: Type, name: string): Type {
    return (
      fieldsOf(this.evaluator.types, owner)
        .find((field) => field.name === name)
        ?.type() ?? UNKNOWN
    );
  }

  private struct(type: Type, given: ReadonlyMap<string, () => Value>, isWiring: boolean): Value {
    const fields = new Map<string, Value>();
    return this.evaluator.graph.make({
      kind: 'struct',
      type,
      origin: isWiring ? 'wiring' : 'decision',
      names: () => [...given.keys()],
      field: (name) => {
        const value = given.get(name)?.() ?? fields.get(name) ?? this.zero(this.fieldType(type, name), isWiring);
        fields.set(name, value);
        return value;
      },
    });
  }
}

function isWiredCell({ born }: Cell): boolean {
  return born?.frame.isWiring === true;
}
