import { count, listed, quoted } from '../core/words.js';
import type { Explanation } from '../gate/use-cases/explain.js';
import type { Report } from '../gate/report.js';
import { BYTES, coverageList, findingList } from './markdown-parts.js';
import { asManyAsFit, code, cut, folded, item, link, paragraphs, table, text, verbatim } from './markdown-text.js';

const MAX_PLACES = 8;

/** The answer to `explain`. */
export function renderExplanations(explanations: readonly Explanation[]): string {
  return asManyAsFit(explanations, BYTES.patch, (some) => paragraphs(...some.map(renderExplanation)));
}

function renderExplanation(explanation: Explanation): string {
  const { id, decision, ref, status, reason, why, upstream, policyLines } = explanation;
  const codes = (values: readonly string[]): string => listed(values.map(code));
  const facts: Record<string, string | undefined> = {
    Status: reason ? `${status}: ${text(reason)}` : status,
    Default: explanation.default === undefined ? undefined : code(quoted(explanation.default)),
    Rendered: codes(explanation.effective.map(quoted)),
    'Compared with': codes(explanation.values.map(quoted)),
    'Not followed': why && text(why),
    'Loses to': codes(explanation.stronger),
    Beats: codes(explanation.weaker),
    'In the policy': codes(policyLines.map(({ file, line = 1 }) => `${file}:${line}`)),
  };
  const places = upstream
    .slice(0, MAX_PLACES)
    .map(({ file, line, url, code: source }) => [link(code(`${file}:${line}`), url), code(source)]);
  return paragraphs(
    `#### ${code(id)} in ${text(decision)}, at ${text(ref)}`,
    Object.entries(facts)
      .flatMap(([name, value]) => (value ? item('-', `**${name}:** ${value}`) : []))
      .join('\n'),
    places.length > 0 && table(['Read at', 'Code'], places),
  );
}

/** The answer to `prove`. */
export function renderProof({ conclusion, findings, proofs = [] }: Report): string {
  const rows = proofs.map(({ id, rows }) => [
    code(id),
    listed(
      rows.map(({ name }) => code(name)),
      4,
    ),
  ]);
  return paragraphs(
    conclusion === 'pass' ? '#### ✅ Every input that is marked read is tested' : '#### ❌ Not proved',
    findingList(findings.filter(({ severity }) => severity === 'error')),
    asManyAsFit(rows, BYTES.changes, (some) => table(['Input', 'Tests that fail without it'], some)),
  );
}

/** The answer to `verify`. Its notes are the mirrors that it proposes. */
export function renderVerification(report: Report): string {
  const { conclusion, findings, disagreements = [], notes = [] } = report;
  const remarks = findings.filter(({ severity }) => severity !== 'error');
  const failure = disagreements.length > 0 ? 'The policy and the controller disagree' : 'Not verified';
  return paragraphs(
    conclusion === 'pass' ? '#### ✅ No disagreement was found' : `#### ❌ ${failure}`,
    findingList(findings.filter(({ severity }) => severity === 'error')),
    coverageList(report),
    notes.length > 0 && verbatim(cut(notes.join('\n'), BYTES.patch)),
    remarks.length > 0 && folded(count(remarks.length, 'remark'), findingList(remarks)),
  );
}
