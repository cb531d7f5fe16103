// Binders, such as `AsString("mode", &config.Mode)`, whose writes cannot be followed. What is left to know is the key.
import type { Call } from '../../go/domain.js';
import type { Evaluator } from '../../go/evaluator.js';
import type { Frame } from '../../go/frames.js';
import { nameOf, type CallStep, type Term, type TermOf } from '../../go/ir.js';
import { localType } from '../../go/members.js';
import type { Syntax } from '../../go/syntax.js';
import { UNKNOWN } from '../../go/types.js';
import { bindingKey } from '../../go/vagueness.js';
import { textOf, type Value } from '../../go/values.js';
import { hintOf } from './call.js';
import { isPure, LEAVES_ALONE, OBSERVER_PACKAGE, OBSERVER_TYPE } from './library.js';

const VALIDATES = /^(?:Validate|Check)/;
/** One word, as opposed to a help text or a message. */
const KEY = /^\S+$/;

/** What a variable holds after a binder of another module: what that finds under its key, or what it held before. */
export function filling(evaluator: Evaluator, { step, position }: Call, pointer: Value, found: Value): Value {
  const { graph, types, objects, memory } = evaluator;
  const isPlain = types.shape(objects.typeOf(pointer) ?? UNKNOWN).kind !== 'struct';
  const isBound = position.frame.isWiring && isPlain && mayBind(evaluator, step);
  const key = isBound ? keyAmong(evaluator, step.args, position.frame) : undefined;
  return key ? graph.operation('filled', key, found, memory.content(pointer, position)) : found;
}

/** What a variable may come to hold once a call or a literal has its address, and a key to go with it. */
export function keptUnderKey(
  evaluator: Evaluator,
  keeper: CallStep | TermOf<'composite'>,
  frame: Frame,
): Value | undefined {
  const { graph, typing } = evaluator;
  const terms = keeper.kind === 'call' ? keeper.args : keeper.elements.map(({ value }) => value);
  const isKept = terms.some(
    (term, index) => term.kind === 'address' && typing.isLeafPointer(term) && !isOnlyRead(evaluator, keeper, index),
  );
  const key = isKept && mayBind(evaluator, keeper) ? keyAmong(evaluator, terms, frame) : undefined;
  const why = 'its address is kept, and the write was not found';
  return key && graph.operation('filled', key, graph.unresolved('binder', why, evaluator.site(keeper, frame)));
}

/** Whether the function that is handed a pointer only ever tests it or looks behind it. */
function isOnlyRead({ typing }: Evaluator, keeper: CallStep | TermOf<'composite'>, index: number): boolean {
  const callee =
    keeper.kind === 'call' && keeper.callee.kind === 'global' ? typing.declarationOf(keeper.callee) : undefined;
  const parameter = callee?.kind === 'func' ? typing.lowered(callee).routine.parameters[index] : undefined;
  const body = callee?.syntax.get('body');
  if (!parameter || !body) return false;
  const names = (syntax: Syntax): boolean => syntax.text === parameter.name || syntax.children.some(names);
  const mayWrite = (syntax: Syntax): boolean => {
    if (syntax.role === 'left' && syntax.type === 'expression_list') return names(syntax);
    if (syntax.text === `*${parameter.name}` || /^\w+ [!=]= nil$/.test(syntax.text)) return false;
    return syntax.text === parameter.name || syntax.children.some(mayWrite);
  };
  return !mayWrite(body);
}

function mayBind({ typing, domain }: Evaluator, keeper: CallStep | TermOf<'composite'>): boolean {
  if (keeper.kind === 'composite') return localType(keeper.type()) !== undefined && !domain.isApiType(keeper.type());
  const { callee } = keeper;
  if (LEAVES_ALONE.test(nameOf(callee)) || VALIDATES.test(nameOf(callee))) return false;
  if (callee.kind === 'select') return !OBSERVER_TYPE.test(hintOf(typing.of(callee.base)));
  const isLibrary = callee.kind === 'global' && !typing.declarationOf(callee);
  return !isLibrary || !(isPure(callee.member.path) || OBSERVER_PACKAGE.test(callee.member.path));
}

function keyAmong(evaluator: Evaluator, terms: readonly Term[], frame: Frame): Value | undefined {
  const { types, typing } = evaluator;
  const keys = terms
    .filter((term) => ['basic', 'named', 'foreign'].includes(types.underlying(typing.of(term)).kind))
    .map((term) => evaluator.value(term, frame))
    .filter((value) => KEY.test(textOf(value) ?? ''));
  return keys.length > 0 ? bindingKey(evaluator, keys) : undefined;
}
