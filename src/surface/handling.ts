// What the code does with a key's value: the literals that it is compared with, and the parsers that it goes through.
import { unique } from '../core/values.js';
import {
  nameOf,
  textOf,
  type CallChain,
  type CallStep,
  type Expr,
  type Point,
  type Routine,
  type Variable,
} from '../go/index.js';
import { COMPARES, PARSES } from '../models/library.js';
import type { Scan } from './scan.js';

interface Handling {
  values: string[];
  parsers: string[];
}

const DEEPEST_HELPER = 2;

/** Follows the value up the chain of calls that gave the key, and down into the helpers that it is handed to. */
export function handlingOf(scan: Scan, read: Expr, point: Point, chain: CallChain): Handling {
  const isRead = (expr: Expr): boolean =>
    expr === read || (expr.kind === 'result' && read.kind === 'result' && expr.call === read.call);
  const all = [
    within(scan, point.block.region.routine, isRead, 0),
    ...chain.map(({ call }) => within(scan, call.before.block.region.routine, givenBy(call), 0)),
  ];
  return merged(all);
}

/** A helper gives the value as its result, or through a pointer. */
function givenBy(call: CallStep): (expr: Expr) => boolean {
  const filled = call.args.flatMap((arg) =>
    arg.kind === 'address' && arg.base.kind === 'local' ? arg.base.variable : [],
  );
  if (filled.length > 0) return (expr) => expr.kind === 'local' && filled.includes(expr.variable);
  return (expr) => expr.kind === 'result' && expr.call === call && expr.index === 0;
}

function within(scan: Scan, routine: Routine, isValue: (expr: Expr) => boolean, depth: number): Handling {
  const { typing } = scan.engine;
  const flows = scan.flowsIn(routine);
  const passesOn = (call: CallStep): boolean =>
    libraryName(call).startsWith('strings.') || typing.denoted(call.callee) !== undefined;
  const holds = (expr: Expr): boolean => expr.kind !== 'constant' && flows.sourcesOf(expr, passesOn).some(isValue);
  const literals = (operands: readonly Expr[]): string[] =>
    operands.some(holds) ? operands.flatMap((operand) => literalOf(scan, operand)) : [];
  const compared = [...flows.exprs].flatMap((expr) =>
    expr.kind === 'operation' && /^[=!]=$/.test(expr.name) ? literals(expr.args) : [],
  );
  const called = typing.lowered(routine.declaration).calls.flatMap((call): Handling[] => {
    const name = libraryName(call);
    if (COMPARES.test(name)) return [{ values: literals(call.args), parsers: [] }];
    const at = call.args.findIndex(holds);
    if (at < 0) return [];
    if (PARSES.test(name)) return [{ values: [], parsers: [name.replace(/.*\//, '')] }];
    const helpers = depth < DEEPEST_HELPER ? scan.calleesOf(call) : [];
    return helpers.map((helper) => within(scan, helper, isVariable(helper.parameters[at]), depth + 1));
  });
  return merged([{ values: compared, parsers: [] }, ...called]);
}

/** A literal or a constant, converted or not. A constant of another module is no reason to fetch that. */
function literalOf(scan: Scan, expr: Expr): string[] {
  const { typing, origins } = scan.engine;
  const [converted] = expr.kind === 'result' && typing.denoted(expr.call.callee) ? expr.call.args : [];
  if (converted) return literalOf(scan, converted);
  if (expr.kind === 'constant') return typeof expr.value === 'string' && expr.value ? [expr.value] : [];
  const declaration = expr.kind === 'global' ? typing.declarationOf(expr) : undefined;
  if (declaration?.kind !== 'const') return [];
  return scan.attempt(declaration, [], () => [textOf(origins.global(declaration).initial()) ?? '']).filter(Boolean);
}

function isVariable(variable: Variable | undefined): (expr: Expr) => boolean {
  return (expr) => expr.kind === 'local' && expr.variable === variable;
}

function libraryName({ callee }: CallStep): string {
  return callee.kind === 'global' ? `${callee.member.path}.${nameOf(callee)}` : '';
}

function merged(all: readonly Handling[]): Handling {
  return {
    values: unique(all.flatMap(({ values }) => values)),
    parsers: unique(all.flatMap(({ parsers }) => parsers)),
  };
}
