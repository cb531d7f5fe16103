import { CannotRun } from '../core/cannot-run.js';
import { isRecord } from '../core/values.js';
import { withValue } from '../decision/explore/places.js';
import type { ChartContents } from './contents.js';

type Values = Record<string, unknown>;

const STAND_IN = 'example';
const REQUIREMENTS = [
  /\brequired\s+"(?<text>[^"\n]+)"\s+\(?\$?\.Values\.(?<path>[\w.]+)/g,
  /\.Values\.(?<path>[\w.]+)\s*\|\s*required\s+"(?<text>[^"\n]+)"/g,
];

/**
 * Renders, and where the chart refuses for want of a value, gives it a stand-in and tries again. Only a value that the
 * chart names and has no default for gets one, so a stand-in never hides a default.
 */
export async function withStandIns<T>(
  given: Values,
  contents: () => Promise<Pick<ChartContents, 'defaults' | 'templates'>>,
  render: (values: Values) => Promise<T>,
): Promise<{ values: Values; result: T }> {
  const tried = new Set<string>();
  for (let values = given; ;) {
    try {
      return { values, result: await render(values) };
    } catch (error) {
      if (!(error instanceof CannotRun) || error.code !== 'render-failed') throw error;
      const { defaults, templates } = await contents();
      const untried = emptyPaths(defaults).filter((path) => !tried.has(path.join('.')));
      const path = requiredBy(error.message, templates, untried) ?? namedIn(error.message, untried);
      if (!path) throw error;
      tried.add(path.join('.'));
      values = withValue(values, path, STAND_IN) as Values;
    }
  }
}

function emptyPaths(value: unknown): string[][] {
  if (!isRecord(value)) return value === null || value === '' ? [[]] : [];
  return Object.entries(value).flatMap(([key, child]) => emptyPaths(child).map((path) => [key, ...path]));
}

/** By the `required` that has this message, which need not name the value. */
function requiredBy(message: string, templates: string, paths: readonly string[][]): string[] | undefined {
  const required = REQUIREMENTS.flatMap((form) => [...templates.matchAll(form)]).flatMap(
    ({ groups: { text, path } = {} }) => (text && message.includes(`: ${text}`) ? [path] : []),
  );
  return paths.find((path) => required.includes(path.join('.')));
}

/** By its whole path, or else by a last key that is no ordinary word, such as clusterName. */
function namedIn(message: string, paths: readonly string[][]): string[] | undefined {
  const [reason = ''] = message.split('\n');
  const words = new Set(reason.match(/[\w-]+(?:\.[\w-]+)*/g)?.map((word) => word.replace(/^Values\./, '')));
  const isTelling = (name = ''): boolean => /[A-Z._]/.test(name) && words.has(name);
  return (
    paths.find((path) => isTelling(path.join('.'))) ??
    paths.find((path) => isTelling(path.at(-1))) ??
    paths.find((path) => words.has(path.join('.')))
  );
}
