import { fullName, type CallStep, type Declaration, type Typing, type Usages } from '../go/index.js';
import type { SlicePart } from './analysis.js';
import type { Decision, InputSymbol } from './types.js';

interface Searches {
  usages: Usages;
  typing: Typing;
}

const SHORTEST_SUFFIX = 3;

/** Whether the source calls a function or hands it to something that will. */
export function isCalled({ usages }: Searches, declaration: Declaration): boolean {
  return usages.referencesTo(declaration).some(({ point }) => point.block.region.routine.declaration !== declaration);
}

/** The functions that name one of a decision's keys and are no part of it. */
export function otherReaders(
  searches: Searches,
  symbols: readonly InputSymbol[],
  parts: readonly SlicePart[],
): Decision['otherReaders'] {
  const own = new Set(parts.map(({ directory, name }) => `${directory}:${name}`));
  const keys = symbols.filter(({ kind, name }) => (kind === 'annotation' || kind === 'label') && !name.includes('*'));
  return [...new Set(keys.map(({ name }) => name))].flatMap((key) => {
    const spelt = constantsFor(searches, key).filter((constant) => own.has(fullName(constant)));
    return [...new Map([...handingSuffix(searches, key, parts), ...mentionsOf(searches, key, spelt)])]
      .filter(([declaration]) => !own.has(fullName(declaration)))
      .map(([declaration, offset]) => ({
        function: fullName(declaration),
        key,
        at: { file: declaration.file.path, line: declaration.file.line(offset) },
      }));
  });
}

/** The functions that hand the end of a key, spelled out, to one of the decision's own helpers. */
function handingSuffix(
  { usages, typing }: Searches,
  key: string,
  parts: readonly SlicePart[],
): [Declaration, number][] {
  const suffix = key.slice(key.indexOf('/') + 1);
  const helpers = new Set(parts.map(({ name }) => name.replace(/.*\./, '')));
  const hands = ({ callee, args }: CallStep): boolean =>
    helpers.has(callee.kind === 'select' ? callee.name : callee.kind === 'global' ? callee.member.name : '') &&
    args.some((arg) => arg.kind === 'constant' && arg.value === suffix);
  return usages.spelledIn(suffix).flatMap((declaration): [Declaration, number][] => {
    const call = typing.lowered(declaration).calls.find(hands);
    return call ? [[declaration, call.at]] : [];
  });
}

/** The package-level values that spell a key, or the end of one that a prefix is added to. */
function constantsFor({ usages }: Searches, key: string): Declaration[] {
  const cuts = [...key.matchAll(/[/.-]/g)].flatMap(({ index }) =>
    index >= key.indexOf('/') ? [index, index + 1] : [],
  );
  const endings = [0, ...cuts].map((index) => key.slice(index)).filter((text) => text.length >= SHORTEST_SUFFIX);
  return endings.flatMap((text) => usages.spelledIn(text)).filter(({ kind }) => kind !== 'func');
}

/** Each function that spells a key out or uses one of the constants for it, and where. */
function mentionsOf({ usages }: Searches, key: string, constants: readonly Declaration[]): Map<Declaration, number> {
  const found = new Map<Declaration, number>();
  for (const declaration of usages.spelledIn(key)) {
    const { kind, syntax } = declaration;
    if (kind === 'func') found.set(declaration, syntax.start + syntax.text.indexOf(JSON.stringify(key)));
  }
  const all = new Set([...constants, ...usages.spelledIn(key).filter(({ kind }) => kind !== 'func')]);
  for (const constant of all) {
    for (const { point, at } of usages.referencesTo(constant)) {
      const { declaration } = point.block.region.routine;
      if (declaration.kind !== 'func') all.add(declaration);
      else if (!found.has(declaration)) found.set(declaration, at);
    }
  }
  return found;
}
