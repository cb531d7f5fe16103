import { posix } from 'node:path';
import { CannotRun } from '../../../core/cannot-run.js';
import { at, itemsAt, Scalar, scalarAt, textAt, type Data } from '../../data/data.js';
import { printed } from '../../data/functions.js';
import { inFolder, type Files } from '../../files.js';
import { nestedBlocks } from './blocks.js';
import { remoteChart, type Release } from '../../release.js';
import type { Values } from '../../values.js';
import { argument, type Instance, type Locate } from './module.js';

const SETTERS = ['set', 'set_list', 'set_sensitive'];

export function toRelease(instance: Instance, locate: Locate, files: Files): Release | undefined {
  const text = (name: string): string | undefined => textAt(argument(instance, name));
  const chart = scalarAt(argument(instance, 'chart'));
  if (!chart) return undefined;
  const name = chart.text;
  const version = /\.tgz$|:[^/]+$/.test(name) ? chart : scalarAt(argument(instance, 'version'));
  const repository = text('repository');
  const local = repository?.includes('://') ? undefined : locate(posix.join(repository ?? '', name));
  const isLocal =
    /^[./]/.test(repository ?? name) ||
    (local !== undefined && (files.has(local) || files.has(inFolder(local, 'Chart.yaml'))));
  // A bare name is that of a repository which someone's own Helm was told about.
  const url = repository && /[:⟦]/.test(repository) ? repository : undefined;
  const settings = settingsOf(instance);
  return {
    format: 'terraform',
    label: instance.address,
    place: instance.block.place,
    chart: isLocal ? { folder: local ?? name } : remoteChart(url, name, version),
    releaseName: text('name'),
    namespace: text('namespace'),
    gather: (values) => gather(values, settings),
  };
}

/** A values file that cannot be read is kept as the error, so that it fails the values and not the pin. */
function settingsOf(instance: Instance): Data | CannotRun {
  try {
    const entries = ['values', 'postrender', ...SETTERS].map((name) => {
      const items = [argument(instance, name) ?? [], nestedBlocks(instance.block, name, instance.scope)].flat();
      return [name, items] as const;
    });
    return new Map(entries);
  } catch (error) {
    if (error instanceof CannotRun) return error;
    throw error;
  }
}

function gather(values: Values, settings: Data | CannotRun): void {
  if (settings instanceof CannotRun) throw settings;
  for (const text of itemsAt(settings, 'values')) values.addText(scalarAt(text));
  for (const setting of SETTERS.flatMap((name) => itemsAt(settings, name))) {
    const value = at(setting, 'value');
    const type = textAt(setting, 'type');
    if (setting instanceof Scalar) values.add(setting);
    else if (type === 'literal') values.put(textAt(setting, 'name'), value);
    else values.set(textAt(setting, 'name'), value, { asString: type === 'string' });
  }
  if (itemsAt(settings, 'postrender').some((item) => printed(item) !== '')) values.note('the effect of postrender');
}
