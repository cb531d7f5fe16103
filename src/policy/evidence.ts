import type { Place } from '../core/finding.js';
import { isKeyPattern, prefixesTestedIn } from '../core/key-patterns.js';
import { unique, uniqueBy } from '../core/values.js';
import type { SymbolKind } from '../derive/types.js';
import { mentionFinder } from './mentions.js';
import type { Policy } from './policy.js';
import { metadataKeyAt, sitesOf, type Site, type Span } from './sites.js';

export interface Evidence {
  text: string;
  /** A policy's name, or its file. */
  policy?: string;
  rule?: string;
}

/** Where policies mention `text` as a whole token, in what the engine evaluates. */
export function findEvidence(policies: readonly Policy[], evidence: Evidence): Place[] {
  const places = policies.flatMap((policy) =>
    mentionsIn(policy, evidence).map(({ site, span }) => placeOf(policy, site, span)),
  );
  return uniqueBy(places, ({ file, line }) => JSON.stringify([file, line]));
}

export function mentionsIn(policy: Policy, evidence: Evidence): { site: Site; span: Span }[] {
  const spansIn = evidenceFinder(policy, evidence);
  return sitesOf(policy).flatMap((site) => spansIn(site).map((span) => ({ site, span })));
}

export function evidenceFinder(policy: Policy, { text, policy: name, rule }: Evidence): (site: Site) => Span[] {
  if (name !== undefined && !isCalled(policy, name)) return () => [];
  const spansIn = mentionFinder(text, sitesOf(policy));
  return (site) => (rule === undefined || rule === site.rule ? spansIn(site) : []);
}

export function isCalled(policy: Policy, nameOrFile: string): boolean {
  return nameOrFile === policy.name || nameOrFile === policy.file;
}

function placeOf({ file, rendered, document }: Policy, { path, text }: Site, { start }: Span): Place {
  if (rendered) return { file };
  return { file, line: document.lineOf(path) + text.slice(0, start).split('\n').length - 1 };
}

/** What a policy that reads a symbol contains, unless the ledger says otherwise. `value` is a setting's effective one. */
export function defaultEvidence(symbol: { kind: SymbolKind; name: string; value?: string }): string | undefined {
  const { kind, name, value } = symbol;
  switch (kind) {
    case 'annotation':
    case 'label':
      return name.replace(/\*$/, '') || undefined;
    case 'field':
      return name.slice(name.indexOf('.') + 1);
    case 'flag':
    case 'gate':
    case 'env':
      return value || undefined;
    case 'lookup':
    case 'unresolved':
      return undefined;
  }
}

const PREFIXED_KEY = /(?<![\w./-])(?:[a-z\d-]+\.)+[a-z\d-]+\/[A-Za-z\d][\w.-]*(?![\w./:@*-])/g;
const ACCESSED_KEY =
  /\b(?:annotations|labels)(?:\.orValue\(\{\}\))?(?:\.\??(\w+)(?![\w(])|(?:\."|\[\??['"])([\w./-]+)['"])/g;
const POINTED_KEY = /\/(?:annotations|labels)\/([\w.~-]+)/g;
const API_VERSION = /\/v\d+(?:(?:alpha|beta)\d+)?$/;

/** The annotation and label keys that the policies mention, as far as their look and position tell. Some are patterns. */
export function mentionedKeys(policies: readonly Policy[]): string[] {
  const keys = policies.flatMap(sitesOf).flatMap((site) => {
    const { code } = site;
    const own = metadataKeyAt(site) ?? '';
    const prefixes = prefixesTestedIn(code);
    return [
      ...(/^[\w./-]+$/.test(own) || isKeyPattern(own) ? [own] : []),
      ...prefixes,
      ...(code.match(PREFIXED_KEY) ?? []).filter((key) => !API_VERSION.test(key) && !prefixes.includes(`${key}*`)),
      ...Array.from(code.matchAll(ACCESSED_KEY), ([, bare, inQuotes]) => bare ?? inQuotes ?? ''),
      ...Array.from(code.matchAll(POINTED_KEY), ([, key = '']) => key.replaceAll('~1', '/')),
    ];
  });
  return unique(keys).sort();
}
