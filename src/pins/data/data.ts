import type { Place } from '../../core/finding.js';
import { isRecord } from '../../core/values.js';

/**
 * Configuration as a deployment tool sees it. Each scalar remembers where it was written, so a version can pass
 * through generators, patches and variables and still be reported on its own line. Never changed once built.
 */
export type Data = Scalar | Data[] | Mapping;
export type Mapping = Map<string, Data>;
export type Primitive = string | number | boolean | null;

/** Turns an offset into a place. Lines are counted only for the few scalars that get reported. */
export type Locator = (offset: number) => Place;

export class Scalar {
  constructor(
    readonly value: Primitive,
    /** As written, so that an unquoted `1.10` stays `1.10`. */
    readonly text = value === null ? '' : String(value),
    private readonly locator?: Locator,
    private readonly offset = 0,
  ) {}

  get place(): Place | undefined {
    return this.locator?.(this.offset);
  }

  /** Another value that is owed to the same place. */
  with(value: Primitive, text?: string): Scalar {
    return new Scalar(value, text, this.locator, this.offset);
  }

  get located(): boolean {
    return this.locator !== undefined;
  }
}

/** Data written out as YAML or JSON. Reading it back gives the data itself, with the places of its scalars. */
export class Encoded extends Scalar {
  constructor(
    text: string,
    readonly data: Data,
  ) {
    super(text);
  }
}

/** What a template wrote. Its parts may be owed to different places, which matters when it is read back as data. */
export class Rendered extends Scalar {
  constructor(
    whole: Scalar,
    readonly within: Locator,
  ) {
    super(whole.value, whole.text, () => whole.place ?? within(0));
  }
}

export const NULL = new Scalar(null);

/** Of the pieces that make up a text, the one a bump would edit: the last with a digit, or else the last. */
export function origin(pieces: readonly (Data | undefined)[]): Scalar {
  const located = pieces.filter((piece): piece is Scalar => piece instanceof Scalar && piece.located);
  return located.findLast(({ text }) => /\d\.\d/.test(text)) ?? located.at(-1) ?? NULL;
}

export function concatenate(pieces: readonly Scalar[]): Scalar {
  return origin(pieces).with(pieces.map(({ text }) => text).join(''));
}

export function at(data: Data | undefined, ...path: (string | number)[]): Data | undefined {
  let current = data;
  for (const step of path) {
    if (current instanceof Map) current = current.get(String(step));
    else current = Array.isArray(current) ? current[Number(step)] : undefined;
  }
  return current;
}

/** Undefined for null and for the empty string, which the tools take for "not set". */
export function scalarAt(data: Data | undefined, ...path: (string | number)[]): Scalar | undefined {
  const found = at(data, ...path);
  return found instanceof Scalar && found.value !== null && found.text !== '' ? found : undefined;
}

export function textAt(data: Data | undefined, ...path: (string | number)[]): string | undefined {
  return scalarAt(data, ...path)?.text;
}

export function isTrueAt(data: Data | undefined, ...path: (string | number)[]): boolean {
  const value = scalarAt(data, ...path)?.value;
  return value === true || value === 'true';
}

export function itemsAt(data: Data | undefined, ...path: (string | number)[]): Data[] {
  const found = at(data, ...path);
  return Array.isArray(found) ? found : [];
}

export function textsAt(data: Data | undefined, ...path: (string | number)[]): string[] {
  return itemsAt(data, ...path).flatMap((item) => textAt(item) ?? []);
}

export function mappingAt(data: Data | undefined, ...path: (string | number)[]): Mapping {
  const found = at(data, ...path);
  return found instanceof Map ? found : new Map<string, Data>();
}

export function isNull(data: Data | undefined): boolean {
  return data === undefined || (data instanceof Scalar && data.value === null);
}

export function mapScalars(data: Data, change: (scalar: Scalar) => Data): Data {
  if (data instanceof Scalar) return change(data);
  if (Array.isArray(data)) return data.map((item) => mapScalars(item, change));
  return new Map(Array.from(data, ([key, value]) => [key, mapScalars(value, change)]));
}

/** From plain values, which may hold Data. */
export function toData(value: unknown): Data {
  if (value instanceof Scalar || value instanceof Map) return value as Data;
  if (Array.isArray(value)) return value.map(toData);
  if (isRecord(value)) return mapping(value);
  return new Scalar((value ?? null) as Primitive);
}

export function mapping(entries: Record<string, unknown>): Mapping {
  return new Map(Object.entries(entries).map(([key, value]) => [key, toData(value)]));
}

export function toPlain(data: Data | undefined): unknown {
  if (data === undefined) return null;
  if (data instanceof Scalar) return data.value;
  if (Array.isArray(data)) return data.map(toPlain);
  return Object.fromEntries(Array.from(data, ([key, value]) => [key, toPlain(value)]));
}

export function toJson(data: Data | undefined): string {
  return JSON.stringify(toPlain(data));
}
