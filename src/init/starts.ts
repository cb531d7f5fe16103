// Whether the controller can come to run a function at all. Only a test of settings that is sure to fail says no.
import { remembered, unique } from '../core/values.js';
import type { Logic } from '../decision/terms.js';
import {
  Evaluator,
  exprsIn,
  isExported,
  ModuleNeeded,
  pathTo,
  pointee,
  shortName,
  TooLarge,
  type Declaration,
  type Expr,
  type Point,
  type Syntax,
} from '../go/index.js';
import { ControllerDomain } from '../models/controller-domain.js';
import { isStackOverflow, type Analyser } from '../derive/analyser.js';
import { Slicer } from '../derive/slicer.js';

/** The settings that keep a test from having the answer `holds`. None if it may have it. */
type Obstacles = (test: Logic, holds: boolean) => string[];

/** A use of a function, or the making of a value of a type. Without a point, it is anywhere in the declaration. */
interface Use {
  declaration: Declaration;
  point?: Point;
}

const MOST_DECLARATIONS = 60;
const MOST_STEPS_PER_TEST = 30_000;

export class Starts {
  private readonly tests = new Map<Expr, Logic | undefined>();

  constructor(
    private readonly analyser: Analyser,
    private readonly obstacles: Obstacles,
  ) {}

  /** The settings that close every way to a function. None if one is open, or may be. */
  closedBy(declaration: Declaration): string[] {
    return unique(this.search(declaration, new Set()) ?? []);
  }

  /** Undefined where a way is open. A declaration in `seen` is being searched, or is closed, so it opens nothing. */
  private search(declaration: Declaration, seen: Set<Declaration>): string[] | undefined {
    if (seen.has(declaration)) return [];
    const { kind, name, receiver, file } = declaration;
    const isStart = kind === 'var' || kind === 'const' || /^(?:main|init)$/.test(shortName(declaration));
    if (isStart || seen.size > MOST_DECLARATIONS) return undefined;
    const before = [...seen];
    seen.add(declaration);
    const owner = receiver === undefined ? undefined : file.pkg.find(receiver);
    // A library may call an exported method through an interface of its own.
    const closed =
      (owner && this.search(owner, seen)) ??
      (receiver !== undefined && isExported(name) ? undefined : this.allClosed(this.usesOf(declaration), seen));
    // What was found closed on the way may have counted on this one being so.
    if (!closed) for (const each of seen) if (!before.includes(each)) seen.delete(each);
    return closed;
  }

  private allClosed(uses: readonly Use[], seen: Set<Declaration>): string[] | undefined {
    const settings: string[] = [];
    for (const { declaration, point } of uses) {
      const closed = (point && this.guardedBy(point)) ?? this.search(declaration, seen);
      if (!closed) return undefined;
      settings.push(...closed);
    }
    // What the source never uses may be used from outside it.
    return uses.length > 0 ? settings : undefined;
  }

  private usesOf(declaration: Declaration): Use[] {
    if (declaration.kind === 'type') return this.makersOf(declaration);
    return this.analyser.usages
      .referencesTo(declaration)
      .map(({ point }) => ({ declaration: point.block.region.routine.declaration, point }));
  }

  /** The literals of a type, and whatever names it in any other way that could make a value of it. */
  private makersOf(type: Declaration): Use[] {
    const { program, typing } = this.analyser;
    const { name, file } = type;
    const matches = program.search(name, new RegExp(`\\b${name}\\b`), isExported(name) ? undefined : file.pkg.files);
    const others = matches
      .filter((match) => match.section.receiver !== name || match.file.pkg !== file.pkg)
      .flatMap((match) => match.file.declarations(match.section));
    return others.flatMap((declaration): Use[] => {
      // A decoder fills the pointers in a struct.
      const mentions = mentionsIn(declaration.syntax, name, declaration.kind === 'type');
      if (mentions === 0 || declaration === type || declaration.name === '_') return [];
      const literals = (declaration.kind === 'func' ? typing.lowered(declaration).composites : []).filter((literal) => {
        const made = pointee(literal.type());
        return made.kind === 'named' && made.declaration === type;
      });
      return literals.length < mentions ? [{ declaration }] : literals.map(({ point }) => ({ declaration, point }));
    });
  }

  /** The settings behind a branch that leads to a point and is never taken. */
  private guardedBy({ block }: Point): string[] | undefined {
    for (const { condition, holds } of pathTo(block).toReversed()) {
      const test = remembered(this.tests, condition, () => this.logicOf(condition, block.region));
      const settings = test ? this.obstacles(test, holds) : [];
      if (settings.length > 0) return settings;
    }
    return block.region.outer && this.guardedBy(block.region.outer);
  }

  private logicOf(condition: Expr, region: Point['block']['region']): Logic | undefined {
    if (!mayTestSettings(condition)) return undefined;
    const engine = new Evaluator(this.analyser.typing, (owner) => new ControllerDomain(owner));
    engine.budget.mostSteps = MOST_STEPS_PER_TEST;
    try {
      const frames = engine.origins.framesOf(region);
      const results = frames.map((frame) => engine.budget.trace(() => engine.value(condition, frame)));
      const [frame] = frames;
      if (!frame || !results.every((result) => result !== undefined)) return undefined;
      return new Slicer(engine, engine.calls.end(frame)).slice({ results, effects: [] });
    } catch (error) {
      // A test that needs a library's source is of an object, and not worth the download.
      if (error instanceof TooLarge || error instanceof ModuleNeeded || isStackOverflow(error)) return undefined;
      throw error;
    }
  }
}

/** Most conditions are about errors and lookups, and tracing those would be time lost. */
function mayTestSettings(condition: Expr): boolean {
  return !exprsIn(condition).some((each) => each.kind === 'constant' && each.value === null);
}

function mentionsIn(syntax: Syntax, name: string, countsPointers: boolean): number {
  if (syntax.children.length === 0) return Number(syntax.text === name);
  const isPointer = syntax.type === 'pointer_type' && new RegExp(`^\\*(?:\\w+\\.)?${name}$`).test(syntax.text);
  return isPointer && !countsPointers
    ? 0
    : syntax.children.reduce((sum, child) => sum + mentionsIn(child, name, countsPointers), 0);
}
