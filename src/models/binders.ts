// Binders, such as `AsString("mode", &config.Mode)`, whose writes cannot be followed. What is left to know is the key.
import {
  bindingKey,
  localType,
  looksLike,
  nameOf,
  textOf,
  UNKNOWN,
  type Call,
  type CallStep,
  type Engine,
  type Expr,
  type ExprOf,
  type Frame,
  type Syntax,
  type Value,
} from '../go/index.js';
import { hintOf } from './call.js';
import { isPure } from './library.js';

/** One word, as opposed to a help text or a message. */
const KEY = /^\S+$/;

/** What a variable holds after a binder of another module: what that finds under its key, or what it held before. */
export function filling(engine: Engine, { step, position }: Call, pointer: Value, found: Value): Value {
  const { graph, types, objects, memory } = engine;
  const isPlain = types.shape(objects.typeOf(pointer) ?? UNKNOWN).kind !== 'struct';
  const isBound = position.frame.isWiring && isPlain && mayBind(engine, step);
  const key = isBound ? keyAmong(engine, step.args, position.frame) : undefined;
  return key ? graph.unknown('bound', key, found, memory.content(pointer, position)) : found;
}

/** What a variable may come to hold once a call or a literal has its address, and a key to go with it. */
export function keptUnderKey(engine: Engine, keeper: CallStep | ExprOf<'composite'>, frame: Frame): Value | undefined {
  const { graph, typing } = engine;
  const exprs = keeper.kind === 'call' ? keeper.args : keeper.elements.map(({ value }) => value);
  const isKept = exprs.some(
    (expr, index) => expr.kind === 'address' && typing.isLeafPointer(expr) && !isOnlyRead(engine, keeper, index),
  );
  const key = isKept && mayBind(engine, keeper) ? keyAmong(engine, exprs, frame) : undefined;
  const why = 'its address is kept, and the write was not found';
  return key && graph.unknown('bound', key, graph.unresolved('binder', why, engine.site(keeper, frame)));
}

/** Whether the function that is handed a pointer only ever tests it or looks behind it. */
function isOnlyRead({ typing }: Engine, keeper: CallStep | ExprOf<'composite'>, index: number): boolean {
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

function mayBind({ typing, domain }: Engine, keeper: CallStep | ExprOf<'composite'>): boolean {
  if (keeper.kind === 'composite') return localType(keeper.type()) !== undefined && !domain.isApiType(keeper.type());
  const { callee } = keeper;
  if (looksLike('harmless', nameOf(callee)) || looksLike('validator', nameOf(callee))) return false;
  if (callee.kind === 'select') return !looksLike('observerType', hintOf(typing.of(callee.base)));
  const isLibrary = callee.kind === 'global' && !typing.declarationOf(callee);
  return !isLibrary || !(isPure(callee.member.path) || looksLike('observerPackage', callee.member.path));
}

function keyAmong(engine: Engine, exprs: readonly Expr[], frame: Frame): Value | undefined {
  const { types, typing } = engine;
  const keys = exprs
    .filter((expr) => ['basic', 'named', 'foreign'].includes(types.underlying(typing.of(expr)).kind))
    .map((expr) => engine.value(expr, frame))
    .filter((value) => KEY.test(textOf(value) ?? ''));
  return keys.length > 0 ? bindingKey(engine, keys) : undefined;
}
