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
    : `/pinledger read ${commentWord(name)}${needsEvidence(kind) ? ' <evidence>' : ''}`;
}

function commentWord(word: string): string {
  return /[\s"`]/.test(word) ? quoted(word) : word;
}

/** Messages name the terminal's commands. Where a comment does the same, they name that instead. */
export function wordedFor(controls: Controls, findings: readonly Finding[]): Finding[] {
  return findings.map((finding) =>
    controls === 'commit' ? { ...finding, message: asComments(finding.message) } : finding,
  );
}

function asComments(message: string): string {
  const reworded = message.replace(/\b([Rr])un `pinledger ([^`]+)`/g, (original, first: string, line: string) => {
    const command = commentFor(line);
    return command ? `${first === 'R' ? 'C' : 'c'}omment \`/pinledger ${command}\`` : original;
  });
  return reworded.replace(/(`\/pinledger read .* with a )--reason/, '$1reason');
}

function commentFor(line: string): string | undefined {
  if (/^(sync|accept)\b/.test(line)) return line;
  const words = line.match(/(?:'[^']*'|\\'|[^\s'])+/g) ?? [];
  const [name, id, status, option, value] = words.map((word) => commentWord(word.replace(/'([^']*)'|\\(')/g, '$1$2')));
  if (name === 'decide' && status === 'plumbing' && !line.includes(' --decision ')) return `plumbing ${id} <reason>`;
  if (name !== 'decide' || status !== 'read') return undefined;
  if (option === '--excuse') return `excuse ${id} ${value} <reason>`;
  return option === '--evidence' ? `read ${id} <evidence>` : `read ${id}`;
}
