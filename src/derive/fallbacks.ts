import { termAt, type Logic, type Term, type TermId } from '../decision/terms.js';
import { duration } from '../models/defaults.js';
import { Possibilities } from './possibilities.js';

const KEEP_EMPTY = ['strings.ToLower', 'strings.ToUpper', 'strings.TrimSpace'];

/** The constant that takes a variable's place when it is not set: `if v := os.Getenv(k); v != "" { return v }; return d`. */
export function fallbackOf(logic: Logic, live: Iterable<TermId>, setting: TermId): string | undefined {
  const at = (id: TermId | undefined): Term => termAt(logic, id);
  const possibilities = new Possibilities(logic);
  for (const id of live) {
    const {
      op,
      args: [when, then = -1, otherwise = -1],
    } = at(id);
    if (op !== 'if' || !testsPresence(logic, at(when), setting)) continue;
    const [unset, set] = at(when).op === 'result' ? [otherwise, then] : [then, otherwise];
    const spelled = at(set).op === 'concat' ? inPlaceOf(logic, setting, set, unset) : undefined;
    if (spelled !== undefined) return spelled;
    const fallback = at(unset);
    const uses = possibilities.of(set);
    const isUsed = uses.some((each) => each === setting || (each !== when && at(each).args.includes(setting)));
    // An inner wrapper may give nothing, and leave the default to an outer one.
    if (fallback.op !== 'constant' || (fallback.value ?? '') === '' || !isUsed) continue;
    if (typeof fallback.value === 'boolean' && !uses.some((each) => readsAsBoolean(logic, at(each)))) continue;
    const isDuration = logic.terms.some((term) => isCall(term, 'time.ParseDuration') && term.args[0] === setting);
    return isDuration && typeof fallback.value === 'number' ? duration(fallback.value) : String(fallback.value);
  }
  return undefined;
}

function testsPresence(logic: Logic, { op, args: [tested] }: Term, setting: TermId): boolean {
  if (tested === setting) return op === 'result' || op === 'isEmpty' || op === 'isNil';
  const tidied = op === 'isEmpty' ? termAt(logic, tested) : undefined;
  return tidied?.args[0] === setting && KEEP_EMPTY.some((name) => isCall(tidied, name));
}

function isCall(term: Term, name: string): boolean {
  return term.op === 'call' && term.name === name;
}

function readsAsBoolean(logic: Logic, term: Term): boolean {
  const isTruth = (arg: Term): boolean =>
    arg.op === 'constant' && /^(?:true|false|yes|no|on|off|1|0)$/.test(String(arg.value));
  return isCall(term, 'strconv.ParseBool') || term.args.some((arg) => isTruth(termAt(logic, arg)));
}

/** The text that `plain` has where the concatenation `spelled` has a setting. */
function inPlaceOf(logic: Logic, setting: TermId, spelled: TermId, plain: TermId): string | undefined {
  const partsOf = (id: TermId): TermId[] => (termAt(logic, id).op === 'concat' ? termAt(logic, id).args : [id]);
  const text = (parts: TermId[]): string =>
    parts
      .map((part) => termAt(logic, part))
      .map((term) => (term.op === 'constant' ? String(term.value) : '\0'))
      .join('');
  const parts = partsOf(spelled);
  const at = parts.indexOf(setting);
  const [before, after, whole] = [text(parts.slice(0, at)), text(parts.slice(at + 1)), text(partsOf(plain))];
  const middle = whole.slice(before.length, whole.length - after.length);
  return at >= 0 && before + middle + after === whole && !middle.includes('\0') ? middle : undefined;
}
