// Writes decisions as nested terms. A value that is no term stands for its constant.
import { TermList } from '../../src/decision/term-list.js';

export const term = (op, ...args) => ({ ...(typeof op === 'string' ? { op } : op), args });
export const call = (name, ...args) => term({ op: 'call', name }, ...args);
export const unknown = (cause, name, ...args) => term({ op: 'unknown', cause, name }, ...args);

export const when = (condition, then, otherwise) => term('if', condition, then, otherwise);
export const not = (a) => when(a, false, true);
export const and = (a, b) => when(a, b, false);
export const or = (a, b) => when(a, true, b);
export const equal = (a, b) => term('equal', a, b);

export function input(kind, name, type, more = {}, ...args) {
  const [root, ...path] = name.split('.');
  return term({ op: 'input', input: { kind, root, ordinal: 0, path, type, optionalAt: [], ...more } }, ...args);
}

export const ANNOTATIONS = input('object', 'Service.metadata.annotations', 'map');
export const FINALIZERS = input('object', 'Service.metadata.finalizers', 'list');
export const CLASS = input('object', 'Service.spec.class', 'string', { optionalAt: [2] });
export const annotation = (key) => term('get', ANNOTATIONS, key);

export const round = (loop = 0) => term({ op: 'round', loop });
export const carried = (slot, loop = 0) => term({ op: 'carried', loop, slot });

export function logicOf(answer, { fails = undefined, effects = {}, loops = [], ...more } = {}) {
  const list = new TermList();
  const add = (each) =>
    list.add(each?.op ? { ...each, args: each.args.map(add) } : { op: 'constant', value: each, args: [] });
  return {
    terms: list.terms,
    results: [add(answer)],
    ...(fails !== undefined && { fails: add(fails) }),
    effects: Object.entries(effects).map(([target, value]) => ({ target, value: add(value) })),
    loops: loops.map(({ exit, slots = [], ...loop }) => ({
      ...loop,
      exit: add(exit),
      slots: slots.map(([initial, next]) => ({ initial: add(initial), next: add(next) })),
    })),
    ...more,
  };
}

/** A loop over the finalizers, whose rounds count from 1, with `[initial, next]` for each of its slots. */
export const FINALIZER = term('item', FINALIZERS, term('subtract', round(), 1));
export const overFinalizers = (...slots) => ({
  loops: [{ exit: not(term('more', FINALIZERS, term('subtract', round(), 1))), slots }],
});
