import { argsOf, leavesOf, type Value } from '../go/index.js';

const DURATION_UNITS = [
  ['h', 3600e9],
  ['m', 60e9],
  ['s', 1e9],
] as const;

/** A default as it would be written on the command line. Where the environment can replace it, without that. */
export function printed(value: Value, isDuration: boolean): string | undefined {
  // `timeout.String()`: the numbers that a library prints by a method of their own are durations.
  const [receiver] = value.kind === 'operation' && value.name === 'String' ? argsOf(value, 'method') : [];
  if (receiver?.kind === 'constant') return printed(receiver, true);
  const known = leavesOf(value).filter(({ kind }) => kind === 'constant' || kind === 'list');
  const [only, another] = known;
  if (!only && (value.kind === 'source' || value.kind === 'input')) return value.default;
  if (only?.kind === 'list' && !another) {
    const items = only.entries.map(({ item }) =>
      [...(only.keyed ? [item.key()] : []), item.value()].map((part) => printed(part, false)),
    );
    return items.flat().includes(undefined) ? undefined : items.map((parts) => parts.join('=')).join(',');
  }
  if (only?.kind !== 'constant' || another) return undefined;
  return isDuration && typeof only.value === 'number' ? duration(only.value) : String(only.value ?? '');
}

/** As Go prints it. */
export function duration(nanoseconds: number): string {
  if (nanoseconds < 1e9) return nanoseconds === 0 ? '0s' : `${nanoseconds / 1e6}ms`;
  let rest = nanoseconds;
  const parts = DURATION_UNITS.map(([unit, size]) => {
    const amount = unit === 's' ? rest / size : Math.floor(rest / size);
    rest -= amount * size;
    return nanoseconds >= size ? `${amount}${unit}` : '';
  });
  return parts.join('');
}
