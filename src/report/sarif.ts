import { codes } from '../core/codes.js';
import type { Finding, Severity } from '../core/finding.js';
import { packageVersion } from '../core/package.js';
import { unique } from '../core/values.js';
import type { Report } from '../gate/report.js';

const LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', notice: 'note' };

/** SARIF 2.1.0. A run that reached no verdict has no results at all, so that it cannot close an open alert. */
export function renderSarif({ conclusion, findings }: Report): string {
  const ran = conclusion !== 'error';
  const used = unique(findings.map(({ code }) => code));
  const rules = used.map((code) => ({ id: code, shortDescription: { text: codes[code] } }));
  const run = {
    tool: { driver: { name: 'pinledger', version: packageVersion(), rules } },
    invocations: [{ executionSuccessful: ran, toolExecutionNotifications: ran ? undefined : findings.map(described) }],
    results: ran
      ? findings.map((each) => ({ ruleId: each.code, ruleIndex: used.indexOf(each.code), ...described(each) }))
      : undefined,
  };
  return JSON.stringify(
    { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] },
    null,
    2,
  );
}

function described({ severity, message, file, line, upstream, waived }: Finding): object {
  const said = upstream?.url ? `${message} ${upstream.url}` : message;
  const artifactLocation = { uri: file?.split('/').map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' };
  return {
    level: LEVELS[severity],
    // In SARIF, square brackets make links and braces make placeholders.
    message: { text: said.replace(/[[\]]/g, '\\$&').replace(/[{}]/g, '$&$&') },
    locations: file === undefined ? [] : [{ physicalLocation: { artifactLocation, region: { startLine: line ?? 1 } } }],
    suppressions: waived === undefined ? undefined : [{ kind: 'external', justification: waived }],
  };
}
