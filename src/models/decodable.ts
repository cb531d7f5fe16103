// Tags alone do not make a config file: a struct may have them only so that it can be printed.
import {
  fieldsOf,
  isExported,
  looksLike,
  nameOf,
  pointee,
  sameNamed,
  Usages,
  type CallStep,
  type Declaration,
  type Expr,
  type Lowered,
  type NamedType,
  type Type,
  type Typing,
} from '../go/index.js';

const MOST_MENTIONS = 40;
const LOSES_TYPE = /\bany\b|\binterface\s*\{|\bchan\b/;

/** Whether code fills every field of a struct, and no pointer to it ever gets to where a decoder could have it. */
export function isNeverDecoded(typing: Typing, type: NamedType): boolean {
  const { declaration, name } = type;
  if (declaration?.file.pkg.origin !== 'local') return false;
  const mentions = typing.types.program.search(name, new RegExp(`\\b${name}\\b`));
  const isTypeArgument = new RegExp(`\\w\\[[\\w.*, ]*\\b${name}\\b[\\w.*, ]*\\]`);
  const isPartOfAnother = mentions.some(
    ({ file, section }) =>
      (section.keyword === 'type' && section.name !== name) || isTypeArgument.test(file.textOf(section)),
  );
  if (mentions.length > MOST_MENTIONS || isPartOfAnother) return false;
  // The answer is kept for the type, so it must not hang on what is left of a budget.
  const usages = new Usages(typing);
  return isFilledInCode(typing, usages, type) && staysTyped(typing, usages, type, declaration);
}

function isFilledInCode({ types }: Typing, usages: Usages, type: Type): boolean {
  const isComputed = ({ kind }: Expr): boolean => kind !== 'constant';
  return fieldsOf(types, type)
    .filter(({ name }) => isExported(name))
    .every(
      ({ name }) =>
        usages
          .literalsOf(type, name)
          .some(({ elements }) => elements.some((each) => each.name === name && isComputed(each.value))) ||
        usages.storesToField(type, name).some(({ step }) => step.kind !== 'set' || isComputed(step.value)),
    );
}

/** Follows a type through the functions that return it and the variables that hold it. */
function staysTyped(typing: Typing, usages: Usages, type: Type, declaration: Declaration): boolean {
  const holds = (each: Type): boolean =>
    'element' in each ? holds(each.element) : each.kind === 'func' ? each.results().some(holds) : sameNamed(each, type);
  const handlers = new Set(usages.mentioning(declaration));
  for (const lowered of handlers) {
    if (handlers.size > MOST_MENTIONS || letsGo(typing, lowered, holds)) return false;
    const { declaration: own } = lowered.routine;
    if (holds(typing.ofDeclaration(own))) for (const user of usages.mentioning(own)) handlers.add(user);
  }
  return true;
}

/** Whether code may hand on a reference to the struct as something of another type. */
function letsGo(
  typing: Typing,
  { routine, calls, sets, composites }: Lowered,
  holds: (type: Type) => boolean,
): boolean {
  const refers = (expr: Expr): boolean => typing.of(expr).kind !== 'named' && holds(typing.of(expr));
  const isPartOfIt = (expr: Expr): boolean =>
    expr.kind === 'address' &&
    expr.base.kind === 'select' &&
    holds(typing.of(expr.base.base)) &&
    typing.types.shape(pointee(typing.of(expr))).kind !== 'basic';
  const keepsType = ({ callee }: CallStep, index: number): boolean => {
    const called = typing.of(callee);
    const parameter = called.kind === 'func' ? called.parameters()[index] : undefined;
    return (parameter !== undefined && holds(parameter)) || looksLike('encoder', nameOf(callee));
  };
  return (
    LOSES_TYPE.test(routine.declaration.syntax.get('body')?.text ?? routine.declaration.syntax.text) ||
    calls.some((call) => call.args.some((arg, index) => (refers(arg) || isPartOfIt(arg)) && !keepsType(call, index))) ||
    sets.some(({ target, value }) => refers(value) && !holds(typing.of(target))) ||
    composites.some((literal) => !holds(literal.type()) && literal.elements.some(({ value }) => refers(value)))
  );
}
