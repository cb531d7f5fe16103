import type { Declaration } from '../syntax/file.js';
import type { Syntax } from '../syntax/syntax.js';
import { parametersIn, UNKNOWN, type Type, type Types } from '../types/types.js';
import { Builder, newRoutine } from './builder.js';
import type { Surroundings } from './exits.js';
import type { Expr, Lowered, Variable } from './ir.js';
import { ExpressionLowerer } from './lower-expression.js';
import { StatementLowerer } from './lower-statement.js';

/** Lowers a function, or the initial value of a package-level variable or constant. */
export function lower(types: Types, declaration: Declaration, around: Surroundings): Lowered {
  const builder = new Builder(types, declaration);
  const expressions: ExpressionLowerer = new ExpressionLowerer(builder, (syntax) => {
    const routine = newRoutine(declaration, builder.point);
    builder.within(routine.body, () => lowerFunction(builder, expressions, around, syntax));
    return routine;
  });
  if (declaration.kind === 'func') lowerFunction(builder, expressions, around, declaration.syntax);
  else lowerValue(builder, expressions, declaration);
  if (declaration.errorAt !== undefined) builder.routine.flaw = { why: 'it does not parse', at: declaration.errorAt };
  return builder.lowered;
}

function lowerValue(builder: Builder, expressions: ExpressionLowerer, { spec, index }: Declaration): void {
  const type = spec.get('type') && builder.lazyType(spec.get('type'));
  const values = spec.list('value');
  const count = spec.all('name').length;
  const zero: Expr = { kind: 'zero', type: type ?? (() => UNKNOWN), at: spec.start };
  const initial = values.length === count ? expressions.expr(values[index]) : expressions.values(values, count)[index];
  builder.routine.results.push(builder.declare('_', initial ?? zero, type));
}

function lowerFunction(builder: Builder, expressions: ExpressionLowerer, around: Surroundings, syntax: Syntax): void {
  const { routine } = builder;
  const at = syntax.start;
  const typeParameters = syntax.list('type_parameters').flatMap((each) => each.all('name'));
  typeParameters.forEach(({ text }, parameter) => builder.typeNames.set(text, { kind: 'unknown', parameter }));
  const receiverParameters = /\[(.*)\]/.exec(syntax.list('receiver')[0]?.get('type')?.text ?? '')?.[1];
  for (const name of receiverParameters?.split(',') ?? []) builder.typeNames.set(name.trim(), UNKNOWN);
  const declareAll = (role: string, initial: (index: number, type: () => Type) => Expr): Variable[] =>
    parametersIn(syntax.get(role)).map(({ name = '_', type, variadic }, index) => {
      const written = builder.lazyType(type);
      routine.variadic ||= variadic;
      return builder.declare(
        name,
        initial(index, written),
        variadic ? () => ({ kind: 'slice', element: written() }) : written,
      );
    });
  [routine.receiver] = declareAll('receiver', () => ({ kind: 'parameter', index: -1, at }));
  routine.parameters = declareAll('parameters', (index) => ({ kind: 'parameter', index, at }));
  routine.results = declareAll('result', (_, type) => ({ kind: 'zero', type, at }));
  const body = syntax.get('body');
  const returnsError = parametersIn(syntax.get('result')).at(-1)?.type?.text === 'error';
  if (!body) routine.flaw = { why: 'it has no body in Go', at };
  else new StatementLowerer(builder, expressions, around, returnsError).functionBody(body);
}
