// Ranks the functions that could be a policy's decision, by their look alone. Deriving each would take too long.
import { remembered, unique } from '../core/values.js';
import {
  calleesOf,
  doesWork,
  fullName,
  isError,
  looksLike,
  nameOf,
  pointee,
  UNKNOWN,
  type Declaration,
  type Expr,
  type Type,
} from '../go/index.js';
import type { Analyser } from './analyser.js';
import { functionAt } from './entries.js';
import type { Interest } from './types.js';

export interface Candidate {
  declaration: Declaration;
  entry: string;
  /** The keys and `spec.` fields of the interest that it gets to. */
  keys: string[];
  score: number;
  /** Whether it is worth deriving only to be shown: it runs little code, and is no comparison. */
  isWorthOffering: boolean;
  /** The large methods of other types that it calls, and that lead to none of the interest. */
  sideWork(): string[];
}

/** How many calls lie between a function and the read of each key or field. */
type Distances = Map<string, number>;

const FARTHEST_CALLER = 2;
const MOST_CALLERS = 40;
/** A decision of this many characters scores half. */
const LARGE_DECISION = 8000;
const SHORT_FUNCTION = 2000;

export function rankCandidates(analyser: Analyser, interest: Interest): Candidate[] {
  return new Ranking(analyser, interest).candidates().sort((a, b) => b.score - a.score || (a.entry < b.entry ? -1 : 1));
}

class Ranking {
  private readonly reached = new Map<Declaration, Distances>();
  private readonly sizes = new Map<Declaration, number>();
  private readonly callees = new Map<Declaration, Declaration[]>();

  constructor(
    private readonly analyser: Analyser,
    private readonly interest: Interest,
  ) {}

  candidates(): Candidate[] {
    const { readers, fields } = this.interest;
    for (const [key, entries] of Object.entries(readers))
      for (const entry of entries) this.climb(functionAt(this.analyser.program, entry), key, 0);
    for (const field of fields) for (const reader of this.selecting(field)) this.climb(reader, `spec.${field}`, 0);
    return [...this.reached]
      .filter(([declaration]) => this.fitOfKinds(declaration) > 0 && !this.isRefined(declaration))
      .map(([declaration, distances]) => ({
        declaration,
        entry: fullName(declaration),
        keys: [...distances.keys()],
        score: Number(this.score(declaration, distances).toPrecision(2)),
        isWorthOffering: this.sizeOf(declaration) < LARGE_DECISION / 2 && !looksLike('comparison', declaration.name),
        sideWork: () => this.sideWorkOf(declaration).map(fullName),
      }));
  }

  private climb(declaration: Declaration | undefined, input: string, distance: number): void {
    if (declaration?.kind !== 'func') return;
    const distances = remembered(this.reached, declaration, (): Distances => new Map());
    if ((distances.get(input) ?? Infinity) <= distance) return;
    distances.set(input, distance);
    const goesOn = distance < FARTHEST_CALLER && !doesWork(this.analyser.typing, declaration);
    for (const caller of goesOn ? this.callersOf(declaration) : this.refiners(declaration))
      this.climb(caller, input, distance + 1);
  }

  /** The functions that read a field of the spec of a kind that the policies match. One that fills it in does not count. */
  private selecting(field: string): Declaration[] {
    const { program, typing } = this.analyser;
    const isField = (expr: Expr): boolean => {
      if (expr.kind !== 'select' || expr.name.toLowerCase() !== field.toLowerCase()) return false;
      const { base } = expr;
      const kind = kindOf(typing.of(base.kind === 'select' && nameOf(base) === 'Spec' ? base.base : base));
      return kind !== undefined && this.isMatched(kind);
    };
    return program
      .search('.', new RegExp(`\\.${field}\\b`, 'i'))
      .flatMap(({ file, section }) => (section.keyword === 'func' ? file.declarations(section) : []))
      .filter((declaration) => {
        const { references, sets } = typing.lowered(declaration);
        return references.some(isField) && !sets.some(({ target }) => isField(target));
      });
  }

  private callersOf(declaration: Declaration): Declaration[] {
    const calls = this.analyser.usages.callsOf(declaration);
    const callers = unique(calls.map(({ before }) => before.block.region.routine.declaration));
    return callers.filter((caller) => caller !== declaration).slice(0, MOST_CALLERS);
  }

  /** Its only caller, where that gives the same plain answer: it only adds a fallback or an exception. */
  private refiners(declaration: Declaration): Declaration[] {
    const { types } = this.analyser.typing;
    const answer = (each: Declaration): string => types.nameOf(this.answerOf(each));
    const [only, another] = this.isPlain(declaration) ? this.callersOf(declaration) : [];
    return only?.file.pkg === declaration.file.pkg && !another && answer(only) === answer(declaration) ? [only] : [];
  }

  private isRefined(declaration: Declaration): boolean {
    return this.refiners(declaration).some((caller) => caller.syntax.text.length < SHORT_FUNCTION);
  }

  /** A decision worth a ledger is about the policy's inputs and kinds, gives one plain answer, and does nothing else. */
  private score(declaration: Declaration, distances: Distances): number {
    const { typing } = this.analyser;
    const answer = this.answerOf(declaration);
    const isPlain = this.isPlain(declaration);
    // A key says which controller a policy is about. Many functions look at any one field.
    const coverage = [...distances].reduce(
      (sum, [input, distance]) => sum + (input in this.interest.readers ? 1 : 0.25) * (isPlain ? 0.9 : 0.7) ** distance,
      0,
    );
    const factors = [
      this.fitOfKinds(declaration),
      isPlain ? 1 : answer.kind === 'unknown' || isError(answer) ? 0.3 : 0.7,
      !isPlain && doesWork(typing, declaration) ? 0.2 : 1,
      looksLike('comparison', declaration.name) ? 0.3 : 1,
      looksLike('commandLineTool', declaration.file.path) ? 0.1 : 1,
      1 / (1 + this.sizeOf(declaration) / LARGE_DECISION),
    ];
    return factors.reduce((product, factor) => product * factor, coverage);
  }

  /** In characters, with the functions of the source that it calls. Past a point it hardly matters. */
  private sizeOf(declaration: Declaration): number {
    return remembered(this.sizes, declaration, () => {
      const all = new Set([declaration]);
      let size = 0;
      for (const each of all) {
        if ((size += each.syntax.text.length) > 5 * LARGE_DECISION) break;
        for (const callee of this.calleesOf(each)) all.add(callee);
      }
      return size;
    });
  }

  private calleesOf(declaration: Declaration): Declaration[] {
    return remembered(this.callees, declaration, () =>
      unique(
        this.analyser.typing
          .lowered(declaration)
          .calls.flatMap((call) => calleesOf(this.analyser, call).map((callee) => callee.declaration)),
      ),
    );
  }

  private sideWorkOf(declaration: Declaration): Declaration[] {
    const leading = new Set([declaration]);
    for (const each of leading)
      for (const callee of this.calleesOf(each)) if (this.reached.has(callee)) leading.add(callee);
    return unique([...leading].flatMap((each) => this.calleesOf(each))).filter(
      (callee) =>
        !leading.has(callee) &&
        callee.receiver !== undefined &&
        callee.receiver !== declaration.receiver &&
        this.sizeOf(callee) > LARGE_DECISION,
    );
  }

  /** Whole where it is handed an object of a matched kind, and nothing where it is handed only other kinds. */
  private fitOfKinds(declaration: Declaration): number {
    const { typing } = this.analyser;
    const { parameters } = typing.lowered(declaration).routine;
    const kinds = parameters.flatMap((parameter) => kindOf(typing.ofVariable(parameter)) ?? []);
    // With several objects, it says how those stand to each other.
    if (kinds.some((kind) => this.isMatched(kind))) return 1 / kinds.length ** 2;
    return kinds.length > 0 && this.interest.kinds.length > 0 ? 0 : 0.3;
  }

  /** The CEL policy types name resources, such as `ingresses`. */
  private isMatched(kind: string): boolean {
    const singular = kind.toLowerCase();
    const names = [singular, `${singular}s`, `${singular}es`, singular.replace(/y$/, 'ies')];
    return this.interest.kinds.some((each) => names.includes(each.toLowerCase()));
  }

  private isPlain(declaration: Declaration): boolean {
    const answer = this.analyser.typing.types.shape(this.answerOf(declaration));
    return answer.kind === 'basic' && !isError(answer);
  }

  private answerOf(declaration: Declaration): Type {
    const type = this.analyser.typing.ofDeclaration(declaration);
    return (type.kind === 'func' ? type.results()[0] : undefined) ?? UNKNOWN;
  }
}

/** The kind of an object, or of the object that a spec belongs to. */
function kindOf(type: Type): string | undefined {
  const held = pointee(type);
  const isKind = held.kind === 'named' && looksLike('apiPackage', held.path) && !/Meta$|^Object$/.test(held.name);
  return isKind ? held.name.replace(/Spec$/, '') : undefined;
}
