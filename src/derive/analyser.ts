import { CannotRun } from '../core/cannot-run.js';
import { pruned } from '../decision/term-list.js';
import type { Logic } from '../decision/terms.js';
import {
  Evaluator,
  fullName,
  ModuleNeeded,
  ParseMemory,
  Program,
  TooLarge,
  tooLarge,
  Types,
  Typing,
  Usages,
  type Declaration,
  type Frame,
  type PackedTrees,
} from '../go/index.js';
import type { Host } from '../host/host.js';
import { optimiseLater } from '../host/optimiser.js';
import { ControllerDomain } from '../models/controller-domain.js';
import { LIBRARY_SOURCE } from '../models/library-source.js';
import type { ModuleVersion, SourceFiles } from '../source/files.js';
import { openModule } from '../source/module.js';
import type { Analysis } from './analysis.js';
import { functionAt, movedFunction } from './entries.js';
import { guessesOf } from './guesses.js';
import { otherOrders } from './map-orders.js';
import { outputsOf, type Outputs } from './outputs.js';
import { partialOutputs } from './partial.js';
import { partsOf } from './parts.js';
import { isCalled, otherReaders } from './readers.js';
import { Slicer } from './slicer.js';
import { SymbolReader } from './symbols.js';
import type { DeriveOptions } from './types.js';

type OutputsOf = (evaluator: Evaluator, domain: ControllerDomain, frame: Frame) => Outputs;

interface SliceOptions {
  opaque?: ReadonlySet<Declaration>;
  /** What a function does on the side is mostly bookkeeping, so it counts only where nothing else does. */
  countsSideEffects?: boolean;
  mapOrder?: number;
  mostSteps?: number;
  outputs?: OutputsOf;
}

type Slice = Omit<Analysis, 'otherOrders'> & { widestMap: number };

const NO_FILES: SourceFiles = { id: undefined, paths: [], read: () => Buffer.alloc(0), fingerprint: () => undefined };
const shared = new WeakMap<SourceFiles, Analyser>();

/** Makes all later work on these very files go on from what the earlier has parsed, at the cost of keeping that. */
export function shareAnalyser(host: Host, source: SourceFiles): Analyser {
  const analyser = shared.get(source) ?? new Analyser(host, source);
  shared.set(source, analyser);
  return analyser;
}

export function sharedAnalyser(source: SourceFiles): Analyser | undefined {
  return shared.get(source);
}

/** Analyses functions of one source. What it has parsed serves every entry; what it has evaluated serves one. */
export class Analyser {
  readonly parsed: ParseMemory;
  readonly program: Program;
  readonly typing: Typing;
  readonly usages: Usages;

  constructor(
    private readonly host: Host,
    private readonly source: SourceFiles,
    trees?: PackedTrees,
  ) {
    optimiseLater();
    this.parsed = new ParseMemory(trees);
    this.program = new Program(source, LIBRARY_SOURCE, this.parsed.parse);
    this.typing = new Typing(new Types(this.program));
    this.usages = new Usages(this.typing);
  }

  async analyse(
    entry: string,
    { opaque = [], readers = false, mostSteps }: DeriveOptions,
    withOrders: boolean,
  ): Promise<Analysis> {
    const atPlace = functionAt(this.program, entry);
    const declaration = atPlace ?? movedFunction(this.program, entry);
    const closed = new Set(opaque.flatMap((name) => functionAt(this.program, name) ?? []));
    const { decision, ...rest } = await this.withModules(() =>
      this.inFull(declaration, { opaque: closed, mostSteps }, withOrders),
    ).catch((error: unknown) => {
      if (!(error instanceof TooLarge) || mostSteps !== undefined) throw error;
      return this.withModules(() => this.inPart(declaration, closed, error));
    });
    if (decision.symbols.length === 0) {
      const message = `${entry} consults no object, setting or lookup that pinledger can see. Name the function that makes the decision.`;
      throw new CannotRun('derivation-failed', message);
    }
    const surroundings = readers && {
      called: isCalled(this, declaration),
      otherReaders: otherReaders(this, decision.symbols, rest.parts),
    };
    return {
      ...rest,
      decision: { ...decision, entry, ...(!atPlace && { movedTo: fullName(declaration) }), ...surroundings },
    };
  }

  /** Runs `work` again each time it turns out to need another module. */
  async withModules<T>(work: () => T): Promise<T> {
    for (;;) {
      try {
        return work();
      } catch (error) {
        if (!(error instanceof ModuleNeeded)) throw error;
        this.program.addModule(error.module, await this.fetch(error));
      }
    }
  }

  /** Reads a module as empty. No other work may take it so. */
  doWithout(module: ModuleVersion): void {
    this.program.addModule(module, NO_FILES);
    shared.delete(this.source);
  }

  slice(
    declaration: Declaration,
    { opaque = new Set(), countsSideEffects = false, mapOrder = 0, mostSteps, outputs = outputsOf }: SliceOptions = {},
  ): Slice {
    const evaluator = new Evaluator(
      this.typing,
      (owner) => new ControllerDomain(owner, declaration, opaque, countsSideEffects),
    );
    evaluator.loops.mapOrder = mapOrder;
    evaluator.budget.mostSteps = mostSteps ?? evaluator.budget.mostSteps;
    try {
      return this.evaluate(evaluator, declaration, outputs);
    } catch (error) {
      const refusal = isStackOverflow(error) ? tooLarge('is nested too deeply to follow', error) : error;
      throw refusal instanceof TooLarge ? withCostliest(refusal, evaluator.effort, declaration) : refusal;
    }
  }

  private inFull(declaration: Declaration, limits: SliceOptions, withOrders: boolean): Analysis {
    const usual = this.slice(declaration, limits);
    const options = { ...limits, countsSideEffects: usual.decision.symbols.length === 0 };
    const { widestMap, ...slice } = options.countsSideEffects ? this.slice(declaration, options) : usual;
    if (!withOrders) return { ...slice, otherOrders: [], lacksOrders: widestMap > 1 };
    const inOrder = (mapOrder: number): Logic => this.slice(declaration, { ...options, mapOrder }).logic;
    return { ...slice, otherOrders: otherOrders(slice.logic, widestMap, inOrder) };
  }

  /** The inputs that can be found in a decision which is too large as a whole. */
  private inPart(declaration: Declaration, opaque: ReadonlySet<Declaration>, refusal: TooLarge): Analysis {
    try {
      const outputs = partialOutputs(this.source, refusal.message);
      const { decision, logic, parts } = this.slice(declaration, { opaque, outputs });
      return { decision, logic, parts, otherOrders: [], isPartial: true };
    } catch (error) {
      throw error instanceof TooLarge ? refusal : error;
    }
  }

  private evaluate(evaluator: Evaluator<ControllerDomain>, declaration: Declaration, outputs: OutputsOf): Slice {
    const { domain } = evaluator;
    const frame = evaluator.origins.open(this.typing.lowered(declaration).routine, false);
    const slicer = new Slicer(evaluator, evaluator.calls.end(frame));
    const logic = slicer.slice(outputs(evaluator, domain, frame));
    const { file, syntax } = declaration;
    const symbols = new SymbolReader(logic, slicer, domain, declaration).read();
    const at = { file: file.path, line: file.line(syntax.start) };
    return {
      decision: {
        entry: fullName(declaration),
        at,
        symbols,
        guesses: guessesOf(evaluator),
        called: true,
        otherReaders: [],
      },
      logic: pruned(logic),
      parts: partsOf(evaluator),
      widestMap: evaluator.loops.widestMap,
    };
  }

  private async fetch(need: ModuleNeeded): Promise<SourceFiles> {
    try {
      return await openModule(this.host, need.module);
    } catch (error) {
      if (!(error instanceof CannotRun)) throw error;
      throw new CannotRun(error.code, `The decision needs ${need.member}. ${error.message}`, {
        transient: error.transient,
        cause: need,
      });
    }
  }
}

export function isStackOverflow(error: unknown): boolean {
  return error instanceof RangeError && error.message.includes('call stack');
}

function withCostliest(refusal: CannotRun, effort: ReadonlyMap<Declaration, number>, entry: Declaration): CannotRun {
  const names = [...effort]
    .filter(([callee]) => callee !== entry && callee.file.pkg.origin === 'local')
    .sort(([, a], [, b]) => b - a)
    .slice(0, 3)
    .map(([callee]) => fullName(callee));
  const message = `${refusal.message} The costliest calls so far: ${names.join(', ')}.`;
  return names.length > 0 ? new TooLarge(message, refusal) : refusal;
}
