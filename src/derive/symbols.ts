import { groupBy, unique } from '../core/values.js';
import { outputsOf, termAt, type Logic } from '../decision/terms.js';
import { likelyName, lineage, textOf, type Declaration, type Site, type Value } from '../go/index.js';
import type { ControllerDomain, Reading } from '../models/controller-domain.js';

import { fallbackOf } from './fallbacks.js';
import { comparisons, reachedWithoutKeys, usedWhole } from './literals.js';
import { Naming, type Name } from './naming.js';
import { precedence } from './precedence.js';
import type { Slicer } from './slicer.js';
import type { InputSymbol, SourceLine } from './types.js';

interface Found extends Name {
  terms: Set<number>;
  values: Set<string>;
}

const MOST_LINES = 5;

/** Reads a decision's inputs off its terms. */
export class SymbolReader {
  private readonly naming: Naming;
  private readonly found = new Map<string, Found>();
  private readonly atTerm = new Map<number, Found[]>();
  private readonly roots: number[];
  private readonly moments = new Map<Found, number[] | undefined>();

  constructor(
    private readonly logic: Logic,
    private readonly slicer: Slicer,
    private readonly domain: ControllerDomain,
    private readonly entry: Declaration,
  ) {
    this.naming = new Naming(logic, `${likelyName(entry.file.pkg.importPath)}.${entry.name}`);
    this.roots = outputsOf(logic);
  }

  read(): InputSymbol[] {
    const { logic, naming, roots } = this;
    const live = this.reach(roots);
    const asked = this.reach(
      [...live].flatMap((index) => this.slicer.questions.get(index) ?? []),
      true,
    );
    const unfiltered = reachedWithoutKeys(logic, [...roots, ...asked], naming);
    for (const index of new Set([...live, ...asked])) {
      const { names, isScan } = naming.of(index);
      const wanted = names.filter(
        (name) => (live.has(index) || isAskedFor(name)) && !(isScan && name.name === '*' && !unfiltered.has(index)),
      );
      this.atTerm.set(
        index,
        wanted.map((name) => this.record(name, index)),
      );
    }
    for (const { subjects, literals } of comparisons(logic, live, naming)) {
      for (const symbol of subjects.flatMap((index) => this.subjectAt(index)))
        for (const text of literals) symbol.values.add(text);
    }
    const ordered = precedence(logic, roots, {
      symbolsAt: (index) => [...this.askedBy(index), ...(this.atTerm.get(index) ?? [])],
      argsOf: (index) => naming.of(index).args,
      isReadBefore: (first, second) => isEarlier(this.moment(first), this.moment(second)),
    });
    const whole = usedWhole(logic, live);
    const isGuard = ({ terms }: Found): boolean => [...terms].every((index) => naming.of(index).isGuard);
    const guarded = (guard: Found): boolean =>
      ordered.some((each) => each !== guard && each.kind === guard.kind && each.object === guard.object);
    const telling = ordered.filter((symbol) => !isGuard(symbol) || !guarded(symbol));
    return withIds(
      withoutContainers(telling, (symbol) => [...symbol.terms].some((index) => whole.has(index))).map((symbol) =>
        this.describe(symbol, live),
      ),
    );
  }

  private reach(starts: readonly number[], intoQuestions = false): Set<number> {
    const reached = new Set(starts);
    for (const index of reached) {
      for (const arg of [...this.naming.of(index).args, ...((intoQuestions && this.slicer.questions.get(index)) || [])])
        reached.add(arg);
    }
    return reached;
  }

  private askedBy(index: number): Found[] {
    const questions = this.slicer.questions.get(index);
    return questions
      ? [...this.reach(questions, true)].flatMap((each) => this.atTerm.get(each) ?? []).filter(isAskedFor)
      : [];
  }

  /** A value met in a filtered scan belongs to the keys that the filter lets through. */
  private subjectAt(index: number): Found[] {
    const own = this.atTerm.get(index) ?? [];
    const [scanned] = this.naming.of(index).names;
    if (own.length > 0 || !scanned) return own;
    return [...this.found.values()].filter(
      ({ kind, terms }) => kind === scanned.kind && [...terms].some((each) => this.naming.of(each).isKeyTest),
    );
  }

  private record(name: Name, index: number): Found {
    const key = [name.kind, name.name, name.object].join(' ');
    const symbol = this.found.get(key) ?? { ...name, terms: new Set<number>(), values: new Set<string>() };
    symbol.terms.add(index);
    symbol.default ??= name.default;
    this.found.set(key, symbol);
    return symbol;
  }

  private describe(symbol: Found, live: Set<number>): Omit<InputSymbol, 'id'> {
    const { kind, name, object, why, terms, values } = symbol;
    const fallback = kind === 'env' ? this.fallback(terms, live) : undefined;
    const optional = {
      object,
      default: symbol.default ?? fallback,
      values: values.size > 0 ? [...values].sort() : undefined,
      why,
    };
    return {
      kind,
      name,
      ...Object.fromEntries(Object.entries(optional).filter(([, value]) => value !== undefined)),
      at: this.lines(symbol),
    };
  }

  private fallback(settings: ReadonlySet<number>, live: ReadonlySet<number>): string {
    const texts = [...settings].map((id) => fallbackOf(this.logic, [...this.slicer.fallbacksFor(id), ...live], id));
    return texts.find((text) => text !== undefined) ?? '';
  }

  private valuesOf({ terms }: Found): Value[] {
    return [...terms].flatMap((index) => {
      const subject = this.naming.of(index).isKeyTest
        ? termAt(this.logic, termAt(this.logic, index).args[0]).args[0]
        : index;
      return this.slicer.origins.get(subject ?? index) ?? [];
    });
  }

  private readings(symbol: Found): Reading[] {
    const all = this.valuesOf(symbol).flatMap((value) => this.domain.readings.get(value) ?? []);
    const inside = all.filter(({ position }) => !position.frame.isWiring);
    return inside.length > 0 ? inside : all;
  }

  private lines(symbol: Found): SourceLine[] {
    const defined = this.valuesOf(symbol).flatMap((value) => (value.kind === 'source' ? [value.site] : []));
    const sites = defined.length > 0 ? defined : this.readings(symbol).map((reading) => whereNamed(reading, symbol));
    const own = sites.filter(({ file }) => file.pkg.origin === 'local' || file.pkg.origin === 'vendor');
    const lines = (own.length > 0 ? own : [{ file: this.entry.file, offset: this.entry.syntax.start }]).map(
      ({ file, offset }) => ({
        file: file.path,
        line: file.line(offset),
      }),
    );
    return [...groupBy(lines, ({ file, line }) => `${file}:${line}`).values()]
      .map(([first]) => first)
      .slice(0, MOST_LINES);
  }

  /** When the decision first reads a symbol, as the place reached in each frame from the entry down. */
  private moment(symbol: Found): number[] | undefined {
    if (!this.moments.has(symbol)) {
      const moments = this.readings(symbol)
        .filter(({ position }) => !position.frame.isWiring)
        .map(({ position }) =>
          lineage(position)
            .map(({ point }) => point.order)
            .reverse(),
        );
      this.moments.set(symbol, moments.sort((a, b) => (isEarlier(a, b) ? -1 : 1))[0]);
    }
    return this.moments.get(symbol);
  }
}

function isEarlier(first: number[] | undefined, second: number[] | undefined): boolean {
  const at = first?.findIndex((order, index) => order !== second?.[index]) ?? -1;
  return (first?.[at] ?? Infinity) < (second?.[at] ?? -Infinity);
}

/** What a lookup is asked counts where it is a key, or a field that says more than which object it is. */
function isAskedFor({ kind, name }: Name): boolean {
  return kind === 'annotation' || kind === 'label' || (kind === 'field' && /\.(?:spec|status|data)\b/.test(name));
}

/** A key is read deep in some parser. The line that helps is the one that hands it the key. */
function whereNamed({ site, position }: Reading, { kind, name }: Name): Site {
  let found = site;
  for (const { frame } of lineage(position)) {
    const { call, from, routine } = frame;
    if (!call || !from) continue;
    const isHanded =
      (kind === 'annotation' || kind === 'label') &&
      routine.parameters.some(({ initial }) => {
        const text = textOf(frame.values.get(initial));
        return text && name.endsWith(text);
      });
    if (!isHanded && found.file.pkg.origin !== 'model') break;
    found = { file: from.frame.routine.declaration.file, offset: call.at };
  }
  return found;
}

/** A field that is only a way to others gives them its place in the order. */
function withoutContainers(ordered: readonly Found[], isUsedWhole: (symbol: Found) => boolean): Found[] {
  const contains = (outer: Found, inner: Found): boolean =>
    outer.kind === 'field' &&
    (inner.kind === 'field'
      ? /^[.[]/.test(inner.name.slice(outer.name.length)) && inner.name.startsWith(outer.name)
      : inner.object !== undefined && `${inner.object}.metadata.`.startsWith(`${outer.name.replace(/\[\]$/, '')}.`));
  const innermost = ordered.filter(
    (outer) => (outer.name.includes('.') && isUsedWhole(outer)) || !ordered.some((inner) => contains(outer, inner)),
  );
  const heirOf = (symbol: Found): Found[] =>
    innermost.includes(symbol)
      ? [symbol]
      : symbol.name.includes('.')
        ? innermost.filter((inner) => contains(symbol, inner)).slice(0, 1)
        : [];
  return unique(ordered.flatMap(heirOf));
}

function withIds(symbols: Omit<InputSymbol, 'id'>[]): InputSymbol[] {
  const alike = groupBy(symbols, ({ kind, name }) => `${kind}:${name}`);
  return symbols.map((symbol) => {
    const id = `${symbol.kind}:${symbol.name}`;
    return { id: (alike.get(id)?.length ?? 0) > 1 ? `${id}@${symbol.object ?? ''}` : id, ...symbol };
  });
}
