import { remembered, uniqueBy } from '../core/values.js';
import { isStackOverflow, type Analyser } from '../derive/analyser.js';
import type { SymbolKind } from '../derive/types.js';
import {
  CallChains,
  calleesOf,
  callsTo,
  Evaluator,
  Flows,
  fullName,
  lineage,
  looksLike,
  pathTo,
  type CallChain,
  type CallStep,
  type Declaration,
  type Frame,
  type GoFile,
  type GuessName,
  type Lowered,
  type Point,
  type Routine,
  type Site,
  type Usages,
} from '../go/index.js';
import { ControllerDomain } from '../models/controller-domain.js';
import { isStandard } from '../models/library.js';
import { controllerFiles } from './controller-files.js';
import { Speller } from './spelling.js';
import { ALL_KINDS, type Gap, type SurfaceSymbol } from './types.js';

/** One place where the code has a symbol. */
export type Sighting = Omit<SurfaceSymbol, 'id' | 'at'> & { site: Site };

/** A piece of the scan. It is run again if it needs a module first. */
export type Task = () => Sighting[];

const LONGEST_CHAIN = 6;
const MOST_CHAINS = 3000;

/** What the searches for keys and settings share: one evaluation of the whole source, and the gaps that it leaves. */
export class Scan {
  readonly engine: Evaluator<ControllerDomain>;
  readonly chains: CallChains;
  readonly speller: Speller;
  private readonly files: GoFile[];
  private readonly missed: Gap[] = [];
  private readonly flows = new Map<Declaration, Flows>();

  constructor(private readonly analyser: Analyser) {
    this.engine = new Evaluator(analyser.typing, (engine) => new ControllerDomain(engine), true);
    this.files = controllerFiles(analyser.program);
    this.chains = new CallChains(this.engine);
    this.speller = new Speller(this.engine, this.chains);
  }

  get gaps(): Gap[] {
    return uniqueBy(this.missed, ({ name, kinds }) => [name, kinds].join());
  }

  get usages(): Usages {
    return this.analyser.usages;
  }

  missConstant(name: string, kinds: SymbolKind[]): void {
    if (!isStandard(name.replace(/\.\w+$/, '')))
      this.missed.push({ name, why: 'its module could not be fetched', kinds });
  }

  /** The functions and variables whose text matches, in the files whose text does. */
  code(pattern: RegExp, inFile = pattern): Lowered[] {
    return this.declarations(['func', 'var'], pattern, inFile).map((each) => this.engine.typing.lowered(each));
  }

  types(pattern: RegExp, named?: GuessName, inFile = pattern): Declaration[] {
    const isNamed = ({ name }: { name?: string }): boolean => !named || name === undefined || looksLike(named, name);
    return this.declarations(['type'], pattern, inFile, isNamed).filter(isNamed);
  }

  /** False where the arguments of the calls that lead to a point rule it out. */
  isReached(frame: Frame, point: Point): boolean {
    const { engine } = this;
    return lineage({ frame, point }).every(
      (each) => !each.frame.call || engine.condition(pathTo(each.point.block), each.frame) !== engine.graph.false,
    );
  }

  flowsIn({ declaration }: Routine): Flows {
    return remembered(this.flows, declaration, () => new Flows(this.engine.typing.lowered(declaration)));
  }

  calleesOf(call: CallStep): Routine[] {
    return calleesOf(this.analyser, call);
  }

  /** Evaluates on a budget of its own. What runs out is a gap in these kinds of symbol. */
  attempt<T>(where: Declaration, kinds: SymbolKind[], work: () => T[]): T[] {
    try {
      const found = this.engine.budget.afresh(() => this.engine.aside(work));
      if (found) return found;
    } catch (error) {
      if (!isStackOverflow(error)) throw error;
    }
    if (kinds.length > 0) this.missed.push({ name: fullName(where), why: 'it takes too many steps to follow', kinds });
    return [];
  }

  /** What `look` finds at a point. Whatever is open in some function is looked for again under each of its callers. */
  atEachCall<T extends { openIn?: Routine }>(
    point: Point,
    kinds: SymbolKind[],
    look: (frame: Frame, chain: CallChain) => T[],
  ): { found: T[]; chain: CallChain }[] {
    const chains: CallChain[] = [[]];
    const results = [];
    for (const chain of chains) {
      const { declaration } = (chain.at(-1)?.call.before ?? point).block.region.routine;
      const found = this.attempt(declaration, kinds, () => look(this.chains.frameOf(point.block.region, chain), chain));
      const routine = found.find(({ openIn }) => openIn)?.openIn;
      const calls = routine ? this.callsTo(routine, chain) : [];
      const isCut = calls.length > 0 && (chain.length >= LONGEST_CHAIN || chains.length > MOST_CHAINS);
      if (isCut) this.missed.push({ name: fullName(declaration), why: 'there are too many ways to call it', kinds });
      else if (routine) chains.push(...calls.map((call) => [...chain, { routine, call }]));
      const isDone = isCut || calls.length === 0;
      results.push({ found: isDone ? found : found.filter(({ openIn }) => !openIn), chain });
    }
    return results;
  }

  private declarations(
    keywords: readonly string[],
    pattern: RegExp,
    inFile: RegExp,
    isWanted: (section: { name?: string }) => boolean = () => true,
  ): Declaration[] {
    const declared = (file: GoFile): Declaration[] =>
      file.sections
        .filter(
          (section) => keywords.includes(section.keyword) && isWanted(section) && pattern.test(file.textOf(section)),
        )
        .flatMap((section) => this.parsed(file.declarations(section)));
    return this.files
      .filter(({ text }) => inFile.test(text))
      .flatMap(declared)
      .filter(({ syntax }) => pattern.test(syntax.text));
  }

  private parsed(declarations: Declaration[]): Declaration[] {
    const broken = declarations.find(({ errorAt }) => errorAt !== undefined);
    if (broken) this.missed.push({ name: fullName(broken), why: 'it does not parse', kinds: ALL_KINDS });
    return declarations;
  }

  private callsTo(routine: Routine, chain: CallChain): CallStep[] {
    const isRecursive = chain.some((link) => link.routine === routine);
    return isRecursive ? [] : callsTo(this.analyser, routine);
  }
}

export function siteOf({ block }: Point, offset: number): Site {
  return { file: block.region.routine.declaration.file, offset };
}
