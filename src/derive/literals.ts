import { duration } from '../models/defaults.js';
import { COMPARES } from '../models/library.js';
import type { Slice } from './analysis.js';
import type { Naming } from './naming.js';

const NOT_THE_VALUE =
  /^(?:len|which|position|is|has|more|result|implementation|concat|sum|[-+*/%<]|==|strings\.(?:Index|Count|Compare)\w*)$/;
const LOOKS_INTO = /^(?:input|get|has|item|key|more|len|is|list|among|passed)$/;
const FIRST_IS_THE_VALUE = /^(?:get|item|key|slice|format|str(?:ings|conv)\.\w+)$/;

/** Reads from a slice the literals that its inputs are compared with, and which nodes those inputs are. */
export function* comparisons(
  { nodes }: Slice,
  live: Iterable<number>,
  naming: Naming,
): Generator<{ subjects: number[]; literals: string[] }> {
  const constants = (index: number): string[] =>
    outcomes(nodes, index).flatMap((each) => (nodes[each]?.value ? (naming.constant(each) ?? []) : []));
  for (const index of live) {
    const { op = '', args = [] } = nodes[index] ?? {};
    if ((op !== '==' && !COMPARES.test(op)) || naming.of(index).isKeyTest) continue;
    for (const arg of args) {
      const literals = constants(arg);
      const others = args.filter((other) => other !== arg);
      if (literals.length > 0) yield { subjects: subjectsOf(nodes, others, naming), literals };
    }
  }
}

function outcomes(nodes: Slice['nodes'], start: number): number[] {
  const seen = new Set([start]);
  for (const index of seen) if (nodes[index]?.op === 'if') for (const arm of nodes[index].args.slice(1)) seen.add(arm);
  return [...seen].filter((index) => nodes[index]?.op !== 'if');
}

/** The inputs whose values flow into some nodes, changed or not. */
function subjectsOf(nodes: Slice['nodes'], starts: readonly number[], naming: Naming): number[] {
  const seen = new Set(starts);
  const subjects: number[] = [];
  for (const index of seen) {
    const { op = '', args = [] } = nodes[index] ?? {};
    const isNamed = op !== 'if' && naming.of(index).names.length > 0;
    if (NOT_THE_VALUE.test(op)) continue;
    if (isNamed) subjects.push(index);
    const onward =
      op === 'if'
        ? args.slice(1)
        : isNamed
          ? args.filter((arg) => nodes[arg]?.op === 'among')
          : FIRST_IS_THE_VALUE.test(op)
            ? args.slice(0, 1)
            : args;
    for (const arg of onward) seen.add(arg);
  }
  return subjects;
}

/** The nodes that the outputs still reach when no key of a scan passes its test. */
export function reachedWithoutKeys({ nodes }: Slice, roots: readonly number[], naming: Naming): Set<number> {
  // Nodes that come out alike under that assumption get one form, so that a choice between them drops out.
  const forms: (number | boolean)[] = [];
  const numbers = new Map<string, number>();
  const decided = new Map<number, number>();
  nodes.forEach(({ op, args, value }, index) => {
    const [when, then, otherwise] = args.map((arg) => forms[arg]);
    const isDecided = op === 'if' && (typeof when === 'boolean' || then === otherwise);
    const arm = isDecided ? args[when === false ? 2 : 1] : undefined;
    const key = JSON.stringify([op, args.map((arg) => forms[arg]), value]);
    if (!numbers.has(key)) numbers.set(key, index);
    if (arm !== undefined) decided.set(index, arm);
    const truth = naming.of(index).isKeyTest ? false : typeof value === 'boolean' ? value : undefined;
    forms.push(truth ?? forms[arm ?? -1] ?? numbers.get(key) ?? index);
  });
  const reached = new Set(roots);
  for (const index of reached) {
    if (typeof forms[index] === 'boolean') continue;
    const arm = decided.get(index);
    for (const arg of arm === undefined ? naming.of(index).args : [arm]) reached.add(arg);
  }
  return reached;
}

/** The constant that takes a node's place when it is not set: `if v := os.Getenv(k); v != "" { return v }; return d`. */
export function fallbackOf({ nodes }: Slice, live: Iterable<number>, setting: number): string | undefined {
  const testsIt = (index: number | undefined): boolean => {
    const { op, args = [] } = nodes[index ?? -1] ?? {};
    return (op === 'result' || (op === '==' && !nodes[args[1] ?? -1]?.value)) && args[0] === setting;
  };
  const readsAsBoolean = (index: number): boolean =>
    nodes[index]?.op === 'strconv.ParseBool' ||
    nodes[index]?.args.some((arg) => /^(?:true|false|yes|no|on|off|1|0)$/.test(String(nodes[arg]?.value))) === true;
  for (const index of live) {
    const { op, args = [] } = nodes[index] ?? {};
    const [when, then, otherwise] = args;
    if (op !== 'if' || !testsIt(when)) continue;
    const [unset, set] = nodes[when ?? -1]?.op === '==' ? [then, otherwise] : [otherwise, then];
    const spelled = nodes[set ?? -1]?.op === 'concat' ? inPlaceOf(nodes, setting, set ?? -1, unset ?? -1) : undefined;
    if (spelled !== undefined) return spelled;
    const fallback = nodes[unset ?? -1];
    const isUsed =
      set !== undefined &&
      outcomes(nodes, set).some((each) => each === setting || (each !== when && nodes[each]?.args.includes(setting)));
    if (fallback?.op !== 'constant' || !isUsed) continue;
    if (typeof fallback.value === 'boolean' && !outcomes(nodes, set).some(readsAsBoolean)) continue;
    const isDuration = nodes.some((node) => node.op === 'time.ParseDuration' && node.args[0] === setting);
    return isDuration && typeof fallback.value === 'number' ? duration(fallback.value) : String(fallback.value ?? '');
  }
  return undefined;
}

/** The nodes that are handed whole to something, as opposed to being looked into or tested for being there. */
export function usedWhole({ nodes, outputs }: Slice, live: Iterable<number>): Set<number> {
  const whole = new Set(outputs);
  for (const index of live) {
    const { op = '', args = [] } = nodes[index] ?? {};
    const isPresence = op === '==' && nodes[args[1] ?? -1]?.op === 'constant';
    if (!isPresence && !LOOKS_INTO.test(op)) for (const arg of args) whole.add(arg);
  }
  return whole;
}

/** The text that `plain` has where the concatenation `spelled` has a setting. */
function inPlaceOf(nodes: Slice['nodes'], setting: number, spelled: number, plain: number): string | undefined {
  const partsOf = (index: number): number[] => (nodes[index]?.op === 'concat' ? nodes[index].args : [index]);
  const text = (parts: number[]): string =>
    parts.map((part) => (nodes[part]?.op === 'constant' ? String(nodes[part].value) : '\0')).join('');
  const parts = partsOf(spelled);
  const at = parts.indexOf(setting);
  const [before, after, whole] = [text(parts.slice(0, at)), text(parts.slice(at + 1)), text(partsOf(plain))];
  const middle = whole.slice(before.length, whole.length - after.length);
  return at >= 0 && before + middle + after === whole && !middle.includes('\0') ? middle : undefined;
}
