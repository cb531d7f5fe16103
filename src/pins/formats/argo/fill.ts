import { concatenate, Scalar, type Data, type Mapping } from '../../data/data.js';
import { member, unknown } from '../../data/unknown.js';
import type { Assumptions } from '../../languages/template/assumptions.js';
import { printed } from '../../data/functions.js';
import { render, templateIn } from '../../languages/template/render.js';

export interface Filling {
  goTemplate: boolean;
  parameters: Mapping;
  assumptions?: Assumptions;
}

/** Puts a generator's parameters into every string of `data`, keys included. */
export function fill(data: Data, filling: Filling): Data {
  if (data instanceof Scalar) return fillText(data, filling);
  if (Array.isArray(data)) return data.map((item) => fill(item, filling));
  return new Map(Array.from(data, ([key, value]) => [fillText(new Scalar(key), filling).text, fill(value, filling)]));
}

function fillText(scalar: Scalar, { goTemplate, parameters, assumptions }: Filling): Scalar {
  if (!scalar.text.includes('{{')) return scalar;
  if (goTemplate) return render(templateIn(scalar), parameters, { assumptions }).scalar();
  const pieces = scalar.text.split(/\{\{([^{}]*)\}\}/).map((piece, index) => {
    if (index % 2 === 0) return scalar.with(piece);
    const name = piece.trim();
    const value = flatLookup(parameters, name.replace(/\[(\d+)\]/g, '.segments.$1').split('.'));
    if (value instanceof Scalar) return (value.located ? value : scalar).with(printed(value));
    // Argo CD leaves what it cannot fill. That is right for a template that is meant for the chart.
    return scalar.with(/^[a-z][\w./[\]-]*$/i.test(name) ? unknown(`parameter ${name}`).text : `{{${piece}}}`);
  });
  return concatenate(pieces.filter(({ text }) => text !== ''));
}

/** Without Go templates, parameters have flat names, in which a dot may or may not be a step down. */
export function flatLookup(data: Data | undefined, steps: readonly string[]): Data | undefined {
  if (steps.length === 0) return data instanceof Map ? data.get('path') : data;
  for (let length = steps.length; length > 0; length--) {
    const key = steps.slice(0, length).join('.');
    const child = data instanceof Map ? data.get(key) : Array.isArray(data) ? data[Number(key)] : undefined;
    const found = child && flatLookup(child, steps.slice(length));
    if (found) return found;
  }
  return member(data, steps.join('.'));
}
