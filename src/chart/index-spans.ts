// Parsing an index takes many times its size in memory, so one chart's entries are cut out of it unparsed.

const [QUOTE, BACKSLASH, SPACE, NEWLINE, RETURN, HASH, DASH] = Buffer.from('"\\ \n\r#-');
const [OPEN_BRACE, CLOSE_BRACE, OPEN_BRACKET, CLOSE_BRACKET] = Buffer.from('{}[]');
const ENTRIES_KEY = /^\uFEFF?(entries|"entries"|'entries'):\s*(#.*)?$/;

type Span = [start: number, end: number];

/** Where each of a chart's entries lies in a JSON index; undefined where it has no `entries` or is cut short. */
export function jsonSpans(index: Buffer, chart: string): Span[] | undefined {
  const spans: Span[] = [];
  const path: string[] = [];
  let sawEntries = false;
  let lastString = [0, 0];
  let entryStart = 0;
  const inChart = (): boolean => path.length === 3 && path[1] === 'entries' && path[2] === chart;

  for (let at = 0; at < index.length; at++) {
    const byte = index[at];
    if (byte === QUOTE) {
      const start = at;
      for (at++; at < index.length && index[at] !== QUOTE; at++) if (index[at] === BACKSLASH) at++;
      if (path.length < 3) lastString = [start + 1, at];
    } else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
      if (inChart()) entryStart = at;
      path.push(path.length < 3 ? index.toString('utf8', lastString[0], lastString[1]) : '');
      sawEntries ||= path[1] === 'entries';
    } else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) {
      path.pop();
      if (inChart()) spans.push([entryStart, at + 1]);
    }
  }
  return sawEntries && path.length === 0 ? spans : undefined;
}

/** The same for block YAML, each span being a list of one; undefined for any other layout. */
export function yamlSpans(index: Buffer, chart: string): Span[] | undefined {
  if (hasLoneReturn(index)) return undefined;
  const starts: number[] = [];
  const indents: { chart?: number; entry?: number } = {};
  let place: 'before' | 'entries' | 'chart' = 'before';
  let end = index.length;

  for (const { start, indent, isItem, text } of contentLines(index)) {
    if (place === 'before') {
      if (indent === 0 && ENTRIES_KEY.test(text())) place = 'entries';
      continue;
    }
    indents.chart ??= indent;
    const isKey = indent <= indents.chart && !isItem;
    if (indent === 0 || (place === 'chart' && isKey)) {
      end = start;
      break;
    }
    if (isKey) {
      const [, , name, rest] = /^(["']?)([^\s{]+?)\1:(?:\s+(.*))?$/.exec(text()) ?? [];
      if (name === undefined || (name === chart && rest && !rest.startsWith('#'))) return undefined;
      if (name === chart) place = 'chart';
    } else if (place === 'chart' && indent === (indents.entry ??= indent)) {
      if (!isItem) return undefined;
      starts.push(start);
    }
  }
  return place === 'before' ? undefined : starts.map((start, each) => [start, starts[each + 1] ?? end]);
}

/** It ends a line too, which `contentLines` does not know. */
function hasLoneReturn(index: Buffer): boolean {
  let at = index.indexOf('\r');
  while (at >= 0 && index[at + 1] === NEWLINE) at = index.indexOf('\r', at + 1);
  return at >= 0;
}

interface Line {
  start: number;
  indent: number;
  isItem: boolean;
  text: () => string;
}

/** The lines that are neither blank nor comments. */
function* contentLines(index: Buffer): Generator<Line> {
  for (let start = 0; start < index.length;) {
    let first = start;
    while (index[first] === SPACE) first++;
    let end = first;
    while (end < index.length && index[end] !== NEWLINE) end++;
    if (first < end && index[first] !== HASH && index[first] !== RETURN) {
      const isItem = index[first] === DASH;
      yield { start, indent: first - start, isItem, text: () => index.toString('utf8', first, end).trimEnd() };
    }
    start = end + 1;
  }
}
