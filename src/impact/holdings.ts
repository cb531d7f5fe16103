// What a repository holds that a controller may read: its objects, and each use of an annotation or label key.
import { CannotRun } from '../core/cannot-run.js';
import type { Place } from '../core/finding.js';
import { isKeyPattern, prefixesTestedIn } from '../core/key-patterns.js';
import { isRecord, stringAt, uniqueBy, valueAt } from '../core/values.js';
import { committable } from '../pins/find-pins.js';
import { ANCHOR } from '../policy/sites.js';
import { pathMatcher } from '../tree/paths.js';
import { decodeText, type Tree } from '../tree/tree.js';
import { lineFinder, parseYaml, type YamlDocument } from '../yaml/document.js';
import { childOf, type Path, type YamlNode } from '../yaml/nodes.js';

export interface KeyUse extends Required<Place> {
  /** With a `*` where a policy has a wildcard, or tests a prefix. */
  key: string;
  /** Where it stands in a mapping of annotations or labels. Otherwise a text names it, as in a policy or a template. */
  value?: string;
  /** The object whose own metadata has it. */
  object?: HeldObject;
  /** The keys of its mapping, or of its document. */
  beside: readonly string[];
  /** The chart whose render has it. The place is then that chart's pin. */
  renderedBy?: string;
}

/** A manifest, or the Pod that a template in one makes. */
export interface HeldObject extends Required<Place> {
  kind: string;
  name: string;
  value: Record<string, unknown>;
  keys: string[];
}

export interface Holdings {
  uses: KeyUse[];
  objects: HeldObject[];
  /** Files that the tree refused. */
  unread: string[];
}

const CONFIGURATION = /\.(?:ya?ml|json5?|gotmpl|tpl|tmpl|j2|tf|tofu|tfvars|hcl|jsonnet|libsonnet|cue|rego)$/i;
const NOT_DEPLOYED = /^\.github\/|(?:^|\/)(?:package(?:-lock)?\.json|pnpm-lock\.yaml|[^/]*\.schema\.json|Chart\.yaml)$/;
const KEY_MAP = /(?:annotations|labels)$/i;
/** A key with a domain, its slash perhaps as in a JSON pointer, and no prose after it. */
const NAME = String.raw`(?:\/|~1)\w(?:(?:[\w-]|\\{0,2}\.){0,61}\w)?(?=\\?["']|[ \t]*(?:[:=)\]}]|$))`;
const PLAIN_DOMAIN = String.raw`(?<![\w.\x60\\-]|\/\/)(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,63}`;
/** As `--set` wants it, behind the path of its mapping. */
const ESCAPED_DOMAIN = String.raw`(?<![\w-]|\\\.)(?:[a-z\d-]{1,63}\\{1,2}\.){1,8}[a-z]{2,63}`;
const KEY_IN_TEXT = new RegExp(`(?:${PLAIN_DOMAIN}|${ESCAPED_DOMAIN})${NAME}`, 'g');
const COMMENT = /(?:^|\s)(?:#|\/\/\s).*/;
const IMAGE = /^[\s-]*"?(?:image|repository)"?:/;
const DEFINITION = /^kind: *["']?CustomResourceDefinition/m;

export async function holdingsOf(tree: Tree, exclude: readonly string[] = []): Promise<Holdings> {
  const isExcluded = pathMatcher(exclude);
  const paths = (await committable(tree)).filter((path) => CONFIGURATION.test(path) && !NOT_DEPLOYED.test(path));
  const found: Holdings[] = [];
  for await (const [file, content] of tree.readMany(paths.filter((path) => !isExcluded(path)))) {
    found.push(
      content instanceof CannotRun ? { uses: [], objects: [], unread: [file] } : inFile(file, decodeText(content)),
    );
  }
  return joined(found);
}

/** What a chart renders, all of it placed at the chart's pin. */
export function renderedHoldings(manifests: readonly unknown[], chart: string, place: Required<Place>): Holdings {
  const deployed = manifests.filter((each) => stringAt(each, 'kind') !== 'CustomResourceDefinition');
  const { uses, objects } = joined(deployed.map((value) => inValue(value, () => place)));
  return { uses: uses.map((use) => ({ ...use, renderedBy: chart })), objects, unread: [] };
}

export function joined(parts: readonly Holdings[]): Holdings {
  return {
    uses: parts.flatMap(({ uses }) => uses),
    objects: parts.flatMap(({ objects }) => objects),
    unread: parts.flatMap(({ unread }) => unread),
  };
}

/** The keys that a line names, each as it is spelt there. */
export function keysInLine(line: string): { key: string; spelling: string }[] {
  if (!line.includes('/') && !line.includes('~1')) return [];
  return Array.from(line.replace(COMMENT, '').matchAll(KEY_IN_TEXT), ([spelling]) => ({
    key: spelling.replaceAll('\\', '').replace('~1', '/'),
    spelling,
  })).filter(({ key }) => !/\/v\d+(?:(?:alpha|beta)\d+)?$/.test(key));
}

function namedIn(line: string): string[] {
  if (!/[/~]/.test(line) || IMAGE.test(line)) return [];
  return [...keysInLine(line).map(({ key }) => key), ...prefixesTestedIn(line.replace(COMMENT, ''))];
}

function inFile(file: string, whole: string): Holdings {
  // A definition describes keys and uses none, and can run to megabytes.
  const text = whole
    .split(/^(?=---)/m)
    .map((document) => (DEFINITION.test(document) ? document.replace(/[^\r\n]+/g, '') : document))
    .join('');
  const lineAt = lineFinder(text);
  const parsed = joined(
    documentsIn(file, text).map(({ value, root }) =>
      inValue(value, (path) => ({ file, line: lineAt(keyOffset(root, path)) })),
    ),
  );
  let number = 0;
  const named = text.split(/^(?=---)/m).flatMap((document) => {
    const lines = document.split(/\r\n?|\n/);
    const found = lines.flatMap((line, index) => namedIn(line).map((key) => ({ key, line: number + index + 1 })));
    number += lines.length - 1;
    const beside = found.map(({ key }) => key);
    return found.map((use) => ({ ...use, file, beside }));
  });
  const uses = [...parsed.uses, ...named];
  return { ...parsed, uses: uniqueBy(uses, ({ key, line }) => `${line} ${key}`) };
}

/** None for a template or another language, which is searched as text only. */
function documentsIn(file: string, text: string): YamlDocument[] {
  try {
    return /\.(?:ya?ml|json)$/i.test(file) && /annotations|labels|kind/i.test(text)
      ? parseYaml(text, file, { allowDuplicateKeys: true })
      : [];
  } catch (error) {
    if (error instanceof CannotRun) return [];
    throw error;
  }
}

/** Where the last key of a path is written, which behind an alias is at the anchor. */
function keyOffset(root: YamlNode, path: Path): number {
  let [node, offset] = [root, root.start];
  for (const step of path) {
    const child = childOf(node, step);
    if (!child) break;
    [node, offset] = [child.value, (child.key ?? child.value).start];
  }
  return offset;
}

function inValue(root: unknown, placeOf: (path: Path) => Required<Place>): Holdings {
  const uses: KeyUse[] = [];
  const objects: HeldObject[] = [];
  // `object` is the one whose own metadata is being gone through.
  const visit = (value: unknown, path: Path, object: HeldObject | undefined): void => {
    if (Array.isArray(value)) value.forEach((item, index) => visit(item, [...path, index], undefined));
    if (!isRecord(value)) return;
    const own = objectAt(root, value, path, placeOf);
    if (own) objects.push(own);
    const beside = Object.keys(value);
    for (const [key, child] of Object.entries(value)) {
      const pattern = key.includes('*') ? key.replace(ANCHOR, '$2') : '';
      if (isKeyPattern(pattern) && KEY_MAP.test(String(path.at(-1)).replace(ANCHOR, '$2'))) {
        uses.push({
          ...placeOf([...path, key]),
          key: pattern,
          beside: beside.map((each) => each.replace(ANCHOR, '$2')),
        });
      } else if (typeof child === 'object') {
        visit(child, [...path, key], key === 'metadata' ? own : path.at(-1) === 'metadata' ? object : undefined);
      } else if (KEY_MAP.test(String(path.at(-1)))) {
        const text = typeof child === 'string' ? child : JSON.stringify(child);
        uses.push({ ...placeOf([...path, key]), key, value: text, object, beside });
        object?.keys.push(key);
      }
    }
  };
  visit(root, [], undefined);
  return { uses, objects, unread: [] };
}

function objectAt(
  root: unknown,
  value: Record<string, unknown>,
  path: Path,
  placeOf: (path: Path) => Required<Place>,
): HeldObject | undefined {
  const isPod = path.at(-1) === 'template' && Array.isArray(valueAt(value, 'spec', 'containers'));
  const kind = isPod ? 'Pod' : stringAt(value, 'apiVersion') && isRecord(value.metadata) && stringAt(value, 'kind');
  if (!kind) return undefined;
  const name = stringAt(isPod ? root : value, 'metadata', 'name') ?? '';
  const namespace = stringAt(root, 'metadata', 'namespace');
  const metadata = { name, ...(namespace && { namespace }), ...(isRecord(value.metadata) && value.metadata) };
  return { ...placeOf(path), kind, name, value: { ...value, kind, metadata }, keys: [] };
}
