import { CannotRun } from '../core/cannot-run.js';
import { isRecord } from '../core/values.js';
import { install, type Installation } from '../gate/facts/installations.js';
import type { Host } from '../host/host.js';
import { Scalar, toData, toPlain } from '../pins/data/data.js';
import { setAt } from '../pins/data/merge.js';
import type { Pin } from '../pins/pin.js';
import { parseYaml } from '../yaml/document.js';
import { showChart } from './chart-facts.js';
import { watchOf, type Draft } from './draft.js';

const STAND_IN = 'example';

/**
 * Renders a pin, and where the chart refuses for want of a value, gives it a stand-in and tries again. Only a value
 * that the chart names and has no default for gets one, so a stand-in never hides a default.
 */
export async function installWithStandIns(
  host: Host,
  draft: Draft,
  pin: Pin,
): Promise<{ draft: Draft; installation: Installation }> {
  const tried = new Set<string>();
  for (let current = draft; ;) {
    try {
      return { draft: current, installation: await install(host, watchOf(current), pin) };
    } catch (error) {
      if (!(error instanceof CannotRun) || error.code !== 'render-failed') throw error;
      const [defaults] = parseYaml(await showChart(host, pin, 'values'), 'values.yaml', { allowDuplicateKeys: true });
      const untried = emptyPaths(defaults?.value).filter((path) => !tried.has(path.join('.')));
      const path = namedIn(error.message, untried);
      if (!path) throw error;
      tried.add(path.join('.'));
      const values = toPlain(setAt(toData(current.values), path, new Scalar(STAND_IN)));
      current = { ...current, values: values as Draft['values'] };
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
