import { PairMap } from '../../core/memo.js';
import type { Budget } from '../budget.js';
import { GUESSES, looksLike } from '../guesses.js';
import type { Declaration } from '../syntax/file.js';
import type { Section } from '../syntax/outline.js';
import { isExported } from '../syntax/syntax.js';
import { localType, receiverType, satisfies } from '../types/members.js';
import { isProduct, type Match } from '../types/program.js';
import { isAnonymous, sameNamed, type Type } from '../types/types.js';
import { nameOf, rootOf, type CallStep, type Expr, type ExprOf, type Lowered, type Point, type SetStep } from './ir.js';
import type { Typing } from './typing.js';

/** A step that may change `target`, a field or a package-level variable. */
export interface Store {
  /** A literal keeps the target's address. */
  step: SetStep | CallStep | ExprOf<'composite'>;
  point: Point;
  target: Expr;
}

const STEPS_PER_SEARCH = 300;
const CHARACTERS_PER_STEP = 5;

/** Finds where the source uses something. A search of the text picks the declarations; their types confirm. */
export class Usages {
  private readonly calls = new Map<Declaration, CallStep[]>();
  private readonly stored = new Map<string, Store[]>();

  private readonly implemented = new PairMap<Declaration, Declaration, boolean>();
  private readonly paidFor = new Set<Section | Match[]>();

  constructor(
    private readonly typing: Typing,
    private readonly budget?: Budget,
  ) {}

  /** Direct calls, and calls through an interface that the function's receiver satisfies. */
  callsOf(declaration: Declaration): CallStep[] {
    let calls = this.calls.get(declaration);
    if (!calls) {
      calls = this.near(declaration, declaration.name, `\\b${declaration.name}[[(]`)
        .flatMap((lowered) => lowered.calls)
        .filter((call) => this.refersTo(this.typing.uninstantiated(call.callee), declaration));
      this.calls.set(declaration, calls);
    }
    return calls;
  }

  referencesTo(declaration: Declaration): ExprOf<'global' | 'select' | 'index'>[] {
    return this.mentioning(declaration)
      .flatMap((lowered) => lowered.references)
      .filter((expr) => this.refersTo(expr, declaration));
  }

  mentioning(declaration: Declaration): Lowered[] {
    return this.near(declaration, declaration.name, `\\b${declaration.name}\\b`);
  }

  /** The declarations that hold a string as a literal. */
  spelledIn(text: string): Declaration[] {
    const literal = JSON.stringify(text);
    const matches = this.typing.types.program.search(literal, new RegExp(escaped(literal)));
    return this.parsed(matches).filter(({ kind, syntax }) => kind !== 'type' && syntax.text.includes(literal));
  }

  /** The declarations that spell out a string, or use a constant that does. */
  spelling(text: string): Lowered[] {
    const direct = this.spelledIn(text);
    const users = direct.filter(({ kind }) => kind !== 'func').flatMap((declaration) => this.mentioning(declaration));
    return [...new Set([...direct.map((declaration) => this.typing.lowered(declaration)), ...users])];
  }

  /** The names of the constants whose value is a string. */
  constantsFor(text: string): string[] {
    const literal = JSON.stringify(text);
    return this.parsed(this.typing.types.program.search(literal, new RegExp(`= (?:[\\w.]+\\()?${escaped(literal)}`)))
      .filter(({ kind, spec }) => kind !== 'func' && spec.list('value').some((value) => value.text.includes(literal)))
      .map(({ name }) => name);
  }

  /** The declarations in which `word` follows a match of the pattern `start`. */
  after(start: string, word: string): Lowered[] {
    return this.lowered(this.typing.types.program.search(word, new RegExp(`${start}${escaped(word)}\\b`)));
  }

  /** The composite literals of a struct type. */
  literalsOf(type: Type, field: string): ExprOf<'composite'>[] {
    const named = localType(type);
    if (!named) return [];
    const name = isAnonymous(named) ? 'struct' : named.name;
    const found = [
      ...this.near(named.declaration, name, `\\b${name}(?:\\[[^\\n{]*\\])?\\{`),
      ...this.near(named.declaration, `${field}:`, `\\b${field}:`, isExported(field)),
    ];
    return [...new Set(found)].flatMap((lowered) => lowered.composites).filter((expr) => sameNamed(expr.type(), type));
  }

  storesToField(type: Type, name: string): Store[] {
    const named = localType(type);
    if (!named) return [];
    return this.stores(`${named.path}.${named.name}.${name}`, named.declaration, `.${name}`, (expr) => {
      const selection = expr.kind === 'select' && expr.name === name ? this.typing.selection(expr) : undefined;
      return selection?.kind === 'field' && sameNamed(selection.owner, type);
    });
  }

  storesToGlobal(declaration: Declaration): Store[] {
    const { name, file } = declaration;
    return this.stores(`${file.pkg.importPath}.${name}`, declaration, name, (expr) => this.refersTo(expr, declaration));
  }

  /** The functions that hand out the address of a part of a package-level variable, or call a method on it for effect. */
  bindersOf(declaration: Declaration): Lowered[] {
    const isHandedOut = ({ callee, args, discarded }: CallStep): boolean =>
      [...args.filter(({ kind }) => kind === 'address'), ...(discarded ? [callee] : [])].some((expr) =>
        this.refersTo(rootOf(expr), declaration),
      );
    const { name } = declaration;
    return this.near(declaration, name, `&[\\w.]*\\b${name}\\.|\\b${name}\\.[\\w.]+\\(`).filter(({ calls }) =>
      calls.some(isHandedOut),
    );
  }

  /** The functions of this name whose first parameter has a type. */
  functionsTaking(name: string, type: Type): Declaration[] {
    return this.parsed(this.typing.types.program.functionsNamed(name)).filter((declaration) => {
      const [first] = this.typing.lowered(declaration).routine.parameters;
      return first !== undefined && sameNamed(this.typing.ofVariable(first), type);
    });
  }

  /** The methods of this name whose receivers satisfy an interface. */
  implementations(wanted: Type, name: string): Declaration[] {
    const { types } = this.typing;
    return this.parsed(types.program.functionsNamed(name)).filter((method) => this.implements(method, wanted));
  }

  private stores(key: string, owner: Declaration, word: string, matches: (expr: Expr) => boolean): Store[] {
    const known = this.stored.get(key);
    if (known) return known;
    const name = word.replace('.', '');
    const mention = word === name ? `\\b${name}\\b` : `\\.${name}\\b`;
    const assigned = '(?:\\[.*\\])?(?:,[\\w.,* ]*)?\\s*(?:[-+|&]?=[^=]|\\+\\+|--)';
    const pattern = `${mention}(?:${assigned}|(?<=(?:&|VarP?\\()[\\w.]*)|\\.${GUESSES.mutator.pattern.source.slice(1)}\\w*\\()`;
    const stores = this.near(owner, word, pattern, isExported(name)).flatMap(({ sets, calls, composites }): Store[] => [
      ...composites.flatMap((step) =>
        step.elements.flatMap(({ value }) =>
          value.kind === 'address' ? [{ step, point: step.point, target: value.base }] : [],
        ),
      ),
      ...sets.map((step) => ({
        step,
        point: step.before,
        target: step.target.kind === 'index' ? step.target.base : step.target,
      })),
      ...calls.flatMap((step) => changedBy(step).map((target) => ({ step, point: step.before, target }))),
    ]);
    const found = stores.filter(({ target }) => matches(target));
    this.stored.set(key, found);
    return found;
  }

  private refersTo(expr: Expr, declaration: Declaration): boolean {
    if (expr.kind === 'global') {
      return expr.member.name === declaration.name && this.typing.declarationOf(expr) === declaration;
    }
    if (expr.kind !== 'select' || expr.name !== declaration.name) return false;
    const selection = this.typing.selection(expr);
    if (selection?.kind === 'method') return selection.declaration === declaration;
    return selection?.kind === 'abstract' && this.implements(declaration, selection.owner);
  }

  private implements(method: Declaration, wanted: Type): boolean {
    const { types } = this.typing;
    const fits = (): boolean => {
      const receiver = receiverType(types, method);
      return receiver !== undefined && satisfies(types, receiver, wanted);
    };
    const named = wanted.kind === 'named' && wanted.args.length === 0 ? wanted.declaration : undefined;
    return named ? this.implemented.get(method, named, fits, false) : fits();
  }

  /** Is charged before it parses, and whether or not an earlier entry has: the outcome must not depend on that. */
  private parsed(matches: Match[]): Declaration[] {
    const fresh = matches.map(({ section }) => section).filter((section) => !this.paidFor.has(section));
    const characters = fresh.reduce((sum, { start, end }) => sum + end - start, 0);
    this.budget?.spend((this.paidFor.has(matches) ? 0 : STEPS_PER_SEARCH) + characters / CHARACTERS_PER_STEP);
    for (const each of [matches, ...fresh]) this.paidFor.add(each);
    return matches.flatMap(({ file, section }) => file.declarations(section));
  }

  /** Searches the declaration's package, or the whole source for a name that is exported. */
  private near({ file }: Declaration, word: string, pattern: string, everywhere = isExported(word)): Lowered[] {
    const { program } = this.typing.types;
    const own = file.pkg.files.filter(isProduct);
    const files = own.length === 0 ? file.pkg.files : everywhere && file.pkg.origin === 'local' ? program.files : own;
    return this.lowered(program.search(word, new RegExp(pattern), files));
  }

  private lowered(matches: Match[]): Lowered[] {
    return this.parsed(matches)
      .filter((each) => (each.kind === 'func' || each.kind === 'var') && !this.isForTests(each))
      .map((each) => this.typing.lowered(each));
  }

  /** It is named for tests, and no other code mentions it. */
  private isForTests({ name }: Declaration): boolean {
    if (!looksLike('forTests', name)) return false;
    const uses = this.typing.types.program.search(name, new RegExp(`^(?:(?!//).)*\\b${name}\\b`, 'm'));
    return uses.every(({ section }) => looksLike('forTests', section.name ?? ''));
  }
}

function escaped(text: string): string {
  return text.replace(/[^\w"]/g, '\\$&');
}

function changedBy({ callee, args, discarded }: CallStep): Expr[] {
  const addressed = args.flatMap((arg) => {
    // The address may be converted or wrapped: `(*string)(&c.Mode)`, `newValue(&c.Mode)`.
    const [inner] = arg.kind === 'result' ? arg.call.args : [arg];
    return inner?.kind === 'address' ? [inner.base] : [];
  });
  const isMutator = discarded && callee.kind === 'select' && looksLike('mutator', callee.name);
  // A map may be the value of a flag as it is.
  const bound = /^VarP?$/.test(nameOf(callee)) ? args.slice(0, 1) : [];
  return [...(isMutator ? [callee.base] : []), ...addressed, ...bound];
}
