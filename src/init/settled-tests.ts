// Whether the rendered settings fix the answer of a test in the controller's wiring.
import type { Controller } from '../chart/controller.js';
import { valuesOf } from '../chart/settings.js';
import { remembered, unique } from '../core/values.js';
import { parseBool } from '../decision/library/numbers.js';
import { inputId, termAt, type Input, type Literal, type Logic, type TermId } from '../decision/terms.js';

/** All that a term can be, or for a list all that it can hold. Undefined where that is not known. */
type Possible = readonly Literal[] | undefined;

const EITHER = [true, false];

/** The settings that keep a test from having an answer in every one of the containers. None if it may have it. */
export function ruledOutBy(containers: readonly Controller[], test: Logic, answer: boolean): string[] {
  const settings = containers.map((container) => {
    const reading = new Reading(test, container);
    return test.results.some((id) => reading.truthOf(id).includes(answer)) ? [] : reading.settings;
  });
  return settings.every(({ length }) => length > 0) ? unique(settings.flat()) : [];
}

/** Unlike the interpreter, it takes any round of a loop, and so any item of a list. */
class Reading {
  readonly settings: string[] = [];
  private readonly known = new Map<TermId, Possible>();

  constructor(
    private readonly logic: Logic,
    private readonly container: Controller,
  ) {}

  truthOf(id: TermId): readonly Literal[] {
    const possible = this.of(id);
    return possible?.every((each) => typeof each === 'boolean') ? possible : EITHER;
  }

  private of(id: TermId): Possible {
    return remembered(this.known, id, () => {
      const possible = this.computed(id);
      return possible && unique(possible);
    });
  }

  private computed(id: TermId): Possible {
    const term = termAt(this.logic, id);
    const [first = id, second = id, third = id] = term.args;
    if (term.op === 'constant') return [term.value];
    // A setting with arguments is overridden by them, or has a default that is worked out.
    if (term.op === 'input') return term.args.length === 0 ? this.scalar(term.input) : undefined;
    if (term.op === 'item') return this.itemsOf(first);
    if (term.op === 'isEmpty') return this.of(first)?.map((each) => each === '');
    if (term.op === 'if') {
      const arms = this.truthOf(first).map((holds) => this.of(holds ? second : third));
      return arms.every((arm) => arm !== undefined) ? arms.flat() : undefined;
    }
    if (term.op !== 'equal') return undefined;
    const [left, right] = [this.of(first), this.of(second)];
    return (
      right && left?.flatMap((one) => right.flatMap((other) => (typeof one === typeof other ? one === other : EITHER)))
    );
  }

  private scalar(input: Input): Possible {
    const texts = input.type === 'string' || input.type === 'bool' ? this.textsOf(input) : undefined;
    return input.type === 'bool' ? texts?.flatMap((text) => parseBool(text) ?? EITHER) : texts;
  }

  /** One library splits a value at commas and another does not. Some add to the default. */
  private itemsOf(list: TermId): Possible {
    const term = termAt(this.logic, list);
    if (term.op !== 'input' || term.args.length > 0 || term.input.type !== 'list') return undefined;
    const texts = this.textsOf(term.input);
    return texts && [...texts, term.input.default ?? ''].flatMap((text) => [text, ...text.split(',')]);
  }

  private textsOf(input: Input): string[] | undefined {
    const { kind, root } = input;
    if (kind !== 'flag' && kind !== 'gate' && kind !== 'env') return undefined;
    const given = valuesOf(this.container, kind, root);
    const fallback = input.default ?? (kind === 'env' ? '' : undefined);
    const texts = given?.length === 0 ? (fallback === undefined ? undefined : [fallback]) : given;
    if (texts) this.settings.push(inputId(input));
    return texts;
  }
}
