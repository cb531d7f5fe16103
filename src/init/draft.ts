import type { Watch } from '../config/load.js';
import { CONFIG_FILE } from '../config/path.js';
import { watchSchema } from '../config/schema.js';
import type { Table } from '../decision/explore/table.js';
import type { Preset } from '../derive/presets.js';
import type { InputSymbol } from '../derive/types.js';
import type { Description } from './description.js';
import type { Examples } from './examples.js';

/** A function of the controller that decides with keys or fields which the policies use. */
export interface Proposal extends Description {
  /** A name for the decision. */
  name: string;
  entry: string;
  keys: string[];
  /** Strongest first. `isUsed` where it is one of `keys`. */
  inputs: (Pick<InputSymbol, 'id' | 'default' | 'values'> & { isUsed: boolean })[];
  /** What it decides under the rendered settings, if that fits a few rows. */
  table?: Table;
  /** Otherwise, some of its answers. */
  examples?: Examples;
  /** Whether it is in the configuration, or only offered there in a comment. */
  chosen: boolean;
}

/** One ledger of the configuration that is being written. */
export interface Draft {
  name: string;
  chart: string;
  preset?: Preset;
  /** As it is to be written. With a preset, only where it is another than the preset's. */
  source?: string;
  tag?: string;
  /** It is to watch keys alone, so no function is looked for. */
  isForKeys?: boolean;
  proposals: Proposal[];
  /** What the proposals were derived without. */
  opaque?: string[];
  /** The functions that would be proposed, were it not for these settings. */
  unstarted?: { entry: string; settings: string[] }[];
  /** Why it could not be completed. It is then written as a comment, for a person to finish. */
  obstacle?: string;
  /** Stand-ins, without which the chart does not render. */
  values: Record<string, unknown>;
  /** Where the chart does not tell which is the controller's. The first is taken. */
  containers?: string[];
  policies: string[];
  tests: string[];
  /** The test rows that Kyverno evaluates today. */
  rows?: number;
}

/** What the gate needs to fetch, render and derive for a draft, before there is a file to load it from. */
export function watchOf({ name, chart, preset, values, containers, tag = preset?.tag }: Draft, source = ''): Watch {
  return {
    ...watchSchema.parse({ values, tag, container: preset?.container ?? containers?.[0], opaque: preset?.opaque }),
    name,
    chart,
    source,
    decisions: preset?.decisions ?? {},
    presetStamp: undefined,
    mirrors: [],
    placeOf: () => ({ file: CONFIG_FILE }),
  };
}

/** A name that the configuration accepts, with a number added if need be. */
export function freeName(wanted: string, isTaken: (name: string) => boolean): string {
  const base =
    wanted
      .replace(/[^\w.-]/g, '-')
      .replace(/^[^A-Za-z]+/, '')
      .slice(0, 58) || 'main';
  let name = base;
  for (let number = 2; isTaken(name); number++) name = `${base}-${number}`;
  return name;
}
