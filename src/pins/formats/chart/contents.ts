import { posix } from 'node:path';
import type { ChartFiles } from '../../../chart/types.js';
import { Allowance } from '../../allowance.js';
import { inFolder, type Files } from '../../files.js';
import { dependenciesOf } from './dependencies.js';

const MAX_SUBCHARTS = 500;

/** A local chart as `helm dependency build` would leave it, but for what has to be downloaded. */
export async function chartFiles(path: string, files: Files): Promise<ChartFiles> {
  const archive = files.has(path) ? (await files.contents([path])).get(path) : undefined;
  if (archive) return archive;
  const chart: Exclude<ChartFiles, Buffer> = { files: new Map(), dependencies: [] };
  const subcharts = new Allowance(MAX_SUBCHARTS, 'subcharts');

  async function add(folder: string, prefix: string): Promise<void> {
    subcharts.spend();
    for (const [file, content] of await files.contents(files.under(folder))) {
      chart.files.set(prefix + file.slice(inFolder(folder, '').length), content);
    }
    const charts = `${prefix}charts/`;
    for (const { chart: dependency } of await dependenciesOf(folder, files)) {
      if ('folder' in dependency) {
        await add(dependency.folder, `${charts}${posix.basename(dependency.folder)}/`);
        continue;
      }
      const { name, repository = '' } = dependency;
      const version = dependency.version?.text ?? '*';
      if (chart.files.has(`${charts}${name}-${version}.tgz`)) continue;
      chart.dependencies.push({ folder: charts, request: { repository, chart: name, version } });
    }
  }

  await add(path, '');
  return chart;
}
