import { CannotRun } from '../core/cannot-run.js';
import { isRecord } from '../core/values.js';
import { withValue } from '../decision/explore/places.js';

type Values = Record<string, unknown>;

const STAND_IN = 'example';

/**
 * Renders, and where the chart refuses for want of a value, gives it a stand-in and tries again. Only a value that the
 * chart names and has no default for gets one, so a stand-in never hides a default.
 */
export async function withStandIns<T>(
  given: Values,
  defaults: () => Promise<unknown>,
  render: (values: Values) => Promise<T>,
): Promise<{ values: Values; result: T }> {
  const tried = new Set<string>();
  for (let values = given; ;) {
    try {
      return { values, result: await render(values) };
    } catch (error) {
      if (!(error instanceof CannotRun) || error.code !== 'render-failed') throw error;
      const untried = emptyPaths(await defaults()).filter((path) => !tried.has(path.join('.')));
      const path = namedIn(error.message, untried);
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
