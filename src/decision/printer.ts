import { closureOf, inputId, outputsOf, termAt, type Logic, type Term, type TermId } from './terms.js';

/** A decision with one term to a line, for those who work on the analysis. Constants stand where they are used. */
export function printLogic(logic: Logic): string {
  const name = (id: TermId): string => {
    const term = termAt(logic, id);
    return term.op === 'constant' ? JSON.stringify(term.value) : `t${id}`;
  };
  const used = [...closureOf(logic, outputsOf(logic))].sort((a, b) => a - b);
  const terms = used.flatMap((id) => {
    const term = termAt(logic, id);
    return term.op === 'constant'
      ? []
      : [`t${id} = ${headOf(term)}${term.args.length > 0 ? `(${term.args.map(name).join(', ')})` : ''}`];
  });
  const loops = logic.loops.flatMap(({ parent, exit, slots }, index) => [
    `loop ${index}${parent === undefined ? '' : ` in ${parent}`} until ${name(exit)}`,
    ...slots.map(({ initial, next }, slot) => `  slot ${slot} = ${name(initial)}, then ${name(next)}`),
  ]);
  return [
    ...terms,
    ...loops,
    ...logic.results.map((id, index) => `${index === 0 ? 'answer' : 'result'} ${name(id)}`),
    ...(logic.fails === undefined ? [] : [`fails ${name(logic.fails)}`]),
    ...logic.effects.map(({ target, value }) => `effect on ${target} ${name(value)}`),
  ].join('\n');
}

function headOf(term: Term): string {
  if (term.op === 'input') {
    const { type, ordinal, optionalAt, path } = term.input;
    return `input ${inputId(term.input)}${ordinal > 0 ? `#${ordinal + 1}` : ''} ${optionalAt.includes(path.length) ? '*' : ''}${type}`;
  }
  if (term.op === 'unknown') return ['unknown', term.cause, term.name].filter(Boolean).join(' ');
  if (term.op === 'struct') return `struct {${term.names.join(', ')}}`;
  if (term.op === 'carried') return `carried ${term.loop}.${term.slot}`;
  if (term.op === 'round') return `round ${term.loop}`;
  return 'name' in term ? `${term.op} ${term.name}` : term.op;
}
