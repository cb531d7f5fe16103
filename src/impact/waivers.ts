import type { Config } from '../config/load.js';
import type { Finding } from '../core/finding.js';
import { fitsPattern } from '../core/words.js';
import { pathMatcher } from '../tree/paths.js';

/** A waived finding stays in the report, as a notice with its reason. */
export function waive<T extends Finding>(findings: readonly T[], waivers: Config['waivers']): T[] {
  const tests = waivers.map(({ id, reason, chart, files }) => {
    const isIn = files ? pathMatcher(files) : () => true;
    const fits = ({ symbol, file = '', chart: own }: Finding): boolean =>
      symbol !== undefined &&
      (chart ?? own) === own &&
      isIn(file) &&
      [symbol, symbol.replace(/^\w+:/, '')].some((each) => fitsPattern(id, each));
    return { reason, fits };
  });
  return findings.map((finding) => {
    const waived = tests.find(({ fits }) => fits(finding))?.reason;
    return waived === undefined ? finding : { ...finding, severity: 'notice', waived };
  });
}
