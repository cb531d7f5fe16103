// Finds terms that have no meaning. One that it reports is a fault of the analysis, never of the controller.
import { outputsOf, type Logic, type Term, type TermId } from './terms.js';

/** Coarser than a Go type. `any` fits all but a part, which stands only in a list or a map. */
type Sort = 'bool' | 'number' | 'string' | 'collection' | 'part' | 'any';

interface Signature {
  /** One sort stands for any number of arguments. */
  takes: readonly Sort[] | Sort;
  gives: Sort;
}

function signatureOf(term: Term): Signature {
  switch (term.op) {
    case 'constant': {
      const sorts: Record<string, Sort> = { boolean: 'bool', number: 'number', string: 'string' };
      return { takes: [], gives: sorts[typeof term.value] ?? 'any' };
    }
    case 'input': {
      const sorts: Record<string, Sort> = { bool: 'bool', int: 'number', float: 'number', string: 'string' };
      return { takes: 'any', gives: sorts[term.input.type] ?? 'any' };
    }
    case 'equal':
    case 'less':
    case 'has':
      return { takes: ['any', 'any'], gives: 'bool' };
    case 'isNil':
    case 'isEmpty':
      return { takes: ['any'], gives: 'bool' };
    case 'add':
    case 'subtract':
    case 'multiply':
    case 'divide':
    case 'quotient':
    case 'remainder':
    case 'shiftLeft':
    case 'shiftRight':
    case 'bitAnd':
    case 'bitOr':
    case 'bitXor':
    case 'bitClear':
      return { takes: ['number', 'number'], gives: 'number' };
    case 'concat':
      return { takes: 'any', gives: 'string' };
    case 'format':
      return { takes: ['any', 'string'], gives: 'string' };
    case 'length':
      return { takes: ['any'], gives: 'number' };
    case 'get':
      return { takes: ['any', 'any'], gives: 'any' };
    case 'slice':
      return { takes: ['any', 'number', 'number'], gives: 'any' };
    case 'reversed':
      return { takes: ['collection'], gives: 'collection' };
    case 'repeat':
      return { takes: ['any', 'number'], gives: 'collection' };
    case 'key':
    case 'item':
    case 'result':
      return { takes: ['any', 'number'], gives: 'any' };
    case 'more':
      return { takes: ['any', 'number'], gives: 'bool' };
    case 'address':
    case 'deref':
    case 'identity':
    case 'field':
      return { takes: ['any'], gives: 'any' };
    case 'if':
      return { takes: ['bool', 'any', 'any'], gives: 'any' };
    case 'call':
    case 'method':
    case 'unknown':
      return { takes: 'any', gives: 'any' };
    case 'struct':
      return { takes: term.names.map(() => 'any'), gives: 'any' };
    case 'list':
    case 'map':
      return { takes: 'part', gives: 'collection' };
    case 'spread':
    case 'append':
    case 'delete':
      return { takes: ['any'], gives: 'part' };
    case 'put':
      return { takes: ['any', 'any'], gives: 'part' };
    case 'skip':
      return { takes: [], gives: 'part' };
    case 'round':
      return { takes: [], gives: 'number' };
    case 'error':
    case 'carried':
      return { takes: [], gives: 'any' };
  }
}

function fits(sort: Sort | undefined, wanted: Sort | undefined): boolean {
  if (sort === undefined || wanted === undefined) return false;
  return sort === wanted || (sort !== 'part' && wanted !== 'part' && (sort === 'any' || wanted === 'any'));
}

/** Everything that is wrong with a decision, each as a sentence. */
export function checkLogic(logic: Logic): string[] {
  const faults: string[] = [];
  const sorts: Sort[] = [];
  const expect = (where: string, id: TermId, wanted: Sort | undefined): void => {
    if (!fits(sorts[id], wanted))
      faults.push(`${where} takes ${wanted ?? 'nothing'}, and t${id} is ${sorts[id] ?? 'not defined before it'}.`);
  };
  logic.terms.forEach((term, id) => {
    const [, then, otherwise] = term.op === 'if' ? term.args.map((arg) => sorts[arg]) : [];
    const { takes, gives } =
      then && then === otherwise ? { takes: ['bool', then, then] as const, gives: then } : signatureOf(term);
    const where = `t${id} (${term.op})`;
    if (typeof takes !== 'string' && term.args.length < takes.length) faults.push(`${where} lacks an argument.`);
    term.args.forEach((arg, index) => expect(where, arg, typeof takes === 'string' ? takes : takes[index]));
    const loop = 'loop' in term ? logic.loops[term.loop] : undefined;
    if ('loop' in term && !(term.op === 'carried' ? loop?.slots[term.slot] : loop))
      faults.push(`${where} belongs to no loop.`);
    sorts.push(gives);
  });
  logic.loops.forEach(({ parent = -1, exit, slots }, index) => {
    if (parent >= index) faults.push(`Loop ${index} stands before its parent.`);
    expect(`The exit of loop ${index}`, exit, 'bool');
    for (const id of slots.flatMap(({ initial, next }) => [initial, next]))
      expect(`A slot of loop ${index}`, id, 'any');
  });
  for (const id of outputsOf(logic)) expect('An output', id, id === logic.fails ? 'bool' : 'any');
  return faults;
}
