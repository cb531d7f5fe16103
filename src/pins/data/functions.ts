import { Encoded, Rendered, origin, Scalar, toJson, type Data, type Primitive } from './data.js';
import { isUnknown } from './unknown.js';
import { parseEmbedded } from './yaml.js';

/** A function of Go templates or of HCL. */
export type DataFunction = (...args: Data[]) => Data | undefined;

export const MAX_COMPUTED_LENGTH = 4 * 2 ** 20;

/** Measures values as they would be written out. Each collection is walked once, however often it is shared. */
export class Scale {
  private readonly weights = new WeakMap<object, number>();

  isTooHeavy(data: Data | undefined): boolean {
    return data !== undefined && this.weigh(data) > MAX_COMPUTED_LENGTH;
  }

  private weigh(data: Data): number {
    if (data instanceof Scalar) return data.text.length + 1;
    const weight = this.weights.get(data) ?? [...data.values()].reduce((sum, item) => sum + this.weigh(item), 1);
    this.weights.set(data, weight);
    return weight;
  }
}

export function encoded(text: string, data: Data): Scalar {
  return data instanceof Scalar ? data.with(text) : new Encoded(text, data);
}

export function asText(data: Data): Scalar {
  return data instanceof Encoded || data instanceof Rendered ? data : origin([data]).with(printed(data));
}

export function printed(data: Data | undefined): string {
  if (!(data instanceof Scalar)) return data === undefined ? '' : toJson(data);
  if (data.value === null) return '';
  return typeof data.value === 'boolean' ? `${data.value}` : data.text;
}

/** A function of texts, whose result is owed to the place of its arguments. */
export function onText(compute: (...texts: string[]) => Primitive): DataFunction {
  return (...args) => origin(args).with(compute(...args.map(printed)));
}

/** The same, where an unknown argument leaves nothing to say about the result. */
export function onKnownText(compute: (...texts: string[]) => Primitive): DataFunction {
  return (...args) => args.find(isUnknown) ?? onText(compute)(...args);
}

export function printf(format = '', ...args: string[]): string {
  return format.replace(/%[-+#\d.]*([a-z%])/g, (_, verb: string) => {
    if (verb === '%') return verb;
    return verb === 'q' ? JSON.stringify(args.shift() ?? '') : (args.shift() ?? '');
  });
}

export function sizeOf(data: Data): Data {
  if (data instanceof Scalar) return isUnknown(data) ? data : new Scalar(data.text.length);
  return new Scalar(data instanceof Map ? data.size : data.length);
}

export function fromYaml(text: Data): Data {
  return parseEmbedded(asText(text));
}
