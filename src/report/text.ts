import picocolors from 'picocolors';
import type { Finding, PolicyLine } from '../core/finding.js';
import { groupBy, unique } from '../core/values.js';
import { listed } from '../core/words.js';
import { emitYaml } from '../yaml/emit.js';

/** Keeps a repository's text from moving the cursor or colouring the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

export function renderFindings(findings: readonly Finding[], colour: boolean): string {
  const { red, yellow, blue, bold, dim } = picocolors.createColors(colour);
  const paint = { error: red, warning: yellow, notice: blue };
  return findings
    .map(({ severity, code, file, line, message, object, policies }) => {
      const text = [message, ...policyLines(policies ?? [])].join('\n');
      const shown = object ? `${text}\n\n${emitYaml(object).trimEnd().replace(/^/gm, '  ')}` : text;
      const place = file === undefined ? '' : `  ${dim(printable(line === undefined ? file : `${file}:${line}`))}`;
      return `${paint[severity](severity)} ${bold(code)}${place}\n${printable(shown).replace(/^(?=.)/gm, '  ')}`;
    })
    .join('\n\n');
}

function policyLines(policies: readonly PolicyLine[]): string[] {
  const named = [...groupBy(policies, ({ name, file }) => `${name} ${file}`).values()].map((group) => {
    const [{ name, file }] = group;
    const lines = unique(group.flatMap(({ line }) => line ?? []));
    return `${name} (${[file, lines.join(',')].filter(Boolean).join(':')})`;
  });
  return named.length > 0 ? [`In the ${named.length > 1 ? 'policies' : 'policy'} ${listed(named)}.`] : [];
}
