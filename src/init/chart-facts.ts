import { basename, dirname } from 'node:path';
import { fetchChart } from '../chart/fetch.js';
import { helm } from '../chart/helm.js';
import type { Host } from '../host/host.js';
import type { Pin } from '../pins/pin.js';

/** What `helm show` prints of the chart that a pin installs. */
export async function showChart(host: Host, pin: Pin, part: 'chart' | 'values' | 'all'): Promise<string> {
  const { archive } = await fetchChart(host, pin);
  const explain = (reason: string): string => `The chart ${pin.chart} cannot be loaded: ${reason}. Tell its publisher.`;
  return helm(host, ['show', part, basename(archive)], dirname(archive), { code: 'fetch-failed', explain });
}
