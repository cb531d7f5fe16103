import type { Finding } from '../core/finding.js';
import { quoted, shellWord } from '../core/words.js';
import type { Undecided } from '../gate/report.js';
import { oneLine } from './markdown-text.js';

/** How a reader can act: by comments that the App commits, by ones that it answers with a patch, or in a checkout. */
export type Controls = 'commit' | 'patch' | 'terminal';

/** Keys, fields and settings are their own evidence. */
export function needsEvidence(kind: Undecided['kind']): boolean {
  return kind === 'lookup' || kind === 'unresolved';
}

export function readCommand({ id, kind }: Undecided, controls: Controls): string {
  const name = oneLine(id);
  return controls === 'terminal'
    ? `pinledger decide ${shellWord(name)} read${needsEvidence(kind) ? ' --evidence <text>' : ''}`
    : `/pinledger read ${/[\s"`]/.test(name) ? quoted(name) : name}${needsEvidence(kind) ? ' <evidence>' : ''}`;
}

/** Messages name the terminal's commands. Where a comment does the same, they name that instead. */
export function wordedFor(controls: Controls, findings: readonly Finding[]): Finding[] {
  const reword = (message: string): string =>
    message
      .replace(
        /\b([Rr])un `pinledger (?=sync|accept)/g,
        (_, first) => `${first === 'R' ? 'C' : 'c'}omment \`/pinledger `,
      )
      .replace(/Run `pinledger decide ([^\s']+) read`(.*) --reason/, 'Comment `/pinledger read $1`$2 reason');
  return findings.map((finding) =>
    controls === 'commit' ? { ...finding, message: reword(finding.message) } : finding,
  );
}
