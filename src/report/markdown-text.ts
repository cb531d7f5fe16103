import { printable } from './text.js';

// Whatever came from a repository passes through here, so that it cannot become markup, a mention or a command.

const MAX_INLINE_CHARACTERS = 1000;
const WORD_JOINER = '\u2060';
const CODE_OR_URL = /((?<!`)`[^`]+`(?!`)|(?<=^| )\w+:\/\/[^\s`]+?(?=[.,:;]?(?: |$)))/;

/** The longest start of `value` that fits in `maxBytes` of UTF-8, marked where it was cut. */
export function cut(value: string, maxBytes: number): string {
  if (Buffer.byteLength(value) <= maxBytes) return value;
  const { read } = new TextEncoder().encodeInto(value, new Uint8Array(maxBytes - Buffer.byteLength('…')));
  return `${value.slice(0, read)}…`;
}

export function oneLine(value: string): string {
  return printable(cut(value, MAX_INLINE_CHARACTERS).replace(/\s+/g, ' ')).trim();
}

export function code(value: string): string {
  const content = oneLine(value) || ' ';
  const ticks = '`'.repeat(longestTickRun(content) + 1);
  return ticks.length > 1 ? `${ticks} ${content} ${ticks}` : `${ticks}${content}${ticks}`;
}

/** For titles, where GitHub renders no Markdown but still finds mentions and references. */
export function unlinked(value: string): string {
  return value.replace(/[@#](?=\w)|\bGH(?=-\d)|:(?=\/\/)|\bwww(?=\.)/gi, `$&${WORD_JOINER}`);
}

/** One line of prose. What it has in backticks stays code, and a URL becomes code, which can be copied but links nowhere. */
export function text(value: string): string {
  const parts = oneLine(value).split(CODE_OR_URL);
  const line = parts.map((part, index) => (index % 2 === 1 ? code(part.replaceAll('`', '')) : escaped(part))).join('');
  return /^([-+=/#|]|\d+[.)](\s|$))/.test(line) ? WORD_JOINER + line : line;
}

/** Like `text`, for words that start with our own and hold values, of which a backtick is just a part. */
export function literal(value: string): string {
  return escaped(oneLine(value));
}

function escaped(value: string): string {
  return unlinked(value).replace(/[\\`*_[\]<>&~$]/g, '\\$&');
}

export function link(label: string, url: string | undefined): string {
  if (url === undefined || !/^https?:\/\//.test(url) || !URL.canParse(url)) return label;
  const percent = (character: string): string => `%${character.charCodeAt(0).toString(16)}`;
  return `[${label}](${new URL(url).href.replace(/[()|`\\]/g, percent)})`;
}

/** A block that `content` cannot close. A diff stays exact, so that `git apply` takes it. */
export function fenced(content: string, language = ''): string {
  const fence = '`'.repeat(Math.max(3, longestTickRun(content) + 1));
  return `${fence}${language}\n${content.replace(/\n$/, '')}\n${fence}`;
}

/** A block of someone else's lines. Some bots obey a line that starts with a slash, even inside a fence. */
export function verbatim(content: string, language = ''): string {
  return fenced(printable(content.replaceAll('\r\n', '\n')).replace(/^\s*(?=\/\w)/gm, `$&${WORD_JOINER}`), language);
}

/** The cells are Markdown already. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const cell = (content: string): string => content.replaceAll('\\|', `\\${WORD_JOINER}|`).replaceAll('|', '\\|');
  return [header, header.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');
}

/** `summary` is our own words. */
export function folded(summary: string, body: string, open = false): string {
  return `<details${open ? ' open' : ''}><summary>${summary}</summary>\n\n${body}\n\n</details>`;
}

/** A list item, whose further lines stay inside it. */
export function item(marker: string, content: string): string {
  return `${marker} ${content.replace(/\n(?=[^\n])/g, `\n${' '.repeat(marker.length + 1)}`)}`;
}

/** As many of `items` as `render` can fit in `maxBytes`, and a count of the rest. Empty for no items. */
export function asManyAsFit<T>(items: readonly T[], maxBytes: number, render: (some: readonly T[]) => string): string {
  for (let shown = items.length; shown > 0; shown = Math.floor(shown * 0.8)) {
    const rest = shown < items.length ? `\n\n… and ${items.length - shown} more.` : '';
    const rendered = render(items.slice(0, shown)) + rest;
    if (Buffer.byteLength(rendered) <= maxBytes) return rendered;
  }
  return items.length > 0 ? 'Too long to show here.' : '';
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

function longestTickRun(value: string): number {
  return (value.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}
