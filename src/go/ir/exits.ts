// Which calls end the program, and which returns report an error. Only what is sure may cut a path.

import { looksLike } from '../guesses.js';
import type { Declaration } from '../syntax/file.js';
import type { Selection } from '../types/members.js';
import { nameOf, pathTo, type Block, type Expr, type ExprOf, type Lowered, type Variable } from './ir.js';

/** What lowering may ask of the declarations around the one that it is working on. */
export interface Surroundings {
  declarationOf(expr: ExprOf<'global'>): Declaration | undefined;
  selection(expr: ExprOf<'select'>): Selection | undefined;
  /** Undefined while that declaration is itself being lowered. */
  finished(declaration: Declaration): Lowered | undefined;
}

export type Halting = 'always' | 'perhaps' | 'never';

const LOGGERS =
  /^(?:log|k8s\.io\/klog(?:\/v2)?|github\.com\/golang\/glog|github\.com\/[sS]irupsen\/logrus|go\.uber\.org\/zap)$/;
const LAST_WORDS = /^(?:Fatal|Panic|Exit)(?:Depth)?(?:f|ln|w)?$|^FlushAndExit$/;
const HALTS = /^(?:os\.Exit|syscall\.Exit|runtime\.Goexit)$/;

const ERRORS = '(?:errors|github\\.com/(?:pkg|go-errors|cockroachdb)/errors|golang\\.org/x/xerrors)';
const API_ERRORS = 'k8s\\.io/apimachinery/pkg/api/errors';
const MAKES_ERROR = new RegExp(`^(?:fmt\\.Errorf|${ERRORS}\\.(?:New|Errorf)|${API_ERRORS}\\.New\\w+)$`);
const WRAPS_ERROR = new RegExp(`^${ERRORS}\\.(?:Wrapf?|WithStack|WithMessagef?|Join)$`);
const TESTS_ERROR = new RegExp(`^(?:${ERRORS}\\.(?:Is|As)|(?:os|${API_ERRORS})\\.Is\\w+)$`);

/** Whether a call ends the run. A name only says where to look: the library or the function's own code must confirm. */
export function halting(around: Surroundings, callee: Expr): Halting {
  const name = nameOf(callee);
  if (callee.kind === 'global' && !callee.qualified && name === 'panic') return 'always';
  if (!looksLike('halt', name)) return 'never';
  const selection = callee.kind === 'select' ? around.selection(callee) : undefined;
  const method = selection?.kind === 'method' ? selection.declaration : undefined;
  const declaration = callee.kind === 'global' ? around.declarationOf(callee) : method;
  if (declaration?.kind === 'func') return haltingOf(around.finished(declaration));
  const owner = selection && 'path' in selection.owner ? selection.owner.path : '';
  const path = callee.kind === 'global' ? callee.member.path : owner;
  return HALTS.test(`${path}.${name}`) || (LOGGERS.test(path) && LAST_WORDS.test(name)) ? 'always' : 'perhaps';
}

function haltingOf(lowered: Lowered | undefined): Halting {
  const [scope, deferred] = lowered?.routine.body.steps ?? [];
  if (!lowered || scope?.kind !== 'scope') return 'perhaps';
  const halts = scope.exits.map(({ failing }) => failing);
  // With results, a failing exit may be the return of an error. What is deferred may recover.
  const isSure = lowered.routine.results.length === 0 && !deferred && scope.body.jumps && !halts.includes(false);
  if (isSure) return 'always';
  return halts.includes(true) || lowered.calls.length > 0 ? 'perhaps' : 'never';
}

/** Whether an error is sure not to be nil in a block of the function that `lowered` has so far. */
export function isFailure(around: Surroundings, lowered: Lowered, error: Expr, block: Block): boolean {
  const isSure = (inner: Expr | undefined): boolean => inner !== undefined && isFailure(around, lowered, inner, block);
  switch (error.kind) {
    case 'composite':
    case 'address':
      return true;
    case 'result': {
      const name = calledName(error);
      return MAKES_ERROR.test(name) || (WRAPS_ERROR.test(name) && isSure(error.call.args[0]));
    }
    case 'global': {
      const declaration = around.declarationOf(error);
      const initial = declaration?.kind === 'var' ? around.finished(declaration)?.routine.results[0] : undefined;
      return initial !== undefined && initial.initial.kind !== 'global' && isSure(initial.initial);
    }
    case 'local': {
      const { variable, point } = error;
      const last = lowered.sets.findLast(({ target, until }) => isLoadOf(target, variable) && until <= point.order);
      const isTested = pathTo(block).some(({ condition, holds }) =>
        rulesOutNil(condition, holds, variable, last?.until),
      );
      return isTested || (last ? last.before.block === block && isSure(last.value) : isSure(variable.initial));
    }
    default:
      return false;
  }
}

/** Whether a branch is taken only if a variable, as it has been `since` it was last assigned, is not nil. */
function rulesOutNil(condition: Expr, holds: boolean, variable: Variable, since = 0): boolean {
  const isCurrent = (expr: Expr | undefined): boolean => isLoadOf(expr, variable) && expr.point.order >= since;
  if (condition.kind === 'result')
    return holds && TESTS_ERROR.test(calledName(condition)) && isCurrent(condition.call.args[0]);
  if (condition.kind !== 'operation') return false;
  const { name, args } = condition;
  if (name === '!' || name === (holds ? '&&' : '||'))
    return args.some((arg) => rulesOutNil(arg, name === '!' ? !holds : holds, variable, since));
  const isNil = (expr: Expr): boolean => expr.kind === 'constant' && expr.value === null;
  return name === (holds ? '!=' : '==') && args.some(isCurrent) && args.some(isNil);
}

function isLoadOf(expr: Expr | undefined, variable: Variable): expr is ExprOf<'local'> {
  return expr?.kind === 'local' && expr.variable === variable;
}

function calledName({ call: { callee } }: ExprOf<'result'>): string {
  return callee.kind === 'global' ? `${callee.member.path}.${callee.member.name}` : '';
}
