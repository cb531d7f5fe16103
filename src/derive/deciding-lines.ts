import type { StructuredPatchHunk } from 'diff';
import type { SlicePart } from './analysis.js';

/** These steer a decision, and hold no expression. */
const JUMP = /^(?:\}\s*)?(?:else|break|continue|goto|fallthrough|default:|return$)(?!\w)/;

/** The changed lines that the decision uses, or failing that all changed code, without the indent that they share. */
export function decidingLines(hunks: readonly StructuredPatchHunk[], was?: SlicePart, is?: SlicePart): string[] {
  const changed = hunks.flatMap(({ oldStart, newStart, lines }) => {
    let [older, newer] = [(was?.at.line ?? 0) + oldStart - 1, (is?.at.line ?? 0) + newStart - 1];
    return lines.flatMap((line) => {
      const [sign, text] = [line.charAt(0), line.slice(1)];
      const isUsed = sign === '-' ? was?.usedLines?.includes(older) : is?.usedLines?.includes(newer);
      if (sign !== '+') older++;
      if (sign !== '-') newer++;
      const isCode = sign !== ' ' && !/^\s*(?:\/\/.*)?$/.test(text);
      return isCode ? [{ sign, text, decides: isUsed === true || JUMP.test(text.trim()) }] : [];
    });
  });
  const shown = changed.some(({ decides }) => decides) ? changed.filter(({ decides }) => decides) : changed;
  const indent = Math.min(...shown.map(({ text }) => text.search(/\S/)));
  return shown.map(
    ({ sign, text }) => `${sign} ${text.slice(indent).replace(/^\t+/, (tabs) => '  '.repeat(tabs.length))}`,
  );
}
