import { looksLike } from '../guesses.js';
import type { Declaration } from '../syntax/file.js';
import { selectMember, type Selection } from '../types/members.js';
import {
  basic,
  findUnqualified,
  isBasicName,
  isContext,
  pointee,
  UNKNOWN,
  type Type,
  type Types,
} from '../types/types.js';
import type { Surroundings } from './exits.js';
import { nameOf, type CallStep, type Expr, type ExprOf, type Lowered, type Variable } from './ir.js';
import { lower } from './lower.js';

const COMPARISON = /^(?:[=!<>]=|[<>!]|&&|\|\|)$/;
/** Looking for these would read every file of a package. `min`, `max`, `copy` and others are redeclared in earnest. */
const NEVER_REDECLARED = new Set(['len', 'append', 'make', 'panic', 'any']);

/** Arithmetic on what these give keeps its fraction, and a conversion cuts it. */
const GIVES_FLOAT =
  /^(?:strconv\.ParseFloat|math\.(?:Abs|Ceil|Floor|Max|Min|Pow|Round|Sqrt|Trunc)|time\.\w+\.(?:Hours|Minutes|Seconds))$/;

/** A write to an element of what these give is followed only if it is known to be a slice. */
const GIVES_ARGUMENT = /^slices\.(?:Clone|Compact|CompactFunc|Delete|DeleteFunc|Insert)$/;
const GIVES_STRINGS = /^strings\.(?:Fields|Split|SplitN)$/;

/** The static types of expressions, as far as the source itself tells them. Nothing is fetched for this. */
export class Typing implements Surroundings {
  private readonly lowerings = new Map<Declaration, Lowered>();
  private readonly underWay = new Set<Declaration>();
  private readonly known = new Map<Expr, Type>();
  private readonly selections = new Map<Expr, Selection | undefined>();

  constructor(readonly types: Types) {}

  lowered(declaration: Declaration): Lowered {
    let lowered = this.lowerings.get(declaration);
    if (lowered) return lowered;
    this.underWay.add(declaration);
    try {
      this.lowerings.set(declaration, (lowered = lower(this.types, declaration, this)));
    } finally {
      this.underWay.delete(declaration);
    }
    return lowered;
  }

  finished(declaration: Declaration): Lowered | undefined {
    return this.underWay.has(declaration) ? undefined : this.lowered(declaration);
  }

  declarationOf({ member, qualified }: ExprOf<'global'>): Declaration | undefined {
    const { program } = this.types;
    if (qualified) return program.find(member);
    return isBasicName(member.name) || NEVER_REDECLARED.has(member.name)
      ? undefined
      : findUnqualified(program, member.name, member.from);
  }

  /** The name of the built-in function that an expression denotes. */
  builtin(expr: Expr): string | undefined {
    return expr.kind === 'global' && !expr.qualified && !this.declarationOf(expr) ? expr.member.name : undefined;
  }

  selection(expr: ExprOf<'select'>): Selection | undefined {
    if (!this.selections.has(expr)) {
      const base = this.denoted(expr.base) ?? this.of(expr.base);
      this.selections.set(expr, selectMember(this.types, base, expr.name));
    }
    return this.selections.get(expr);
  }

  /** The type that an expression names, if it names one. A name in another module is not known to. */
  denoted(expr: Expr): Type | undefined {
    if (expr.kind === 'type') return expr.type();
    if (expr.kind === 'index') return this.denoted(expr.base);
    if (expr.kind === 'deref') {
      const element = this.denoted(expr.base);
      return element && { kind: 'pointer', element };
    }
    if (expr.kind !== 'global') return undefined;
    const declaration = this.declarationOf(expr);
    if (declaration) return declaration.kind === 'type' ? this.types.declared(declaration) : undefined;
    const { name } = expr.member;
    return !expr.qualified && (isBasicName(name) || name === 'any') ? basic(name) : undefined;
  }

  /** The first argument of `make` or `new`, where a name in another module is taken for a type. */
  typeArgument(expr: Expr | undefined): Type | undefined {
    if (expr?.kind === 'index') return this.typeArgument(expr.base);
    const isForeign = expr?.kind === 'global' && expr.qualified && !this.declarationOf(expr);
    return isForeign ? { kind: 'named', ...expr.member, args: [] } : expr && this.denoted(expr);
  }

  /** Strips the type arguments from a generic function. */
  uninstantiated(expr: Expr): Expr {
    const base = expr.kind === 'index' ? this.uninstantiated(expr.base) : undefined;
    return base?.kind === 'global' && this.declarationOf(base)?.kind !== 'var' ? base : expr;
  }

  ofVariable(variable: Variable): Type {
    return variable.type?.() ?? this.of(variable.initial);
  }

  ofDeclaration(declaration: Declaration): Type {
    if (declaration.kind === 'func') return this.types.resolve(declaration.syntax, { file: declaration.file });
    const [value] = declaration.kind === 'type' ? [] : (this.finished(declaration)?.routine.results ?? []);
    return value ? this.ofVariable(value) : UNKNOWN;
  }

  of(expr: Expr): Type {
    let type = this.known.get(expr);
    if (!type) {
      this.known.set(expr, UNKNOWN);
      this.known.set(expr, (type = this.infer(expr)));
    }
    return type;
  }

  results(call: CallStep): Type[] {
    const callee = this.uninstantiated(call.callee);
    const converted = this.denoted(callee);
    if (converted) return [converted];
    const builtin = this.builtin(callee);
    if (builtin !== undefined) return [this.ofBuiltin(builtin, call.args[0])];
    const name = callee.kind === 'global' ? `${callee.member.path}.${callee.member.name}` : '';
    if (GIVES_ARGUMENT.test(name) && call.args[0]) return [this.of(call.args[0])];
    if (GIVES_STRINGS.test(name)) return [{ kind: 'slice', element: basic('string') }];
    const type = this.types.underlying(this.of(callee));
    if (type.kind === 'func') return type.results();
    const foreign = foreignPart(type, undefined);
    if (type.kind === 'foreign' && GIVES_FLOAT.test(`${type.path}.${type.hint}`)) return [basic('float64'), foreign];
    const given = looksLike('contextWrapper', nameOf(callee)) && call.args[0] ? this.of(call.args[0]) : UNKNOWN;
    return isContext(given) ? [given, foreign] : [foreign];
  }

  /** Whether an expression points to a single value, as opposed to a struct. */
  isLeafPointer(expr: Expr): boolean {
    const type = this.of(expr);
    return type.kind === 'pointer' && this.types.shape(type).kind !== 'struct';
  }

  isFloat(type: Type): boolean {
    const underlying = this.types.underlying(type);
    return underlying.kind === 'basic' && underlying.name.startsWith('float');
  }

  private infer(expr: Expr): Type {
    switch (expr.kind) {
      case 'constant':
        return expr.value === null
          ? UNKNOWN
          : basic(
              { string: 'string', boolean: 'bool' }[typeof expr.value as string] ?? (expr.isFloat ? 'float64' : 'int'),
            );
      case 'local':
        return this.ofVariable(expr.variable);
      case 'global': {
        const declaration = this.declarationOf(expr);
        if (declaration) return this.ofDeclaration(declaration);
        return expr.qualified ? { kind: 'foreign', path: expr.member.path, hint: expr.member.name } : UNKNOWN;
      }
      case 'select':
        return this.ofSelection(expr);
      case 'index':
        return this.uninstantiated(expr) === expr ? this.ofPart(expr.base, 'value') : this.of(expr.base);
      case 'item':
        return this.ofPart(expr.over, expr.part);
      case 'deref':
        return pointee(this.of(expr.base));
      case 'address':
        return { kind: 'pointer', element: this.of(expr.base) };
      case 'has':
      case 'is':
        return basic('bool');
      case 'operation':
        return COMPARISON.test(expr.name) ? basic('bool') : this.ofOperation(expr);
      case 'result': {
        const results = this.results(expr.call);
        return results[expr.index] ?? (results[0]?.kind === 'foreign' ? results[0] : UNKNOWN);
      }
      case 'parameter':
      case 'unknown':
      case 'type':
        return UNKNOWN;
      default:
        return expr.type();
    }
  }

  /** A constant takes the type of the other operand, so `100 * ratio` keeps its fraction and `2.0 * count` has none. */
  private ofOperation({ name, args: [left, right] }: ExprOf<'operation'>): Type {
    if (!left) return UNKNOWN;
    if (!right || !/^[-+*/]$/.test(name) || !this.isConstant(left)) return this.of(left);
    const [first, second] = [this.of(left), this.of(right)];
    const isWhole = !this.isConstant(right) && this.types.underlying(second).kind === 'basic';
    return this.isFloat(second) || (this.isFloat(first) && isWhole) ? second : first;
  }

  private isConstant(expr: Expr): boolean {
    if (expr.kind === 'operation') return expr.args.every((arg) => this.isConstant(arg));
    return expr.kind === 'constant' || (expr.kind === 'global' && this.declarationOf(expr)?.kind === 'const');
  }

  private ofSelection(expr: ExprOf<'select'>): Type {
    const selection = this.selection(expr);
    switch (selection?.kind) {
      case 'field':
        return selection.field.type();
      case 'method':
        return this.ofDeclaration(selection.declaration);
      case 'abstract':
        return selection.type();
      case 'foreign':
        return foreignPart(selection.owner, expr.name);
      default:
        return UNKNOWN;
    }
  }

  private ofPart(collection: Expr, part: 'key' | 'value'): Type {
    const shape = this.types.shape(this.of(collection));
    if (shape.kind === 'map') return part === 'key' ? shape.key : shape.element;
    if (shape.kind === 'slice') return part === 'key' ? basic('int') : shape.element;
    return foreignPart(shape, undefined);
  }

  private ofBuiltin(name: string, first: Expr | undefined): Type {
    if (!first) return UNKNOWN;
    if (name === 'len' || name === 'cap') return basic('int');
    const type = (name === 'new' || name === 'make' ? this.typeArgument(first) : undefined) ?? this.of(first);
    return name === 'new' ? { kind: 'pointer', element: type } : type;
  }
}

/** Whatever comes out of a foreign thing is foreign too. The hint gathers the names on the way. */
function foreignPart(owner: Type, name: string | undefined): Type {
  if (owner.kind !== 'named' && owner.kind !== 'foreign') return UNKNOWN;
  const hint = owner.kind === 'named' ? owner.name : owner.hint;
  return { kind: 'foreign', path: owner.path, hint: name === undefined ? hint : `${hint}.${name}` };
}
