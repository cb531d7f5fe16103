import { CannotRun, messageOf } from '../core/cannot-run.js';
import { isRecord, listAt, stringAt, valueAt } from '../core/values.js';
import { parseYaml, type YamlDocument } from '../yaml/document.js';
import type { Path } from '../yaml/nodes.js';
import { jsonSpans, yamlSpans } from './index-spans.js';

export interface IndexEntry {
  version: string;
  url: string;
  digest?: string;
}

/** The most that is parsed in one piece: an entry, or an index that uses anchors or flow style. */
const MAX_PARSED_BYTES = 8 * 2 ** 20;
const UNUSED_FIELD = /^(?!(version|urls|digest):)\w+:/;
const PLAIN_FIELD = /^(version|digest|urls)(?:(?<!urls): +|(?<=urls):\r?\n *- +)(\w\S*[\w/])[ \t\r\n]*$/;

/** A chart's versions in an index.yaml, in YAML or JSON. As in Helm, an entry that is no use is passed over. */
export function indexEntries(index: Buffer, chart: string, url: string): IndexEntry[] {
  const entries = fromSpans(index, chart) ?? fromWhole(index, chart, url);
  return entries.filter((entry) => entry !== undefined);
}

function fromSpans(index: Buffer, chart: string): (IndexEntry | undefined)[] | undefined {
  const isJson = /^\s*\{\s*"/.test(index.toString('utf8', 0, 100));
  const spans = isJson ? jsonSpans(index, chart) : yamlSpans(index, chart);
  if (spans?.some(([start, end]) => end - start > MAX_PARSED_BYTES)) return undefined;
  // Damage can lead the scan past a chart, so only the parser may say that there is none, where it can be afforded.
  if (spans?.length === 0 && index.length <= MAX_PARSED_BYTES) return undefined;
  try {
    return spans?.map((span) => {
      const text = index.toString('utf8', ...span);
      return isJson ? entryOf(JSON.parse(text)) : (plainEntry(text) ?? entryAt(parse(text), [0]));
    });
  } catch {
    // An entry may lean on an anchor outside it.
    return undefined;
  }
}

function fromWhole(index: Buffer, chart: string, url: string): (IndexEntry | undefined)[] {
  if (index.length > MAX_PARSED_BYTES) {
    const problem = `is over ${MAX_PARSED_BYTES / 2 ** 20} MiB and is not laid out as \`helm repo index\` writes it`;
    throw new CannotRun('limit-exceeded', `${url} ${problem}. Check the chart's repository URL.`);
  }
  try {
    const document = parse(index.toString());
    if (!isRecord(valueAt(document?.value, 'entries'))) throw new Error('It has no entries.');
    return listAt(document?.value, 'entries', chart).map((_, each) => entryAt(document, ['entries', chart, each]));
  } catch (cause) {
    const reason = messageOf(cause).replace(' Correct it.', '');
    throw new CannotRun('fetch-failed', `${url} is not a chart index. ${reason} Check the repository URL.`, { cause });
  }
}

/** An entry as Helm writes it, read without the parser, which is too slow and hungry for 100,000 of them. */
function plainEntry(item: string): IndexEntry | undefined {
  const dash = /^ *- +(?=\w)/.exec(item)?.[0];
  if (dash === undefined) return undefined;
  const fields = item.slice(dash.length).split(new RegExp(`\\n {${dash.length}}(?=[^\\s#-])`));
  const found: Record<string, string> = {};
  for (const field of fields.filter((each) => !UNUSED_FIELD.test(each))) {
    const [, key, value] = PLAIN_FIELD.exec(field) ?? [];
    if (key === undefined || value === undefined || value.toLowerCase() === 'null') return undefined;
    found[key] = value;
  }
  return entryOf({ ...found, urls: [found.urls] });
}

function parse(text: string): YamlDocument | undefined {
  return parseYaml(text, 'It', { allowDuplicateKeys: true })[0];
}

function entryAt(document: YamlDocument | undefined, path: Path): IndexEntry | undefined {
  const entry = valueAt(document?.value, ...path);
  if (!isRecord(entry)) return undefined;
  // Unquoted, a version or a digest may look like a number.
  const asWritten = (key: string): unknown =>
    typeof entry[key] === 'number' ? document?.textOf([...path, key]) : entry[key];
  return entryOf({ urls: entry.urls, version: asWritten('version'), digest: asWritten('digest') });
}

function entryOf(entry: unknown): IndexEntry | undefined {
  const version = stringAt(entry, 'version');
  const url = stringAt(entry, 'urls', 0);
  const hex = stringAt(entry, 'digest')?.toLowerCase().replace('sha256:', '');
  if (!version || !url) return undefined;
  // Copied, because a substring keeps the whole text that it was cut from in memory.
  return JSON.parse(JSON.stringify({ version, url, digest: hex ? `sha256:${hex}` : undefined })) as IndexEntry;
}
