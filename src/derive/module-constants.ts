import { remember } from '../core/memo.js';
import { isOp, leavesOf, type Engine, type Value, type ValueOf } from '../go/index.js';
import { COMPARES } from '../models/library.js';

/** Reads the constants of other modules in a key or a compared value. This is what makes a module needed. */
export class ModuleConstants {
  private readonly externals = new Map<Value, boolean>();

  constructor(private readonly engine: Engine) {}

  /** The arguments of an operation, with those constants in place. */
  operandsOf({ op, name, args }: ValueOf<'operation'>): Value[] {
    const isKey = (index: number): boolean =>
      (op === 'get' || op === 'has') && index === 1 && args[0]?.kind === 'input';
    const mayBeConstant = (arg: Value): boolean => leavesOf(arg).some((leaf) => this.isExternal(leaf));
    const comparesInput = (op === 'equal' || COMPARES.test(name)) && args.some(mayBeConstant) && args.some(isGiven);
    return args.map((arg, index) => ((isKey(index) || comparesInput) && mayBeConstant(arg) ? this.resolved(arg) : arg));
  }

  /** Whether a value is a name in another module, or is spelled with one. */
  private isExternal(value: Value): boolean {
    if (value.kind !== 'operation') return value.kind === 'external';
    const isSpelling = isOp(value, 'concat', 'field', 'method') || value.name === '+';
    return isSpelling && remember(this.externals, value, () => value.args.some((arg) => this.isExternal(arg)), false);
  }

  resolved(value: Value): Value {
    const { graph, types, origins, objects } = this.engine;
    return graph.map(value, (leaf) => {
      if (leaf.kind === 'external') {
        const declaration = types.program.load(leaf.member);
        const isValue = declaration?.kind === 'const' || declaration?.kind === 'var';
        return isValue ? this.resolved(origins.global(declaration).initial()) : leaf;
      }
      if (leaf.kind !== 'operation' || !this.isExternal(leaf)) return leaf;
      if (leaf.op === 'concat' || (leaf.name === '+' && leaf.args.some((arg) => this.resolved(arg) !== arg)))
        return graph.concat(leaf.args.map((arg) => this.resolved(arg)));
      const [holder, another] = leaf.args;
      const struct = holder && !another && leaf.op === 'field' ? this.resolved(holder) : undefined;
      return struct?.kind === 'struct' || struct?.kind === 'pointer'
        ? this.resolved(objects.field(struct, leaf.name, undefined))
        : leaf;
    });
  }
}

/** Whether a value comes from an object or a setting, as opposed to the answer of a call. */
function isGiven(value: Value): boolean {
  const parts = new Set(leavesOf(value));
  for (const part of parts) {
    if (part.kind === 'input' && part.role !== 'state') return true;
    if (part.kind === 'source' && (part.source === 'flag' || part.source === 'env')) return true;
    if (part.kind === 'operation' && part.op !== 'result')
      for (const arg of part.args.flatMap(leavesOf)) parts.add(arg);
  }
  return false;
}
