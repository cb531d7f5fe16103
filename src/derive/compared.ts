import { COMPARES } from './models/library.js';
import type { Naming } from './naming.js';
import type { Slice } from './slice.js';

const NOT_THE_VALUE =
  /^(?:len|which|position|is|has|more|result|implementation|[-+*/%<]|==|strings\.(?:Index|Count|Compare)\w*)$/;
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
    const literals = args.flatMap(constants);
    if (literals.length > 0) yield { subjects: subjectsOf(nodes, args, naming), literals };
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
  const truths: (boolean | undefined)[] = [];
  nodes.forEach(({ op, args, value }, index) => {
    const [when, then, otherwise] = args.map((arg) => truths[arg]);
    const isTest = naming.of(index).isKeyTest === true;
    if (op !== 'if') truths.push(isTest ? false : typeof value === 'boolean' ? value : undefined);
    else truths.push(when === undefined ? (then === otherwise ? then : undefined) : when ? then : otherwise);
  });
  const reached = new Set(roots);
  for (const index of reached) {
    const { op, args = [] } = nodes[index] ?? {};
    if (truths[index] !== undefined) continue;
    const when = op === 'if' ? truths[args[0] ?? -1] : undefined;
    for (const arg of when === undefined ? naming.of(index).args : args.slice(when ? 1 : 2, when ? 2 : 3))
      reached.add(arg);
  }
  return reached;
}

/** The constant that takes a node's place when it is not set: `if v := os.Getenv(k); v != "" { return v }; return d`. */
export function fallbackOf({ nodes }: Slice, live: Iterable<number>, setting: number): string | undefined {
  const testsIt = (index: number | undefined): boolean => {
    const { op, args = [] } = nodes[index ?? -1] ?? {};
    return (op === 'result' || (op === '==' && !nodes[args[1] ?? -1]?.value)) && args[0] === setting;
  };
  for (const index of live) {
    const { op, args = [] } = nodes[index] ?? {};
    const [when, then, otherwise] = args;
    if (op !== 'if' || !testsIt(when)) continue;
    const [unset, set] = nodes[when ?? -1]?.op === '==' ? [then, otherwise] : [otherwise, then];
    const fallback = nodes[unset ?? -1];
    const isUsed =
      set !== undefined && outcomes(nodes, set).some((each) => each === setting || nodes[each]?.args.includes(setting));
    if (fallback?.op === 'constant' && isUsed) return String(fallback.value ?? '');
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
