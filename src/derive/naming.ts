import { remember } from '../core/memo.js';
import { unique } from '../core/values.js';
import {
  definitionOf,
  inputName,
  isField,
  isUnknownFor,
  keyMapOf,
  termAt,
  type Input,
  type Logic,
  type Term,
  type TermId,
} from '../decision/terms.js';
import { likelyName } from '../go/index.js';
import { COMPARES, isStandard } from '../models/library.js';
import { Possibilities } from './possibilities.js';
import type { InputSymbol } from './types.js';

export type Name = Pick<InputSymbol, 'kind' | 'name' | 'object' | 'default' | 'why'>;

/** What one term consults. */
interface Mention {
  names: Name[];
  /** The terms that are consulted too. */
  args: readonly TermId[];
  /** It stands for every key of a map, unless the tests on the keys leave it none to stand for. */
  isScan?: boolean;
  /** It asks only whether a map is empty, which counts where no key of that map is read. */
  isGuard?: boolean;
  /** A test that picks keys out of a scan. */
  isKeyTest?: boolean;
}

const MOST_SPELLINGS = 500;
const WHOLE_KEY = /^[\w-]+(?:\.[\w-]+)+\/[\w.-]+$/;

/** Names the terms of a decision as a policy author sees them. */
export class Naming {
  readonly possibilities: Possibilities;
  private readonly known = new Map<TermId, Mention>();
  private readonly spelt = new Map<TermId, string[]>();

  constructor(
    private readonly logic: Logic,
    /** By package and member. */
    private readonly entry: string,
  ) {
    this.possibilities = new Possibilities(logic);
  }

  of(id: TermId): Mention {
    let mention = this.known.get(id);
    if (!mention) this.known.set(id, (mention = this.find(termAt(this.logic, id))));
    return mention;
  }

  private find(term: Term): Mention {
    const { op, args } = term;
    const [first, second] = args;
    if (term.op === 'input') return this.input(term.input, args);
    if (term.op === 'unknown' && term.cause === 'unresolved')
      return { names: [{ kind: 'unresolved', name: term.name ?? '', why: term.why }], args };
    if (op === 'round' || op === 'carried') return { names: [], args: definitionOf(this.logic, term) };
    if (op === 'if') return { names: this.foreignCondition(first), args };
    const whole = this.inputAt(first);
    const map = whole && keyMapOf(whole);
    const beyond = whole ? [...termAt(this.logic, first).args, ...args.slice(1)] : args;
    if (map && (op === 'get' || op === 'has')) {
      const keys = this.spellings(second).filter((key) => /^[^/]/.test(key));
      return { names: keys.map((name) => ({ ...map, name })), args: beyond, isScan: keys.includes('*') };
    }
    if (map && (op === 'key' || op === 'item')) return { names: [{ ...map, name: '*' }], args: beyond, isScan: true };
    // That an object or a map of keys is there at all is not an input of its own.
    if ((op === 'isNil' || op === 'isEmpty') && (map !== undefined || (whole?.path.length === 0 && isField(whole))))
      return { names: map ? [{ ...map, name: '*' }] : [], args: beyond, isGuard: true };
    if (op === 'more' && map) return { names: [], args: beyond };
    return this.keyTest(term) ?? { names: this.element(term), args };
  }

  private input(input: Input, args: readonly TermId[]): Mention {
    const { kind, root } = input;
    if (kind === 'lookup') return { names: [{ kind, name: root }], args: [] };
    if (kind === 'flag' || kind === 'env' || kind === 'gate')
      return { names: [{ kind, name: root, default: input.default }], args };
    const map = keyMapOf(input);
    return map ? { names: [{ ...map, name: '*' }], args, isScan: true } : { names: fieldName(input, this.entry), args };
  }

  /** `key == "x"` or `strings.HasPrefix(key, "x")` in a loop over a map. */
  private keyTest(term: Term): Mention | undefined {
    const test = comparisonOf(term);
    const [subject, pattern] = term.args;
    const scanned = test === undefined ? undefined : termAt(this.logic, subject);
    const whole = scanned?.op === 'key' ? this.inputAt(scanned.args[0]) : undefined;
    const map = whole && keyMapOf(whole);
    if (!map) return undefined;
    const isExact = test === 'equal' || test === 'strings.EqualFold';
    const before = isExact || test === 'strings.HasPrefix' ? '' : '*';
    const after = isExact || test === 'strings.HasSuffix' ? '' : '*';
    const names = this.spellings(pattern)
      .filter(Boolean)
      .map((text) => ({ ...map, name: `${before}${text}${after}`.replace(/\*+/g, '*') }));
    return { names, args: term.args.slice(1), isKeyTest: true };
  }

  /** `data["key"]` of a map that holds neither annotations nor labels. */
  private element({ op, args: [collection, key] }: Term): Name[] {
    if (op !== 'get' && op !== 'has') return [];
    const [whole, text] = [this.elementAt(collection), this.textAt(key)];
    if (!whole || whole.path.length === 0 || text === undefined) return [];
    return fieldName(whole, this.entry).map((name) => ({ ...name, name: `${name.name}[${text}]`, default: undefined }));
  }

  /** An input, or an element of one. */
  private elementAt(id: TermId | undefined): Input | undefined {
    const { op, args } = termAt(this.logic, id);
    if (op !== 'get' && op !== 'item') return this.inputAt(id);
    const whole = this.elementAt(args[0]);
    const last = whole?.path.at(-1);
    return whole && last !== undefined
      ? { ...whole, path: [...whole.path.slice(0, -1), `${last}[${this.textAt(args[1]) ?? ''}]`] }
      : undefined;
  }

  /** A variable of another module that is used as a condition could be anything. */
  private foreignCondition(id: TermId | undefined): Name[] {
    let term = termAt(this.logic, id);
    while ((term.op === 'field' || term.op === 'method') && term.args.length === 1)
      term = termAt(this.logic, term.args[0]);
    const [, path, member = ''] =
      /^(.*)\.(.*)$/.exec(term.op === 'unknown' && term.cause === 'module' ? (term.name ?? '') : '') ?? [];
    if (path === undefined || isStandard(path)) return [];
    return [{ kind: 'unresolved', name: `${likelyName(path)}.${member}`, why: 'it is set in another module' }];
  }

  private inputAt(id: TermId | undefined): Input | undefined {
    const term = this.logic.terms[id ?? -1];
    return term?.op === 'input' ? term.input : undefined;
  }

  private textAt(id: TermId | undefined): string | undefined {
    const term = termAt(this.logic, id);
    return term.op === 'constant' && typeof term.value === 'string' ? term.value : undefined;
  }

  /** The strings that a term can be, with `*` for what is not known. A setting counts as its default. */
  private spellings(id: TermId | undefined): string[] {
    const possible = id === undefined ? [] : this.possibilities.of(id);
    return unique(
      possible.flatMap((each) => remember(this.spelt, each, () => this.spell(termAt(this.logic, each)), ['*'])),
    );
  }

  private spell(term: Term): string[] {
    if (term.op === 'constant') return [String(term.value ?? '')];
    if (isUnknownFor(term, 'among')) return term.args.flatMap((arg) => this.spellings(arg));
    if (term.op === 'format' && /^%[svdt]$/.test(this.textAt(term.args[1]) ?? '')) return this.spellings(term.args[0]);
    if (term.op === 'concat') {
      const joined = term.args.reduce(
        (starts, arg) => {
          const ends = this.spellings(arg);
          return starts.flatMap((start) =>
            (starts.length * ends.length > MOST_SPELLINGS ? ['*'] : ends).map((text) => start + text),
          );
        },
        [''],
      );
      return joined.map((text) => text.replace(/\*+/g, '*'));
    }
    if (term.op !== 'input') return ['*'];
    // State that is fed by settings or constants which are whole keys holds one of them.
    const keys = term.input.kind === 'state' ? this.spellings(term.args[0]).filter((text) => WHOLE_KEY.test(text)) : [];
    return keys.length > 0 ? keys : [this.defaultAnywhere(term, term.input) ?? '*'];
  }

  /** A flag may be defined more than once, for two parsers or with and without a default. */
  private defaultAnywhere(term: Term, input: Input): string | undefined {
    const twins = isField(input)
      ? []
      : this.logic.terms.filter((each) => each.op === 'input' && each.input.root === input.root);
    return [term, ...twins].map((each) => this.defaultOf(each)).find(Boolean);
  }

  private defaultOf(term: Term): string | undefined {
    if (term.op === 'input' && (term.input.default !== undefined || term.input.kind !== 'config'))
      return term.input.default;
    const feeds = term.op === 'input' || isUnknownFor(term, 'among') ? term.args : [];
    return feeds.map((id) => this.defaultOf(termAt(this.logic, id))).find(Boolean);
  }
}

/** The name of the test, if a term compares its first argument with the others. */
export function comparisonOf(term: Term): string | undefined {
  if (term.op === 'equal' || term.op === 'isEmpty') return 'equal';
  return term.op === 'call' && COMPARES.test(term.name) ? term.name : undefined;
}

function fieldName(input: Input, entry: string): Name[] {
  const { kind, root, path } = input;
  const [first = ''] = path;
  if (kind === 'state' && /^parameter |^receiver$/.test(first)) {
    const name = `${root === 'entry' ? entry : root}.${first.replace(' ', '')}`;
    return [{ kind: 'unresolved', name, why: 'what its callers pass could not be traced to an object or a setting' }];
  }
  return kind === 'envelope' && path.length === 0
    ? []
    : [{ kind: 'field', name: inputName(input), default: input.default }];
}
