// The values to try at the places that the policy tests.
import { groupBy, unique } from '../core/values.js';
import { isLiteral, type Step } from '../decision/data.js';
import { FRESH, type Variable } from '../decision/explore/domains.js';
import {
  enumAt,
  grownValueAt,
  isAllowedAt,
  smallestObject,
  type KubernetesObject,
} from '../decision/explore/objects.js';
import { idOf, isInside, keyMapAt, keyOf } from '../decision/explore/places.js';
import { isLabelKey } from '../decision/library/selectors.js';
import type { Literal } from '../decision/terms.js';
import type { Tested } from './expressions.js';

const MOST_LITERALS = 12;
const LONGEST_LITERAL = 300;

/** Each has what the base holds as its first class, and then one class for each other value, the policy's own first. */
export function variablesFor(tested: readonly Tested[], base: KubernetesObject): Variable[] {
  const kind = String(base.kind);
  return [...groupBy(tested, keyOf).values()].flatMap((group): Variable[] => {
    const [{ path }] = group;
    const present = grownValueAt(base, path) ?? null;
    const isHolder = !keyMapAt(path) && tested.some((other) => isInside(other, { path }));
    if (!isLiteral(present) || isHolder) return [];
    const values = keyMapAt(path) ? keyValues(path, group) : fieldValues(kind, path, group, present);
    const mayLack = grownValueAt(smallestObject(kind), path) === undefined;
    const others = values.filter((value) => isAllowedAt(path, value));
    if (others.length === 0) return [];
    const classes = unique([present, ...others, ...(mayLack ? [null] : [])]).map((value) => [value]);
    return [{ place: { path }, id: idOf(kind, { path }), sort: 'scalar', classes, covers: 'samples' }];
  });
}

function keyValues(path: readonly Step[], group: readonly Tested[]): Literal[] {
  if (path.length !== 3 || !isLabelKey(String(path[2]))) return [];
  return [...textsFor(group.flatMap(({ literals }) => literals.map(String))), FRESH, ''];
}

/** No schema says what a field holds, so it is varied only where a literal tells its type. */
function fieldValues(
  kind: string,
  path: readonly Step[],
  group: readonly Tested[],
  present: Literal,
): readonly Literal[] {
  if (path.length < 2 || (path[0] === 'metadata' && path[1] !== 'namespace')) return [];
  const literals = group.flatMap(({ literals, isDirect }) => (isDirect ? literals : []));
  const telling = present ?? literals.find((literal) => literal !== null && !/^$|^[<>]|[*?]/.test(String(literal)));
  const texts = literals.filter((literal) => typeof literal === 'string');
  const numbers = literals.filter((literal) => typeof literal === 'number');
  const byType: Partial<Record<string, Literal[]>> = {
    boolean: [true, false],
    number: numbers.flatMap((each) => [each, each + 1, each - 1]).filter((each) => each >= 0),
    string: [...textsFor(texts), FRESH],
  };
  return enumAt(kind, path) ?? byType[typeof telling] ?? [];
}

/** A wildcard, a regular expression or a pattern's operators give way to texts that they might match. */
function textsFor(literals: readonly string[]): string[] {
  const texts = literals.flatMap((literal) => {
    if (literal.length > LONGEST_LITERAL) return [];
    if (/^\^|\$$|\||^!/.test(literal))
      return (
        literal
          .replace(/\[(\w)[^\]]*\]/g, '$1')
          .replaceAll('\\', '')
          .match(/\w[\w./-]*/g) ?? []
      );
    return /^[*?]+$/.test(literal) ? [] : [literal.replaceAll('*', FRESH).replaceAll('?', 'x')];
  });
  return unique(texts.filter(Boolean)).slice(0, MOST_LITERALS);
}
