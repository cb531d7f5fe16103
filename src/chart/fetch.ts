import { CannotRun } from '../core/cannot-run.js';
import type { Host } from '../host/host.js';
import { webUrl, withoutLogins } from '../host/urls.js';
import { openArchive } from './archive.js';
import { indexRepository } from './index-repository.js';
import { ociRepository } from './oci-repository.js';
import { packageChart } from './package.js';
import type { Chart, ChartName, ChartRequest, Repository } from './types.js';

/** The chart that a pin installs today. */
export async function fetchChart(host: Host, request: ChartRequest): Promise<Chart> {
  if (request.local) {
    const archive = await packageChart(host, request.chart, await request.local(), fetchChart);
    const published = { version: undefined, digest: undefined, download: () => Promise.resolve(archive) };
    return openArchive(host, request.chart, published);
  }
  const repository = await openRepository(host, request);
  return openArchive(host, request.chart, await repository.find(request));
}

/** The newest version that is not a pre-release. */
export async function latestVersion(host: Host, name: ChartName): Promise<string> {
  return (await openRepository(host, name)).resolve('*');
}

async function openRepository(host: Host, name: ChartName): Promise<Repository> {
  if (name.repository.startsWith('oci://')) return ociRepository(host, name);
  const url = webUrl(name.repository);
  if (url) return indexRepository(host, name, url);
  const problem = `${name.chart} comes from "${withoutLogins(name.repository)}", which is not an https or oci URL`;
  throw new CannotRun('fetch-failed', `${problem}. Under \`pins\`, point at the version and give a \`repository\`.`);
}
