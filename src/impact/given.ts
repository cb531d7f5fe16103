// What an installation tells its controller.
import { configuredFields, namesGiven, settingOf, type Setting } from '../chart/settings.js';
import { remembered, unique } from '../core/values.js';
import { fieldPath } from '../surface/presence.js';
import type { SurfaceSymbol } from '../surface/types.js';
import type { Install } from './types.js';

export interface Given {
  kind: 'flag' | 'gate';
  name: string;
}

/** The flags and gates that an installation passes to the controller's containers. */
export function givenBy({ containers }: Install): Given[] {
  const names = containers.map(namesGiven);
  return (['flag', 'gate'] as const).flatMap((kind) =>
    unique(names.flatMap((each) => each[kind])).map((name) => ({ kind, name })),
  );
}

export function lastName({ kind, name }: SurfaceSymbol): string {
  return kind === 'field' ? name.slice(name.lastIndexOf('.') + 1) : name;
}

const fields = new WeakMap<Install, [path: string, text: string][]>();

/** What an installation tells the controller. Undefined where it says nothing. */
export function valueIn(install: Install, { kind, name }: Pick<SurfaceSymbol, 'kind' | 'name'>): Setting | undefined {
  if (kind === 'flag' || kind === 'gate' || kind === 'env') {
    return install.containers.map((container) => settingOf(container, kind, name)).find((each) => each !== undefined);
  }
  if (kind !== 'field') return undefined;
  const configured = remembered(fields, install, () => [...configuredFields(install.manifests ?? [])]);
  // Most decoders take a name in any case.
  const ending = `.${fieldPath(name)}`.toLowerCase();
  const values = unique(configured.flatMap(([path, text]) => (path.toLowerCase().endsWith(ending) ? text : [])));
  const [value] = values;
  return value === undefined ? undefined : values.length === 1 ? { value } : { unknown: 'several ConfigMaps' };
}
