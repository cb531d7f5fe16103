import type { Finding } from '../core/finding.js';
import { isKeyPattern } from '../core/key-patterns.js';
import { groupBy } from '../core/values.js';
import type { SurfaceSymbol } from '../surface/types.js';
import { decodeText, type FileEdit, type Tree } from '../tree/tree.js';
import { keysInLine } from './holdings.js';
import type { Move } from './types.js';

/** A finding, before it is reported. */
export interface Remark extends Finding {
  /** It would be said of any chart that runs the same source and sets no more. */
  isOfSource?: boolean;
  /** The name on its line that another takes the place of. */
  rename?: { from: string; to: string };
}

/** What takes the place of `name`, which is the name of `symbol` or one of its family. */
export function replacementOf(
  { after, difference }: Move,
  symbol: SurfaceSymbol,
  name: string,
): SurfaceSymbol | undefined {
  const id = difference.renamed.find(({ from }) => from === symbol.id)?.to;
  const found = after.surface.symbols.find((each) => each.id === id);
  if (found && isKeyPattern(name) && symbol.id !== `${symbol.kind}:${name}`) {
    const [was, is] = [symbol.prefix?.default, found.prefix?.default];
    const hasMoved = was !== undefined && is !== undefined && was !== is && name.startsWith(was);
    return hasMoved ? { ...found, name: is + name.slice(was.length) } : undefined;
  }
  if (!found?.name.includes('*')) return found;
  const [start = '', end = '', ...more] = symbol.name.split('*');
  if (more.length > 0 || !symbol.name.includes('*')) return undefined;
  return { ...found, name: found.name.replace('*', () => name.slice(start.length, name.length - end.length)) };
}

/** Gives each rename its line as it should read, and makes them all into edits. */
export async function withRenames(
  tree: Tree,
  remarks: readonly Remark[],
): Promise<{ findings: Finding[]; edits: FileEdit[] }> {
  const suggestions = new Map<Remark, string>();
  const edits: FileEdit[] = [];
  const renames = remarks.filter(({ rename, waived }) => rename && waived === undefined);
  for (const [path = '', inFile] of groupBy(renames, ({ file }) => file)) {
    const original = await tree.read(path);
    if (!original) continue;
    const before = decodeText(original);
    // Lines and their ends take turns.
    const parts = before.split(/(\r\n?|\n)/);
    for (const [line = 1, onLine] of groupBy(inFile, (each) => each.line)) {
      const old = parts[2 * (line - 1)] ?? '';
      const edited = onLine.reduce((text, { rename }) => (rename ? renamed(text, rename) : text), old);
      if (edited === old) continue;
      parts[2 * (line - 1)] = edited;
      for (const remark of onLine) suggestions.set(remark, edited);
    }
    const after = parts.join('');
    if (after !== before) edits.push({ path, before, original, after });
  }
  const findings = remarks.map((remark) => {
    const finding = { ...remark, suggestion: suggestions.get(remark) };
    delete finding.rename;
    delete finding.isOfSource;
    return finding;
  });
  return { findings, edits };
}

/** Keeps the escapes that the line spells the name with. */
function renamed(line: string, { from, to }: { from: string; to: string }): string {
  const spellings = keysInLine(line).flatMap(({ key, spelling }) => (key === from ? spelling : []));
  return [...spellings, from].reduce((text, spelling) => {
    const dot = /\\*\./.exec(spelling)?.[0] ?? '.';
    const respelt = to.replaceAll('.', dot).replace('/', spelling.includes('~1') ? '~1' : '/');
    const start = dot === '.' ? String.raw`(?<!\w|\w[.-]|:\/\/)` : String.raw`(?<![\w-]|\\\.)`;
    const whole = new RegExp(String.raw`${start}${spelling.replace(/[^\w-]/g, '\\$&')}(?![\w-]|\.\w)`, 'g');
    return text.replace(whole, () => respelt);
  }, line);
}
