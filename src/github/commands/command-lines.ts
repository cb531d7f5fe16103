import MarkdownIt from 'markdown-it';

const COMMAND = /^ {0,3}\/pinledger(?:\s+(.*))?$/is;
/** From the private use area. A line's number between two of these shows where it ends up once it is rendered. */
const MARK = '\uE000';
const COMMENT_TAG_OR_MARK = /<!(?=--).*?(?:-->|$)|<(\/?)([a-z]+)[^<>]*>|\uE000(\d+)\uE000/gis;
const QUOTING_TAGS = ['pre', 'code', 'blockquote'];

const markdown = new MarkdownIt({ html: true });
// A line that starts with `>` is no command anyway, and the line under it is the author's own.
markdown.renderer.rules.blockquote_open = markdown.renderer.rules.blockquote_close = () => '';

/** What follows `/pinledger` on each line that a reader sees as the author's words: not code, quoted or hidden. */
export function commandLines(body: string): string[] {
  const lines = body.split(/\r\n?|\n/);
  const commands = lines.map((line) => COMMAND.exec(line.trimEnd()));
  const marked = lines.map((line, index) => (commands[index] ? line.replace('/', `/${MARK}${index}${MARK}`) : line));
  const inProse = new Set(marksInProse(markdown.render(marked.join('\n'))));
  return commands.flatMap((command, index) => (command && inProse.has(index) ? (command[1] ?? 'help') : []));
}

function marksInProse(html: string): number[] {
  const depths = new Map(QUOTING_TAGS.map((tag) => [tag, 0]));
  const marks: number[] = [];
  for (const [, closes, name = '', mark] of html.matchAll(COMMENT_TAG_OR_MARK)) {
    const depth = depths.get(name.toLowerCase());
    if (depth !== undefined) depths.set(name.toLowerCase(), Math.max(0, depth + (closes ? -1 : 1)));
    if (mark !== undefined && [...depths.values()].every((each) => each === 0)) marks.push(Number(mark));
  }
  return marks;
}
