import { CannotRun } from '../core/cannot-run.js';
import { isNull, Scalar, toPlain, type Data, type Mapping } from './data/data.js';
import { merge, setAt } from './data/merge.js';
import { parsePath, parseSetValue } from './data/set-syntax.js';
import { hasUnknown, isWhollyUnknown, OTHER_KEYS, readable, unknownsIn } from './data/unknown.js';
import { parseEmbedded } from './data/yaml.js';
import { resolvePath, type Files } from './files.js';
import { Assumptions } from './languages/template/assumptions.js';
import type { PinValues, WrittenValue } from './pin.js';

/** Gathers one installation's values. A format adds them weakest first. */
export class Values {
  merged: Mapping = new Map();
  /** Values that apply only where the chart has no default. */
  fallbacks: Mapping | undefined;
  /** The files that should exist and do not. */
  readonly missing: string[] = [];
  private readonly sources = new Set<string>();
  private readonly unknown = new Set<string>();

  constructor(readonly files: Files) {}

  add(layer: Data | undefined): void {
    if (layer instanceof Map) this.merged = merge(this.merged, layer);
    else if (layer instanceof Scalar && hasUnknown(layer.text)) this.noteUnknownsIn(layer.text);
    else if (!isNull(layer)) {
      const place = Array.isArray(layer) ? layer.find((item) => item instanceof Scalar)?.place : layer?.place;
      throw new CannotRun('invalid-file', 'Chart values must be a mapping of keys to values. Correct them.', place);
    }
  }

  /** YAML held in a string. */
  addText(text: Scalar | undefined): void {
    if (!text) return;
    // An unknown that fills a line stands for a block of YAML, and would break the rest.
    const known = text.text.replace(/^[ \t]*⟦[^⟦⟧]*⟧[ \t]*\r?$/gm, (line) => {
      this.noteUnknownsIn(line);
      return '';
    });
    this.add(parseEmbedded(text.with(known)));
  }

  async addFile(folder: string, name: string, { optional = false } = {}): Promise<void> {
    const path = await this.locate(folder, name, optional);
    if (path !== undefined) for (const document of (await this.files.documents(path)) ?? []) this.add(document);
  }

  /** Lays a local chart's values.yaml under what has been gathered. */
  async addDefaults(folder: string): Promise<void> {
    const gathered = this.take();
    await this.addFile(folder, 'values.yaml', { optional: true });
    this.add(gathered);
  }

  addUnder(layer: Mapping): void {
    this.merged = merge(layer, this.merged);
  }

  /** Hands over what has been gathered, and starts afresh. */
  take(): Mapping {
    const { merged } = this;
    this.merged = new Map();
    return merged;
  }

  /** Keeps what Helm hands to a dependency: the values under its key, and the globals. */
  narrow(key: string): void {
    const merged = this.take();
    this.add(merged.get(key));
    this.add(new Map([...merged].filter(([name]) => name === 'global')));
  }

  /** As `--set`, or `--set-string`. */
  set(name: string | undefined, value: Data | undefined, { asString = false } = {}): void {
    this.put(name, value instanceof Scalar ? parseSetValue(value, asString) : value);
  }

  /** As `--set-file`. */
  async setFile(name: string | undefined, folder: string, file: string): Promise<void> {
    const path = await this.locate(folder, file, false);
    if (path !== undefined) this.put(name, new Scalar((await this.files.text(path)) ?? ''));
  }

  /** Like `set`, for a value that already has its type. */
  put(name: string | undefined, value: Data | undefined): void {
    if (name === undefined || value === undefined) return;
    const merged = setAt(this.merged, parsePath(name), value);
    if (merged instanceof Map) this.merged = merged;
  }

  /** Records a file that values come from, or would if it existed. */
  from(file: string | undefined): void {
    if (file !== undefined) this.sources.add(file);
  }

  /** Renders a template of values. A condition that only a cluster can decide is taken for false, and noted. */
  assuming(render: (assumptions: Assumptions) => Data[]): Data[] {
    const assumptions = new Assumptions();
    const layers = render(assumptions);
    for (const condition of assumptions.asked) this.note(`the outcome of \`${condition}\``);
    for (const what of assumptions.defaulted) this.note(what);
    return assumptions.asked.size > 0 ? layers.map(withoutBlanks) : layers;
  }

  /** Names something that only a cluster knows. */
  note(what: string): void {
    this.unknown.add(readable(what));
  }

  result(): PinValues {
    const values = toPlain(this.withoutUnknowns(this.merged, '')) as Record<string, unknown>;
    const fallbacks = this.fallbacks && (toPlain(this.withoutUnknowns(this.fallbacks, '')) as Record<string, unknown>);
    return { values, ...(fallbacks && { fallbacks }), files: [...this.sources], unknown: [...this.unknown] };
  }

  written(data: Data = this.merged, path: WrittenValue['path'] = []): WrittenValue[] {
    if (data instanceof Scalar) return [{ path, text: data.text, place: data.place }];
    return [...data.entries()].flatMap(([step, child]) => this.written(child, [...path, step]));
  }

  /** The path of a file that exists. One that should and does not is noted: it may be in another repository. */
  async locate(folder: string, name: string, optional: boolean): Promise<string | undefined> {
    const path = hasUnknown(name) ? undefined : resolvePath(folder, name);
    this.from(path);
    if (path !== undefined && (await this.files.text(path)) !== undefined) return path;
    if (path !== undefined && optional) return undefined;
    this.missing.push(path ?? name);
    this.note(`file ${path ?? name}`);
    return undefined;
  }

  private noteUnknownsIn(text: string, path = ''): void {
    for (const what of unknownsIn(text)) this.note(path === '' ? what : `${what} (${path})`);
  }

  private withoutUnknowns(data: Data, path: string): Data | undefined {
    if (data instanceof Scalar) {
      this.from(data.place?.file);
      if (!hasUnknown(data.text)) return data;
      this.noteUnknownsIn(data.text, path);
      return undefined;
    }
    if (Array.isArray(data)) {
      return data.map((item) => this.withoutUnknowns(item, path)).filter((item) => item !== undefined);
    }
    const known: Mapping = new Map();
    for (const [key, value] of data) {
      if (hasUnknown(key) && !(key === OTHER_KEYS && isWhollyUnknown(value))) {
        this.noteUnknownsIn(key, path);
        continue;
      }
      const kept = this.withoutUnknowns(value, key === OTHER_KEYS ? path : path === '' ? key : `${path}.${key}`);
      if (kept) known.set(key, kept);
    }
    // What stands for a whole block may as well be a list.
    return path !== '' && data.size === 1 && data.has(OTHER_KEYS) ? undefined : known;
  }
}

/** A key whose lines were all passed over would otherwise be a null, and delete the chart's default. */
function withoutBlanks(data: Data): Data {
  if (!(data instanceof Map)) return data;
  const filled = [...data].filter(([, value]) => !(value instanceof Scalar && isNull(value) && value.text === ''));
  return new Map(filled.map(([key, value]) => [key, withoutBlanks(value)]));
}
