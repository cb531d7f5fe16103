import { remember } from '../core/memo.js';
import { isOp, likelyName, type Value, type ValueOf } from '../go/index.js';
import type { Input, Inputs } from '../models/inputs.js';
import { COMPARES, isStandard } from '../models/library.js';
import type { Slicer } from './slicer.js';
import type { InputSymbol } from './types.js';

export type Name = Pick<InputSymbol, 'kind' | 'name' | 'object' | 'default' | 'why'>;

/** What one node of a slice consults. */
interface Mention {
  names: Name[];
  /** The arguments that are consulted too. */
  args: readonly number[];
  /** It stands for every key of a map, unless the tests on the keys leave it none to stand for. */
  isScan?: boolean;
  /** It asks only whether a map is empty, which counts where no key of that map is read. */
  isGuard?: boolean;
  /** A test that picks keys out of a scan. */
  isKeyTest?: boolean;
}

const MOST_SPELLINGS = 500;
const WHOLE_KEY = /^[\w-]+(?:\.[\w-]+)+\/[\w.-]+$/;

/** Names the nodes of a slice as a policy author sees them. */
export class Naming {
  private readonly known = new Map<number, Mention>();
  private readonly spelt = new Map<number, string[]>();

  constructor(
    private readonly slicer: Slicer,
    private readonly inputs: Inputs,
    /** By package and member. */
    private readonly entry: string,
  ) {}

  of(index: number): Mention {
    let mention = this.known.get(index);
    if (!mention) this.known.set(index, (mention = this.find(index)));
    return mention;
  }

  constant(index: number | undefined): string | undefined {
    const node = this.slicer.nodes[index ?? -1];
    return node?.op === 'constant' && node.value !== null && typeof node.value !== 'boolean'
      ? String(node.value)
      : undefined;
  }

  private find(index: number): Mention {
    const { op, args } = this.slicer.nodes[index] ?? { op: '', args: [] };
    const [value] = this.slicer.origins[index] ?? [];
    const [first, second] = args;
    if (value?.kind === 'source')
      return { names: [{ kind: value.source, name: value.name, default: value.default, why: value.why }], args };
    if (value?.kind === 'input') {
      const map = this.keyMap(index);
      return map
        ? { names: [{ ...map, name: '*' }], args, isScan: true }
        : { names: fieldName(value, this.entry), args };
    }
    if (op === 'if') return { names: this.foreignCondition(first), args };
    const map = this.keyMap(first);
    const beyond = [...(this.slicer.nodes[first ?? -1]?.args ?? []), ...args.slice(1)];
    if (map && (op === 'get' || op === 'has')) {
      const keys = this.spellings(second).filter((key) => /^[^/]/.test(key));
      return { names: keys.map((name) => ({ ...map, name })), args: beyond, isScan: keys.includes('*') };
    }
    if (map && (op === 'key' || op === 'item')) return { names: [{ ...map, name: '*' }], args: beyond, isScan: true };
    const isEmptiness = op === '==' && this.slicer.nodes[second ?? -1]?.op === 'constant' && !this.constant(second);
    if (isEmptiness && this.isWhole(first))
      return { names: map ? [{ ...map, name: '*' }] : [], args: beyond, isGuard: true };
    if (op === 'more' && map) return { names: [], args: beyond };
    return this.keyTest(op, args) ?? this.element(value, op, args) ?? { names: [], args };
  }

  /** `key == "x"` or `strings.HasPrefix(key, "x")` in a loop over a map. */
  private keyTest(op: string, args: readonly number[]): Mention | undefined {
    const [subject, pattern] = args;
    const scanned = this.slicer.nodes[subject ?? -1];
    const map = scanned?.op === 'key' ? this.keyMap(scanned.args[0]) : undefined;
    if (!map || (op !== '==' && !COMPARES.test(op))) return undefined;
    const before = op === '==' || op === 'strings.EqualFold' || op === 'strings.HasPrefix' ? '' : '*';
    const after = op === '==' || op === 'strings.EqualFold' || op === 'strings.HasSuffix' ? '' : '*';
    const names = this.spellings(pattern)
      .filter(Boolean)
      .map((text) => ({
        ...map,
        name: `${before}${text}${after}`.replace(/\*+/g, '*'),
      }));
    return { names, args: args.slice(1), isKeyTest: true };
  }

  /** `data["key"]` of a map that holds neither annotations nor labels. */
  private element(value: Value | undefined, op: string, args: readonly number[]): Mention | undefined {
    if (value?.kind !== 'operation' || (op !== 'get' && op !== 'has')) return undefined;
    const [collection, key] = value.args;
    const whole = collection && this.inputs.inputOf(collection);
    if (!whole || whole.path.length === 0 || key?.kind !== 'constant' || typeof key.value !== 'string')
      return undefined;

    return {
      names: fieldName(whole, this.entry).map((name) => ({
        ...name,
        name: `${name.name}[${String(key.value)}]`,
        default: undefined,
      })),
      args,
    };
  }

  /** A variable of another module that is used as a condition could be anything. */
  private foreignCondition(index: number | undefined): Name[] {
    let [value] = this.slicer.origins[index ?? -1] ?? [];
    while (value?.kind === 'operation' && isOp(value, 'field', 'method') && value.args.length === 1)
      [value] = value.args;
    if (value?.kind !== 'external' || isStandard(value.member.path)) return [];
    return [
      {
        kind: 'unresolved',
        name: `${likelyName(value.member.path)}.${value.member.name}`,
        why: 'it is set in another module',
      },
    ];
  }

  /** Whether a node is an object or a map of keys: that it is there at all is not an input of its own. */
  private isWhole(index: number | undefined): boolean {
    const [value] = this.slicer.origins[index ?? -1] ?? [];
    return value?.kind === 'input' && (value.path.length === 0 || this.keyMap(index) !== undefined);
  }

  private keyMap(index: number | undefined): Pick<Name, 'kind' | 'object'> | undefined {
    const [value] = this.slicer.origins[index ?? -1] ?? [];
    if (value?.kind !== 'input') return undefined;
    const last = value.path.at(-1)?.toLowerCase();
    const isMetadata = value.path.at(-2) === 'metadata' || value.role === 'state' || value.role === 'carrier';
    if (!isMetadata || (last !== 'annotations' && last !== 'labels')) return undefined;
    const object = value.role === 'object' ? [value.root, ...value.path.slice(0, -2)].join('.') : value.root;
    return { kind: last === 'labels' ? 'label' : 'annotation', object };
  }

  /** The strings that a node can be, with `*` for what is not known. A setting counts as its default. */
  private spellings(index = -1): string[] {
    return remember(this.spelt, index, () => this.spell(index), []);
  }

  private spell(index: number): string[] {
    const node = this.slicer.nodes[index];
    if (node?.op === 'constant') return [String(node.value ?? '')];
    if (node?.op === 'if') return [...new Set(node.args.slice(1).flatMap((arg) => this.spellings(arg)))];
    if (node?.op === 'among') return [...new Set(node.args.flatMap((arg) => this.spellings(arg)))];
    if (node?.op === 'concat') {
      const joined = node.args.reduce(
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
    const [value] = this.slicer.origins[index] ?? [];
    // State that is fed by settings or constants which are whole keys holds one of them.
    const fed = value?.kind === 'input' && value.role === 'state' ? this.spellings(node?.args[0]) : [];
    const keys = fed.filter((text) => WHOLE_KEY.test(text));
    return keys.length > 0 ? keys : [(value && this.defaultAnywhere(value)) || '*'];
  }

  /** A flag may be defined more than once, for two parsers or with and without a default. */
  private defaultAnywhere(value: Value): string | undefined {
    const twins =
      value.kind === 'source'
        ? this.slicer.origins.flat().filter((each) => each.kind === 'source' && each.name === value.name)
        : [];
    return [value, ...twins].map(defaultOf).find(Boolean);
  }
}

function defaultOf(value: Value): string | undefined {
  if (value.kind === 'operation') return value.name === 'among' ? value.args.map(defaultOf).find(Boolean) : undefined;
  if (value.kind === 'input')
    return value.default ?? (value.via && value.role === 'config' ? defaultOf(value.via) : undefined);
  return value.kind === 'source' ? value.default : undefined;
}

function fieldName({ role, root, path, default: initial }: Input | ValueOf<'input'>, entry: string): Name[] {
  const [first = ''] = path;
  if (role === 'state' && /^parameter |^receiver$/.test(first)) {
    const name = `${root === 'entry' ? entry : root}.${first.replace(' ', '')}`;
    return [{ kind: 'unresolved', name, why: 'what its callers pass could not be traced to an object or a setting' }];
  }
  return role === 'carrier' && path.length === 0
    ? []
    : [{ kind: 'field', name: [root, ...path].join('.'), default: initial }];
}
