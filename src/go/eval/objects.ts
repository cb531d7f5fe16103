import { once } from '../../core/memo.js';
import type { Element, ExprOf } from '../ir/ir.js';
import { fieldsOf, selectMember, type Selection } from '../types/members.js';
import { pointee, UNKNOWN, type Type } from '../types/types.js';
import type { Machine } from './machine.js';
import { isOpaque, type Cell, type Frame, type Position, type Value } from './values.js';

/** Makes structs, slices and maps, and reads their fields. */
export class Objects {
  constructor(private readonly machine: Machine) {}

  zero(type: Type, isWiring: boolean): Value {
    const { graph, types } = this.machine;
    const shape = types.underlying(type);
    if (shape.kind === 'struct') return this.struct(type, new Map(), isWiring);
    if (shape.kind !== 'basic' || shape.name === 'error') return graph.nil;
    return graph.constant(shape.name === 'string' ? '' : shape.name === 'bool' ? false : 0);
  }

  composite(expr: ExprOf<'composite'>, frame: Frame): Value {
    const { collections, types } = this.machine;
    const value =
      (element: Element): (() => Value) =>
      () =>
        this.machine.value(element.value, frame);
    const type = pointee(expr.type());
    const shape = types.underlying(type);
    const born = { frame, point: expr.point };
    const isUnread = shape.kind !== 'map' && shape.kind !== 'slice' && shape.kind !== 'struct';
    if (shape.kind === 'struct' || (isUnread && expr.elements.every(({ name }) => name !== undefined))) {
      const fields = fieldsOf(types, type);
      const given = new Map(expr.elements.map((each, index) => [each.name ?? fields[index]?.name ?? '', value(each)]));
      const struct = this.struct(type, given, frame.isWiring);
      // In `[]*T{{…}}` the literal stands for its address.
      return expr.type().kind === 'pointer' ? this.allocate(type, () => struct, born) : struct;
    }
    if (shape.kind !== 'map' && expr.elements.every(({ key }) => !key))
      return collections.list(expr.elements.map(value));
    const items = expr.elements.map((each) => ({
      key: () => this.machine.value(each.key ?? each.value, frame),
      value: value(each),
    }));
    return shape.kind === 'slice' ? collections.of(items, false) : this.map(type, collections.of(items, true), born);
  }

  map(type: Type, content: Value, born: Position | undefined): Value {
    return this.machine.graph.make({ kind: 'map', cell: { type: () => type, initial: () => content, born } });
  }

  allocate(type: Type, initial: () => Value, born: Position | undefined): Value {
    const cell: Cell = { type: () => type, initial: once(initial), born };
    return this.machine.graph.make({ kind: 'pointer', cell, path: [] });
  }

  select(expr: ExprOf<'select'>, frame: Frame): Value {
    const position = { frame, point: expr.point };
    const { graph, domain } = this.machine;
    return graph.map(this.owner(expr, position), (owner) => {
      const value = this.field(owner, expr.name, position);
      domain.noticed(value, this.machine.site(expr, frame), position);
      return value;
    });
  }

  /** What holds the field that `expr` selects: its base, or something embedded in that. */
  owner(expr: ExprOf<'select'>, position: Position): Value {
    const { graph, domain, typing } = this.machine;
    return graph.map(this.machine.value(expr.base, position.frame), (leaf) => {
      const base = isOpaque(leaf) ? domain.typed(leaf, typing.of(expr.base)) : leaf;
      return this.embedded(base, typing.selection(expr) ?? this.selection(base, expr.name), position);
    });
  }

  /** Goes down through embedded fields. Behind a pointer it yields a pointer, so that a method can assign. */
  embedded(base: Value, selection: Selection | undefined, position: Position | undefined): Value {
    const { graph, types } = this.machine;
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
    return type && selectMember(this.machine.types, type, name);
  }

  field(holder: Value, name: string, position: Position | undefined): Value {
    const { graph, memory, origins } = this.machine;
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

  part(holder: Value, name: string): Value {
    const { graph, domain } = this.machine;
    return graph.map(holder, (leaf) => {
      if (leaf.kind === 'struct') return leaf.field(name);
      if (isOpaque(leaf)) return domain.member(leaf, name);
      return leaf.kind === 'pointer' ? this.field(leaf, name, undefined) : graph.nil;
    });
  }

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
      fieldsOf(this.machine.types, owner)
        .find((field) => field.name === name)
        ?.type() ?? UNKNOWN
    );
  }

  private struct(type: Type, given: ReadonlyMap<string, () => Value>, isWiring: boolean): Value {
    const fields = new Map<string, Value>();
    return this.machine.graph.make({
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
