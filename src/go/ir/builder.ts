import type { Declaration } from '../syntax/file.js';
import type { Syntax } from '../syntax/syntax.js';
import type { Type, Types } from '../types/types.js';
import {
  rootOf,
  type Block,
  type Expr,
  type Literal,
  type Lowered,
  type Point,
  type Region,
  type Routine,
  type Step,
  type Variable,
} from './ir.js';

/** The state of lowering one declaration: where steps go, and which names are in scope. */
export class Builder {
  readonly lowered: Lowered;
  readonly typeNames = new Map<string, Type>();
  block: Block;
  /** The value of `iota`. */
  iota: number;
  private order = 0;
  private lastClosed?: Map<string, Variable>;
  private readonly scopes = [new Map<string, Variable>()];

  constructor(
    readonly types: Types,
    readonly declaration: Declaration,
  ) {
    const routine = newRoutine(declaration, undefined);
    this.lowered = { routine, calls: [], sets: [], composites: [], references: [] };
    this.block = routine.body;
    this.iota = declaration.iota;
  }

  get routine(): Routine {
    return this.block.region.routine;
  }

  get point(): Point {
    return { block: this.block, index: this.block.steps.length, order: this.order };
  }

  /** A type is resolved only if something asks for it, since that may parse other files. */
  lazyType(syntax: Syntax | undefined): () => Type {
    let type: Type | undefined;
    return () => (type ??= this.types.resolve(syntax, { file: this.declaration.file, names: this.typeNames }));
  }

  /** Adds a step, then lets `fill` add the steps inside it. */
  add<S extends Step>(step: S, fill?: () => void): S {
    this.block.steps.push(step);
    this.order += 1;
    fill?.();
    step.until = this.order += 1;
    return step;
  }

  get span(): { before: Point; until: number } {
    return { before: this.point, until: 0 };
  }

  newBlock(region?: Region): Block {
    return { steps: [], jumps: false, ...(region ? { region } : { region: this.block.region, parent: this.point }) };
  }

  within(block: Block, work: () => void): void {
    const outer = this.block;
    this.block = block;
    this.scoped(work);
    this.block = outer;
  }

  scoped(work: () => void): void {
    this.scopes.push(new Map());
    work();
    this.lastClosed = this.scopes.pop();
  }

  /** Makes the scope that has just been opened one with the scope around it. */
  joinOuterScope(): void {
    for (const [name, variable] of this.scopes.at(-2) ?? []) this.scopes.at(-1)?.set(name, variable);
  }

  /** Keeps the names of the scope that `work` opens and closes. */
  keepingNames(work: () => void): void {
    work();
    for (const [name, variable] of this.lastClosed ?? []) this.scopes.at(-1)?.set(name, variable);
  }

  branch(condition: Expr, then: () => void, otherwise?: () => void): void {
    const step = {
      kind: 'branch' as const,
      ...this.span,
      condition,
      then: this.newBlock(),
      otherwise: this.newBlock(),
    };
    this.add(step, () => {
      this.within(step.then, then);
      if (otherwise) this.within(step.otherwise, otherwise);
    });
    if (step.then.jumps && step.otherwise.jumps) this.block.jumps = true;
  }

  declare(name: string, initial: Expr, type?: () => Type): Variable {
    const variable = { name, initial, type, declaredAt: this.point };
    if (name !== '_') this.scopes.at(-1)?.set(name, variable);
    return variable;
  }

  lookUp(name: string): Variable | undefined {
    return this.scopes.findLast((scope) => scope.has(name))?.get(name);
  }

  isDeclaredHere(name: string): boolean {
    return this.scopes.at(-1)?.has(name) === true;
  }

  load(variable: Variable, at: number): Expr {
    return { kind: 'local', variable, point: this.point, at };
  }

  set(target: Expr, value: Expr): void {
    const root = rootOf(target);
    if (root.kind === 'local') {
      const { variable } = root;
      variable[root === target ? 'assigned' : 'touched'] = true;
      if (root === target && variable.declaredAt.block.region.routine !== this.routine) variable.shared = true;
    }
    this.changeElementOf(target);
    this.lowered.sets.push(this.add({ kind: 'set', ...this.span, target, value }));
  }

  /** Notes that what `expr` denotes may be changed, in case that lies in an element of a slice. */
  changeElementOf(expr: Expr): void {
    if (expr.kind === 'index') this.rearrange(expr.base);
    else if (expr.kind === 'select') this.changeElementOf(expr.base);
  }

  rearrange(slice: Expr): void {
    const root = rootOf(slice);
    if (root.kind !== 'local') return;
    root.variable.touched = root.variable.rearranged = true;
    const { initial } = root.variable;
    if (root === slice && (initial.kind === 'local' || initial.kind === 'select')) this.rearrange(initial);
  }

  operation(name: string, args: Expr[], at: number): Expr {
    return { kind: 'operation', name, args, point: this.point, at };
  }
}

export function constant(value: Literal, at: number): Expr {
  return { kind: 'constant', value, at };
}

export function newRoutine(declaration: Declaration, outer: Point | undefined): Routine {
  const head = { declaration, isLiteral: outer !== undefined, parameters: [], variadic: false, results: [] };
  // A routine and its body refer to each other.
  const routine = head as Omit<Routine, 'body'> as Routine;
  routine.body = { steps: [], region: { routine, outer }, jumps: false };
  return routine;
}
