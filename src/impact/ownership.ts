import { tellingWords } from '../chart/likely-charts.js';
import { covers, isKeyPattern } from '../core/key-patterns.js';
import { wordsOf } from '../core/words.js';
import type { SurfaceSymbol } from '../surface/types.js';
import type { Version } from './types.js';

/** Kubernetes itself, Helm, or every project, reads keys here. */
const SHARED =
  /^(?:(?:(?:app|node|node-role|topology|kubectl|pod-security|ingress|service|batch|volume|failure-domain)\.)?(?:(?:alpha|beta)\.)?(?:kubernetes|k8s)\.io|(?:meta\.)?helm\.sh|prometheus\.io|)$/;
const FEWEST_KEYS = 3;
const SMALLEST_SHARE = 0.1;

export function isKey({ kind }: SurfaceSymbol): boolean {
  return kind === 'annotation' || kind === 'label';
}

/**
 * Whether a key is the controller's own, and not another project's that it also reads. It is, where it bears the name
 * of the chart or the source, or where its domain is not shared and holds a good part of the controller's keys.
 */
export function owns({ chart, source, surface }: Pick<Version, 'chart' | 'source' | 'surface'>, key: string): boolean {
  const repository = /([^/]*?)(?:\.git)?\/*$/.exec(source)?.[1] ?? '';
  if ([chart, repository].some((name) => bears(key, name))) return true;
  const domain = domainOf(key);
  const keys = surface.symbols.filter(isKey);
  if (domain === '' && isKeyPattern(key)) {
    const fitting = keys.filter(({ name }) => name.includes('/') && covers({ name: key }, name));
    return fitting.some(({ name }) => owns({ chart, source, surface }, name));
  }
  const inDomain = keys.filter(({ name }) => domainOf(name) === domain).length;
  return !SHARED.test(domain) && inDomain >= FEWEST_KEYS && inDomain >= keys.length * SMALLEST_SHARE;
}

/** Whether a key is named after a chart or a repository. */
export function bears(key: string, name: string): boolean {
  const telling = tellingWords(name);
  // One word, such as "cert" or "secrets", is common in the names of keys, and telling only in a domain.
  const words = wordsOf(telling.length === 1 ? domainOf(key) || key : key);
  return telling.length > 0 && (telling.every((word) => words.includes(word)) || words.includes(telling.join('')));
}

function domainOf(key: string): string {
  return key.slice(0, Math.max(0, key.indexOf('/')));
}
