import { basename, dirname } from 'node:path';
import { isRecord, own } from '../core/values.js';
import type { Host } from '../host/host.js';
import { parseYaml } from '../yaml/document.js';
import { helm } from './helm.js';
import type { Chart } from './types.js';

type Values = Record<string, unknown>;

/** Those of `values` for which the chart's own values.yaml says nothing. */
export async function withoutDefaulted(host: Host, { name, archive }: Chart, values: Values): Promise<Values> {
  const explain = (reason: string): string => `The chart ${name} cannot be loaded: ${reason}. Tell its publisher.`;
  const text = await helm(host, ['show', 'values', basename(archive)], dirname(archive), {
    code: 'fetch-failed',
    explain,
  });
  const defaults = parseYaml(text, `The values of ${name}`, { allowDuplicateKeys: true })[0]?.value;
  return isRecord(defaults) ? without(values, defaults) : values;
}

function without(values: Values, defaults: Values): Values {
  return Object.fromEntries(
    Object.entries(values).flatMap(([key, value]) => {
      const preset = own(defaults, key);
      if (preset === undefined) return [[key, value]];
      return isRecord(value) && isRecord(preset) ? [[key, without(value, preset)]] : [];
    }),
  );
}
