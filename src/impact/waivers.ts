import type { Config } from '../config/load.js';
import type { Finding } from '../core/finding.js';
import { pathMatcher } from '../tree/paths.js';

/** A waived finding stays in the report, as a notice with its reason. */
export function waive<T extends Finding>(findings: readonly T[], waivers: Config['waivers']): T[] {
  const tests = waivers.map(({ id, reason, chart, files }) => {
    const isIn = files ? pathMatcher(files) : () => true;
    const fits = ({ symbol, file = '', chart: own }: Finding): boolean =>
      symbol !== undefined &&
      (chart ?? own) === own &&
      isIn(file) &&
      [symbol, symbol.replace(/^\w+:/, '')].some((each) => matches(id, each));
    return { reason, fits };
  });
  return findings.map((finding) => {
    const waived = tests.find(({ fits }) => fits(finding))?.reason;
    return waived === undefined ? finding : { ...finding, severity: 'notice', waived };
  });
}

function matches(pattern: string, text: string): boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return text === pattern;
  let at = text.startsWith(first) ? first.length : -1;
  for (const part of rest) at = at >= 0 && text.includes(part, at) ? text.indexOf(part, at) + part.length : -1;
  return at >= 0 && text.slice(at).endsWith(last);
}
