import type { Declaration } from './file.js';
import type { Frame } from './frames.js';
import { nameOf, type CallStep, type Lowered, type Term, type TermOf, type Variable } from './ir.js';
import { lower } from './lower.js';
import { selectMember, type Selection } from './members.js';
import { basic, findUnqualified, isBasicName, isContext, pointee, UNKNOWN, type Type, type Types } from './types.js';

/** Functions of other modules that give a context for a context, as a tracer does with each span. */
const DERIVES_CONTEXT = /^(?:Start(?:Span\w*)?|IntoContext|NewContext|ContextWith\w+)$/;
const COMPARISON = /^(?:[=!<>]=|[<>!]|&&|\|\|)$/;
/** Looking for these would read every file of a package. `min`, `max`, `copy` and others are redeclared in earnest. */
const NEVER_REDECLARED = new Set(['len', 'append', 'make', 'panic', 'any']);

/** The static types of terms, as far as the source itself tells them. Nothing is fetched for this. */
export class Typing {
  private readonly lowerings = new Map<Declaration, Lowered>();
  private readonly known = new Map<Term, Type>();
  private readonly selections = new Map<Term, Selection | undefined>();

  constructor(readonly types: Types) {}

  lowered(declaration: Declaration): Lowered {
    let lowered = this.lowerings.get(declaration);
    if (!lowered) this.lowerings.set(declaration, (lowered = lower(this.types, declaration)));
    return lowered;
  }

  declarationOf({ member, qualified }: TermOf<'global'>): Declaration | undefined {
    const { program } = this.types;
    if (qualified) return program.find(member);
    return isBasicName(member.name) || NEVER_REDECLARED.has(member.name)
      ? undefined
      : findUnqualified(program, member.name, member.from);
  }

  /** The name of the built-in function that a term denotes. */
  builtin(term: Term): string | undefined {
    return term.kind === 'global' && !term.qualified && !this.declarationOf(term) ? term.member.name : undefined;
  }

  selection(term: TermOf<'select'>): Selection | undefined {
    if (!this.selections.has(term)) {
      const base = this.denoted(term.base) ?? this.of(term.base);
      this.selections.set(term, selectMember(this.types, base, term.name));
    }
    return this.selections.get(term);
  }

  /** The type that a term names, if it names one. A name in another module is not known to. */
  denoted(term: Term): Type | undefined {
    if (term.kind === 'type') return term.type();
    if (term.kind === 'index') return this.denoted(term.base);
    if (term.kind === 'deref') {
      const element = this.denoted(term.base);
      return element && { kind: 'pointer', element };
    }
    if (term.kind !== 'global') return undefined;
    const declaration = this.declarationOf(term);
    if (declaration) return declaration.kind === 'type' ? this.types.declared(declaration) : undefined;
    const { name } = term.member;
    return !term.qualified && (isBasicName(name) || name === 'any') ? basic(name) : undefined;
  }

  /** The first argument of `make` or `new`, where a name in another module is taken for a type. */
  typeArgument(term: Term | undefined): Type | undefined {
    if (term?.kind === 'index') return this.typeArgument(term.base);
    const isForeign = term?.kind === 'global' && term.qualified && !this.declarationOf(term);
    return isForeign ? { kind: 'named', ...term.member, args: [] } : term && this.denoted(term);
  }

  /** Strips the type arguments from a generic function. */
  uninstantiated(term: Term): Term {
    const base = term.kind === 'index' ? this.uninstantiated(term.base) : undefined;
    return base?.kind === 'global' && this.declarationOf(base)?.kind !== 'var' ? base : term;
  }

  /** A type as it is in one frame: a type parameter is the argument that the call spells out for it. */
  within(type: Type, frame: Frame): Type {
    if (type.kind === 'pointer') return { kind: 'pointer', element: this.within(type.element, frame) };
    if (type.kind !== 'unknown' || type.parameter === undefined) return type;
    if (frame.lexical) return this.within(type, frame.lexical);
    const keysOf = (term: Term): Term[] => (term.kind === 'index' ? [...keysOf(term.base), term.key] : []);
    const given = frame.call && this.typeArgument(keysOf(frame.call.callee)[type.parameter]);
    return given && frame.from ? this.within(given, frame.from.frame) : type;
  }

  ofVariable(variable: Variable): Type {
    return variable.type?.() ?? this.of(variable.initial);
  }

  ofDeclaration(declaration: Declaration): Type {
    if (declaration.kind === 'func') return this.types.resolve(declaration.syntax, { file: declaration.file });
    const [value] = declaration.kind === 'type' ? [] : this.lowered(declaration).routine.results;
    return value ? this.ofVariable(value) : UNKNOWN;
  }

  of(term: Term): Type {
    let type = this.known.get(term);
    if (!type) {
      this.known.set(term, UNKNOWN);
      this.known.set(term, (type = this.infer(term)));
    }
    return type;
  }

  results(call: CallStep): Type[] {
    const callee = this.uninstantiated(call.callee);
    const converted = this.denoted(callee);
    if (converted) return [converted];
    const builtin = this.builtin(callee);
    if (builtin !== undefined) return [this.ofBuiltin(builtin, call.args[0])];
    const type = this.types.underlying(this.of(callee));
    if (type.kind === 'func') return type.results();
    const foreign = foreignPart(type, undefined);
    const given = DERIVES_CONTEXT.test(nameOf(callee)) && call.args[0] ? this.of(call.args[0]) : UNKNOWN;
    return isContext(given) ? [given, foreign] : [foreign];
  }

  /** Whether a term points to a single value, as opposed to a struct. */
  isLeafPointer(term: Term): boolean {
    const type = this.of(term);
    return type.kind === 'pointer' && this.types.shape(type).kind !== 'struct';
  }

  private infer(term: Term): Type {
    switch (term.kind) {
      case 'constant':
        return term.value === null
          ? UNKNOWN
          : basic({ string: 'string', boolean: 'bool' }[typeof term.value as string] ?? 'int');
      case 'local':
        return this.ofVariable(term.variable);
      case 'global': {
        const declaration = this.declarationOf(term);
        if (declaration) return this.ofDeclaration(declaration);
        return term.qualified ? { kind: 'foreign', path: term.member.path, hint: term.member.name } : UNKNOWN;
      }
      case 'select':
        return this.ofSelection(term);
      case 'index':
        return this.uninstantiated(term) === term ? this.ofPart(term.base, 'value') : this.of(term.base);
      case 'item':
        return this.ofPart(term.over, term.part);
      case 'deref':
        return pointee(this.of(term.base));
      case 'address':
        return { kind: 'pointer', element: this.of(term.base) };
      case 'has':
      case 'is':
        return basic('bool');
      case 'operation':
        return COMPARISON.test(term.name) ? basic('bool') : term.args[0] ? this.of(term.args[0]) : UNKNOWN;
      case 'result': {
        const results = this.results(term.call);
        return results[term.index] ?? (results[0]?.kind === 'foreign' ? results[0] : UNKNOWN);
      }
      case 'parameter':
      case 'unknown':
      case 'type':
        return UNKNOWN;
      default:
        return term.type();
    }
  }

  private ofSelection(term: TermOf<'select'>): Type {
    const selection = this.selection(term);
    switch (selection?.kind) {
      case 'field':
        return selection.field.type();
      case 'method':
        return this.ofDeclaration(selection.declaration);
      case 'abstract':
        return selection.type();
      case 'foreign':
        return foreignPart(selection.owner, term.name);
      default:
        return UNKNOWN;
    }
  }

  private ofPart(collection: Term, part: 'key' | 'value'): Type {
    const shape = this.types.shape(this.of(collection));
    if (shape.kind === 'map') return part === 'key' ? shape.key : shape.element;
    if (shape.kind === 'slice') return part === 'key' ? basic('int') : shape.element;
    return foreignPart(shape, undefined);
  }

  private ofBuiltin(name: string, first: Term | undefined): Type {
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
