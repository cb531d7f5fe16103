import { unique } from '../core/values.js';
import type { SymbolKind } from '../derive/types.js';
import { evidenceFinder, mentionsIn, type Evidence } from './evidence.js';
import { effectOf, type Policy } from './policy.js';
import { ANCHOR, editSites, isJmesPath, sitesOf, type Site, type Span } from './sites.js';

/** An input that the policies are said to read. */
export interface Input extends Evidence {
  id: string;
  kind: SymbolKind;
  /** For a setting: the other values that the controller knows. */
  values?: readonly string[];
}

/** Makes of a policy the document that no longer reads an input. */
export type Mutation = (policy: Policy) => unknown;

const MAX_OTHER_VALUES = 5;
/** How many characters on each side of a mention tell how it is used. */
const CONTEXT = 300;
const FALLBACK = /(?:\|\||\borValue\(|\s:|\bnot_null\([^()]*,)\s*['"`]*$/;

/** The ways to make `policies` stop reading the input. A test that notices any of them proves it. */
export function mutationsFor(input: Input, policies: readonly Policy[]): Mutation[] {
  const rewriting =
    (edit: (site: Site, span: Span, text: string) => string): Mutation =>
    (policy) => {
      const spansIn = evidenceFinder(policy, input);
      // A CEL policy that makes an object may build its parts in any variable.
      const builds = effectOf(policy, '') !== undefined;
      return editSites(policy, (found) => {
        const site = { ...found, output: found.output || (builds && found.language === 'cel') };
        return spansIn(site).reduceRight((text, span) => edit(site, span, text), site.text);
      });
    };
  if (input.kind === 'annotation' || input.kind === 'label' || input.kind === 'field') {
    // A field's type is not known here, and the empty value of another type only makes CEL fail.
    const empties = input.kind === 'field' ? ["''", '[]', '0', 'false'] : ["''"];
    return empties.map((empty) => rewriting((site, span, text) => unread(site, span, text, empty)));
  }

  // A setting's value is also what other inputs are compared with. Where it stands as a fallback, that is the setting.
  const mentions = policies.flatMap((policy) => mentionsIn(policy, input));
  const hasFallback = mentions.some(({ site, span }) => isFallback(site, span));
  return otherValues(input, policies).map((value) =>
    rewriting((site, span, text) => (hasFallback && !isFallback(site, span) ? text : replaced(text, span, value))),
  );
}

function isFallback({ code, path }: Site, span: Span): boolean {
  return path.at(-1) === 'default' || FALLBACK.test(around(code, span)[0]);
}

/** A made-up value often falls into the same branch as the real one, so the values that the policy knows are tried too. */
function otherValues({ text, values = [] }: Input, policies: readonly Policy[]): string[] {
  if (text === 'true' || text === 'false') return [String(text === 'false')];
  if (!/^[A-Za-z][\w./-]*$/.test(text)) return [misspelt(text)];
  const compared = policies
    .flatMap(sitesOf)
    .flatMap(({ code, path }) =>
      path.includes('value') ? [code] : Array.from(code.matchAll(/[=!]=\s*['"]([\w./-]+)['"]/g), (m) => m[1] ?? ''),
    );
  const known = unique([...values, ...compared]).filter((value) => value !== text && /^[\w./-]+$/.test(value));
  return [misspelt(text), ...known.slice(0, MAX_OTHER_VALUES)];
}

/** Makes one mention read a name that no object has. What the policy writes stays, or any test would notice. */
function unread(site: Site, span: Span, text: string, empty: string): string {
  const [before, after] = around(site.code, span);
  const renamed = replaced(text, span, misspelt(text.slice(span.start, span.end)));
  if (site.language === 'cel') {
    const isMapKey = /[{,]\s*['"]$/.test(before) && /^['"]\s*:/.test(after);
    const isPatchPath = /(?:escapeKey\(\s*['"]|\bpath:\s*['"][^'"]*)$/.test(before);
    const isTypeName = /\bObject\.[\w.]*$/.test(before);
    return site.output && (isMapKey || isPatchPath || isTypeName) ? text : optionalInCel(renamed, span, empty);
  }
  if (isJmesPath(site, span.start)) {
    // Kyverno takes a variable with no value for an error, and an error proves nothing.
    const closing = /^"?(?:\[[^\][]*\])*(?=\s*(?:\}\}|[,)]|\|(?!\|)|$))/.exec(after)?.[0];
    if (closing === undefined || site.path.at(-1) === 'list') return renamed;
    const end = span.end + closing.length;
    return replaced(renamed, { start: end, end }, closing.endsWith(']') ? ' || `[]`' : " || ''");
  }
  if (!site.output) return renamed;
  const [, anchor, key = ''] = (site.language === 'key' && ANCHOR.exec(site.text)) || [];
  // `+(key)` reads whether the key is there, and writes it if not. Without the anchor it only writes.
  return anchor === '+' ? key : anchor === undefined ? text : renamed;
}

/** `a.b` and `a['b']` fail where there is no b, so they become `a.?b.orValue('')` and `a[?'b'].orValue('')`. */
function optionalInCel(text: string, span: Span, empty: string): string {
  const [before, after] = around(text, span);
  const chain = /(?:\bhas\(\s*)?[\w.?]*$/.exec(before.replace(/\[['"]$/, ''))?.[0] ?? '';
  const indexed = /\[['"]$/.test(before) && /^['"]\]/.test(after);
  const end = indexed ? span.end + 2 : span.end;
  const goesOn = /^(?:\[|\.\??\w+(?![\w(]))/.test(after.slice(end - span.end));
  if (goesOn || /^has\(|\?/.test(chain) || !(indexed || /\w\.$/.test(chain))) return text;
  const start = indexed ? span.start - 1 : span.start;
  return replaced(text, { start, end }, `?${text.slice(start, end)}.orValue(${empty})`);
}

/** Changes the last letter or digit, which keeps the name's length and syntax. */
function misspelt(name: string): string {
  return name.replace(/(?<!~)[A-Za-z\d](?=(?:~1|[^A-Za-z\d])*$)/, (last) => {
    if (/\d/.test(last)) return last === '7' ? '3' : '7';
    return last === 'q' ? 'z' : 'q';
  });
}

function around(text: string, { start, end }: Span): [before: string, after: string] {
  return [text.slice(Math.max(0, start - CONTEXT), start), text.slice(end, end + CONTEXT)];
}

function replaced(text: string, { start, end }: Span, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}
