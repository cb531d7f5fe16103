// Where the analysis is incomplete, an input that it does not find may be there all the same.
import { unique } from '../core/values.js';
import { fitsPattern, listed } from '../core/words.js';
import { CAUSES } from '../decision/causes.js';
import {
  inputId,
  inputName,
  isField,
  isUnknownFor,
  termAt,
  type InputKind,
  type Logic,
  type Term,
} from '../decision/terms.js';
import type { Analysis } from './analysis.js';
import { Possibilities } from './possibilities.js';
import type { InputSymbol } from './types.js';

/** What a decision hangs on that was not followed to its end. */
export function unfollowedIn({ decision, logic }: Analysis): string[] {
  const untraced = idsOf(logic, 'state');
  return [
    ...decision.symbols.filter(({ kind, id }) => kind === 'unresolved' || untraced.has(id)).map(({ id }) => id),
    ...limitsIn(logic),
  ];
}

/** What may hide an input of `before` that is not found in `after`. With nothing, that input is gone. */
export function whatHides(symbol: InputSymbol, before: Analysis, after: Analysis): string[] {
  // A gap that is no longer there was never known to be an input.
  if (symbol.kind === 'unresolved') return [];
  const known = before.decision.symbols.map(({ id }) => id);
  const untraced = idsOf(after.logic, 'state');
  const isKey = symbol.kind === 'annotation' || symbol.kind === 'label';
  const isSetting = symbol.kind !== 'field' || idsOf(before.logic, 'config').has(symbol.id);
  const hides = (other: InputSymbol): boolean => {
    if (other.kind === 'unresolved') return true;
    if (isKey) return other.kind === symbol.kind && other.name.includes('*') && fitsPattern(other.name, symbol.name);
    // A trace that is cut short loses the settings that stood behind the value.
    return untraced.has(other.id) && isSetting;
  };
  return unique([
    ...after.decision.symbols.filter((other) => !known.includes(other.id) && hides(other)).map(({ id }) => id),
    ...handed(after.logic, isKey ? `${symbol.object ?? ''}.metadata.${symbol.kind}s` : symbol.name),
    ...limitsIn(after.logic),
  ]);
}

export function unseenText(behind: readonly string[]): string {
  return `no longer found, but may still be read behind ${listed(behind)}`;
}

function idsOf({ terms }: Logic, kind: InputKind): Set<string> {
  return new Set(terms.flatMap((term) => (term.op === 'input' && term.input.kind === kind ? inputId(term.input) : [])));
}

function limitsIn({ terms }: Logic): string[] {
  return terms.some((term) => isUnknownFor(term, 'limit')) ? [CAUSES.limit] : [];
}

/** The calls that were not followed, and that are handed something which holds `place`. */
function handed(logic: Logic, place: string): string[] {
  const possibilities = new Possibilities(logic);
  const holdsPlace = (id: number): boolean => {
    const term = termAt(logic, id);
    return term.op === 'input' && isField(term.input) && `${place}.`.startsWith(`${inputName(term.input)}.`);
  };
  return logic.terms.flatMap((term) => {
    const callee = unreadCallee(term);
    return callee !== undefined && term.args.some((arg) => possibilities.of(arg).some(holdsPlace)) ? callee : [];
  });
}

function unreadCallee(term: Term): string | undefined {
  if (term.op === 'call') return term.name;
  return term.op === 'unknown' && term.cause === 'unresolved' ? `unresolved:${term.name ?? ''}` : undefined;
}
