import { parseEvents, YAMLException, type Event } from 'js-yaml';

const MAX_DEPTH = 200;
const MAX_REPARSED_CHARACTERS = 20_000_000;

export interface Parsed {
  events: Event[];
  /** What the events' offsets refer to. It has the same lines as the text, and the same meaning. */
  source: string;
  /** Turns such an offset into one in the text. */
  inText: (offset: number) => number;
}

/**
 * Helm and Kubernetes accept a closing bracket, or the rest of a quoted string, at its key's own indent, and people
 * write that. js-yaml holds to the specification, so such lines are indented for it.
 */
export function parseAsKubernetesDoes(text: string): Parsed {
  let source = text;
  let firstError: YAMLException | undefined;
  let repairedLine = -1;
  const insertions: { at: number; length: number }[] = [];
  const inText = (offset: number): number =>
    insertions.reduceRight((shifted, { at, length }) => (shifted > at ? shifted - length : shifted), offset);
  for (let reparsed = 0; ; reparsed += source.length) {
    try {
      return { events: parseEvents(source, { maxDepth: MAX_DEPTH }), source, inText };
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      // Where indenting does not help, something was left unclosed, and the first complaint was nearest to it.
      firstError ??= error;
      const { reason, mark } = error;
      const repairable = reason === 'deficient indentation' && mark && mark.line > repairedLine;
      if (!repairable || reparsed > MAX_REPARSED_CHARACTERS) throw firstError;
      repairedLine = mark.line;
      const at = source.lastIndexOf('\n', mark.position - 1) + 1;
      const length = deepestIndent(source.slice(0, at)) + 1;
      insertions.push({ at, length });
      source = source.slice(0, at) + ' '.repeat(length) + source.slice(at);
    }
  }
}

function deepestIndent(text: string): number {
  return [...text.matchAll(/^[ -]*/gm)].reduce((deepest, [indent]) => Math.max(deepest, indent.length), 0);
}
