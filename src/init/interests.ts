// What policies are about: the keys and spec fields that they use, on the kinds that they match.
import { covers, isKeyPattern } from '../core/key-patterns.js';
import { isRecord, listAt, unique, valueAt } from '../core/values.js';
import type { Interest } from '../derive/types.js';
import { isKey } from '../impact/ownership.js';
import { mentionedKeys } from '../policy/evidence.js';
import type { Policy } from '../policy/policy.js';
import { sitesOf } from '../policy/sites.js';
import type { SourceFiles } from '../source/files.js';
import { presenceIn } from '../surface/presence.js';
import type { Surface } from '../surface/types.js';

export interface Concern extends Interest {
  /** Those that are about this controller. */
  policies: Policy[];
}

/** A policy is about a controller if it uses one of its keys, or matches a kind that its source defines. */
export function concernOf(policies: readonly Policy[], surface: Surface, source: SourceFiles): Concern {
  const names = surface.symbols.filter(isKey).map(({ name }) => name);
  const keysOf = (some: readonly Policy[]): string[] =>
    mentionedKeys(some).flatMap((key) =>
      isKeyPattern(key) ? names.filter((name) => covers({ name: key }, name)) : key,
    );
  const symbols = new Map(
    keysOf(policies).flatMap((key) => {
      const presence = presenceIn(surface, 'key', key);
      return presence.status === 'present' && !presence.symbol.writtenOnly ? [[key, presence.symbol] as const] : [];
    }),
  );
  const byKey = policies.filter((policy) => keysOf([policy]).some((key) => symbols.has(key)));
  const defined = kindsDefinedIn(source);
  const byKind = policies.filter((policy) => kindsOf(policy).some((kind) => defined.has(singular(kind))));
  const own = unique([...byKey, ...byKind]);
  return {
    policies: own,
    // An entry is a function of the source itself, not of a module.
    readers: Object.fromEntries([...symbols].map(([key, { module, readers = [] }]) => [key, module ? [] : readers])),
    fields: unique(byKind.flatMap(specFieldsOf)),
    kinds: unique(own.flatMap(kindsOf)),
  };
}

/** Kinds as `match` names them, without group and version, or resources as the CEL policy types do. */
function kindsOf({ document }: Policy): string[] {
  const spec = valueAt(document.value, 'spec');
  const filters = listAt(spec, 'rules').flatMap((rule) => {
    const match = valueAt(rule, 'match');
    return [match, ...listAt(match, 'any'), ...listAt(match, 'all')].filter(isRecord);
  });
  return [
    ...filters.flatMap((filter) => listAt(filter, 'resources', 'kinds')),
    ...listAt(spec, 'matchConstraints', 'resourceRules').flatMap((rule) => listAt(rule, 'resources')),
  ].flatMap((kind) => (typeof kind === 'string' && kind !== '*' ? [kind.replace(/.*\//, '')] : []));
}

function specFieldsOf(policy: Policy): string[] {
  return sitesOf(policy).flatMap(({ language, keys: [first, second], code }) =>
    language === 'key'
      ? first === 'spec' && second && /^\w+$/.test(second)
        ? [second]
        : []
      : Array.from(code.matchAll(/\bobject\.\??spec\.\??(\w+)/g), ([, field = '']) => field),
  );
}

function kindsDefinedIn(source: SourceFiles): Set<string> {
  const paths = source.paths.filter(
    (path) => /types[^/]*\.go$|(?:^|\/)apis?\//.test(path) && !path.includes('vendor/'),
  );
  const kinds = paths.flatMap((path) =>
    Array.from(
      source
        .read(path)
        .toString()
        .matchAll(/^type (\w+) struct \{[^}]*?\.ObjectMeta\b/gm),
      ([, name = '']) => name,
    ),
  );
  return new Set(kinds.map(singular));
}

/** Enough to compare a kind with its resource. */
function singular(name: string): string {
  return name.toLowerCase().replace(/(?:ies|y|e?s+(?:es)?|e)$/, '');
}
