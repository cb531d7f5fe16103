import { quoted } from '../../core/words.js';
import { explain, type Explanation } from '../../gate/use-cases/explain.js';
import { printable } from '../../report/text.js';
import { repositoryAt } from '../repository.js';
import { printJson, type ExitCode, type Terminal } from '../terminal.js';

export default async function (terminal: Terminal, [id]: [string]): Promise<ExitCode> {
  const explanations = await explain(repositoryAt(terminal), terminal.host, id);
  if (terminal.format === 'json') printJson(terminal, { explanations });
  else terminal.print(printable(explanations.map(describe).join('\n\n')));
  return 0;
}

function describe(explanation: Explanation): string {
  const { id, decision, ref, status, reason, why, upstream, policyLines } = explanation;
  const rows: Record<string, (string | undefined)[]> = {
    status: [reason ? `${status}: ${reason}` : status],
    unresolved: [why],
    default: [explanation.default === undefined ? undefined : quoted(explanation.default)],
    value: explanation.effective.map(quoted),
    'compared with': explanation.values.map(quoted),
    'loses to': explanation.stronger,
    beats: explanation.weaker,
    'read at': upstream.map(({ file, line, code }) => `${file}:${line}  ${code}`),
    'in the policy': policyLines.map(({ file, line }) => `${file}:${line ?? 1}`),
  };
  const lines = Object.entries(rows).flatMap(([label, items]) =>
    items
      .filter((item) => item !== undefined)
      .map((item, index) => `  ${(index === 0 ? label : '').padEnd(15)}${item}`),
  );
  return [`${id} in ${decision} at ${ref}`, ...lines].join('\n');
}
