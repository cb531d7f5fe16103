import picocolors from 'picocolors';
import type { Finding } from '../core/finding.js';
import { emitYaml } from '../yaml/emit.js';

/** Keeps a repository's text from moving the cursor or colouring the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

export function renderFindings(findings: readonly Finding[], colour: boolean): string {
  const { red, yellow, blue, bold, dim } = picocolors.createColors(colour);
  const paint = { error: red, warning: yellow, notice: blue };
  return findings
    .map(({ severity, code, file, line, message, object }) => {
      const shown = object ? `${message}\n\n${emitYaml(object).trimEnd().replace(/^/gm, '  ')}` : message;
      const place = file === undefined ? '' : `  ${dim(printable(line === undefined ? file : `${file}:${line}`))}`;
      return `${paint[severity](severity)} ${bold(code)}${place}\n${printable(shown).replace(/^(?=.)/gm, '  ')}`;
    })
    .join('\n\n');
}
