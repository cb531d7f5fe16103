import type { InputSymbol, SourceLine } from '../derive/types.js';
import type { SourceFiles } from '../source/files.js';

/** Something that a controller reads: a key, a flag, a gate, a variable, or a `field` of a config file. */
export interface SurfaceSymbol extends Omit<InputSymbol, 'object' | 'why' | 'at'> {
  /** In `module` where that is given, and otherwise in the source itself. */
  at: SourceLine[];
  /** `path@version` of the Go module that reads it, if the source itself does not. */
  module?: string;
  /** The kinds of object that a key is seen to be read from. `Object` is any kind, or one that is not known. */
  objects?: string[];
  /** The functions that name a key, written like entries. */
  readers?: string[];
  /** The library functions that a key's value goes through, such as `strconv.ParseBool`. */
  parsers?: string[];
  /** The key is set on objects, and never read. */
  writtenOnly?: true;
  /** The key starts with this setting's default, and moves with the setting. */
  prefix?: { setting: string; default: string };
  /** A flag's one-letter form. */
  shorthand?: string;
  /** A flag that is also taken as `--no-<name>`. */
  negatable?: true;
  /** A gate that can only be set to its default. */
  locked?: true;
}

/** No more of a symbol's lines are kept. */
export const MOST_LINES = 5;

export const ALL_KINDS: InputSymbol['kind'][] = ['annotation', 'label', 'flag', 'gate', 'env', 'field'];

/** A part of a controller that was not read. */
export interface Gap {
  /** A module with its version, a function, or a file. */
  name: string;
  why: string;
  /** What it may hide. */
  kinds: InputSymbol['kind'][];
}

export interface Surface {
  /** By id. A `*` in a name stands for any text. */
  symbols: SurfaceSymbol[];
  /** The surface is incomplete if there are any. */
  gaps: Gap[];
  /** Words that the code spells out: a read that was missed may hide behind one. */
  strays: string[];
  /** The functions of other modules that add flags, which are not among the symbols. */
  flagAdders?: string[];
  /** What only the comparison with an older release shows that it may still have. */
  doubts?: Doubt[];
}

/** A symbol of an older release that was not found, and why it may be there all the same. */
export interface Doubt {
  symbol: SurfaceSymbol;
  why: string;
}

export interface Release {
  files: SourceFiles;
  surface: Surface;
}

export interface SurfaceDifference {
  added: SurfaceSymbol[];
  /** Those that the newer release surely does not have. */
  removed: SurfaceSymbol[];
  /** Another default, other values or parsers, or a key that has come to be read or to be only written. */
  changed: { before: SurfaceSymbol; after: SurfaceSymbol }[];
  /** Ids in `removed`, each with the id in the newer release that takes its place. */
  renamed: { from: string; to: string }[];
  /** Not found in the newer release, which may still have them. */
  unsure: Doubt[];
  /** Of the newer release. */
  gaps: Gap[];
}

/** What a surface says of one name. */
export type Presence =
  { status: 'present'; symbol: SurfaceSymbol } | { status: 'absent' } | { status: 'unknown'; why: string };
