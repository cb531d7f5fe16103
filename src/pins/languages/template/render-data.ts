import { CannotRun } from '../../../core/cannot-run.js';
import type { Data } from '../../data/data.js';
import { BRACES, type Delimiters } from './parse.js';
import { render, templateIn, type RenderOptions } from './render.js';

/**
 * For tools that write an object out as YAML, render that, and read it back. A string that starts with `{` is quoted
 * on the way, and so stays a string; any other may turn into a number or a whole mapping.
 */
export function renderData(data: Data, dot: Data, options: RenderOptions = {}, delimiters: Delimiters = BRACES): Data {
  const inner = (item: Data): Data => renderData(item, dot, options, delimiters);
  if (Array.isArray(data)) return data.map(inner);
  if (data instanceof Map) return new Map(Array.from(data, ([key, value]) => [key, inner(value)]));
  if (!data.text.includes(delimiters[0])) return data;
  const output = render(templateIn(data, delimiters), dot, options);
  if (/^\{|\n|: /.test(data.text)) return output.scalar();
  try {
    return output.value();
  } catch (error) {
    if (error instanceof CannotRun) return output.scalar();
    throw error;
  }
}
