// Whether a result only explains a decision to a person.
import {
  argsOf,
  exprsIn,
  leavesOf,
  textOf,
  type Value,
  looksLike,
  nameOf,
  pathTo,
  type CallStep,
  type Declaration,
  type Engine,
  type Expr,
  type Variable,
} from '../go/index.js';
import { MAKES_ERROR, VERDICTS } from './library.js';

const DEEPEST_RETURN = 3;

/** A further result without the sentences that it may hold, if these only explain the answer to a person. */
export function withoutWording(engine: Engine, value: Value, entry: Declaration, index: number): Value {
  const { graph } = engine;
  const sentenceIn = (leaf: Value): string | undefined =>
    [leaf, ...argsOf(leaf, 'concat')].map(textOf).find((text) => looksLike('sentence', text ?? ''));
  const sentence = leavesOf(value).map(sentenceIn).find(Boolean);
  if (sentence === undefined || !isOnlyReported(engine, entry, index)) return value;
  engine.guess('sentence', sentence, { file: entry.file, offset: entry.syntax.start });
  return graph.map(value, (leaf) => (sentenceIn(leaf) === undefined ? leaf : graph.constant('')));
}

/** Whether the callers of a function do nothing with one of its results but log it or put it into a message. */
function isOnlyReported(engine: Engine, declaration: Declaration, index: number, depth = 0): boolean {
  const calls = engine.budget.bounded(() => engine.usages.callsOf(declaration));
  return calls !== undefined && calls.every((call) => staysWording(engine, call, index, depth));
}

function staysWording(engine: Engine, call: CallStep, index: number, depth: number): boolean {
  const { routine } = call.before.block.region;
  const { calls, sets } = engine.typing.lowered(routine.declaration);
  const holders = new Set<Variable>();
  const carries = (expr: Expr): boolean => {
    if (expr.kind === 'local') return holders.has(expr.variable) || carries(expr.variable.initial);
    if (expr.kind !== 'result') return exprsIn(expr).some((part) => part !== expr && isLeaf(part) && carries(part));
    return expr.call === call ? expr.index === index : !tells(engine, expr.call) && expr.call.args.some(carries);
  };
  for (const { target, value } of sets) {
    if (!carries(value)) continue;
    if (target.kind !== 'local') return false;
    holders.add(target.variable);
  }
  const isTested = [...calls, ...sets].some(({ before }) =>
    pathTo(before.block).some(({ condition }) => carries(condition)),
  );
  const isPassedUp = (result: Variable, at: number): boolean =>
    holders.has(result) &&
    (routine.isLiteral || depth === DEEPEST_RETURN || !isOnlyReported(engine, routine.declaration, at, depth + 1));
  const isUsed = (step: CallStep): boolean =>
    step.args.some(carries) && !tells(engine, step) && !/^(?:fmt|strings)$/.test(packageOf(engine, step));
  return !isTested && !calls.some(isUsed) && !routine.results.some(isPassedUp);
}

function isLeaf({ kind }: Expr): boolean {
  return kind === 'local' || kind === 'result';
}

/** Whether a call makes a log line, an event, an error or the message of an admission's verdict. */
function tells(engine: Engine, step: CallStep): boolean {
  const [path, name] = [packageOf(engine, step), nameOf(step.callee)];
  return (
    looksLike('observerPackage', path) ||
    looksLike('report', name) ||
    MAKES_ERROR.test(`${path.split('/').at(-1) ?? ''}.${name}`) ||
    Object.hasOwn(VERDICTS, name)
  );
}

function packageOf({ typing }: Engine, { callee }: CallStep): string {
  if (callee.kind === 'global') return callee.member.path;
  const owner = callee.kind === 'select' ? typing.selection(callee)?.owner : undefined;
  return owner && 'path' in owner ? owner.path : '';
}
