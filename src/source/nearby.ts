const EACH_SIDE = 2;

/** The versions that sort just before and after `wanted`, whatever stands in front of their first digit. */
export function nearby(wanted: string, versions: readonly string[]): string[] {
  const collator = new Intl.Collator('en', { numeric: true });
  const compare = (a: string, b: string): number => collator.compare(a.replace(/^\D+/, ''), b.replace(/^\D+/, ''));
  const sorted = versions.toSorted(compare);
  const place = sorted.findLastIndex((version) => compare(version, wanted) < 0) + 1;
  const start = Math.max(0, Math.min(place - EACH_SIDE, sorted.length - 2 * EACH_SIDE));
  return sorted.slice(start, start + 2 * EACH_SIDE);
}
