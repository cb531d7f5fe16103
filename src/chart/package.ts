import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { CannotRun } from '../core/cannot-run.js';
import { totalSize } from '../core/values.js';
import { cachedDirectory, sha256 } from '../host/cache.js';
import type { Host } from '../host/host.js';
import { withTemporaryDirectory } from '../host/sandbox.js';
import { MAX_ARCHIVE_BYTES } from './archive.js';
import { helm } from './helm.js';
import type { Chart, ChartFiles, ChartRequest } from './types.js';

const ARCHIVE = 'chart.tgz';

/** The archive of a local chart, with its dependencies in place. Equal files give the same bytes. */
export async function packageChart(
  host: Host,
  name: string,
  local: ChartFiles,
  fetchDependency: (host: Host, request: ChartRequest) => Promise<Chart>,
): Promise<Buffer> {
  if (Buffer.isBuffer(local)) return local;
  const files = new Map(local.files);
  for (const { folder, request } of local.dependencies) {
    const { archive, version } = await fetchDependency(host, request);
    files.set(`${folder}${encodeURIComponent(`${request.chart}-${version}`)}.tgz`, await readFile(archive));
  }
  if (totalSize(Array.from(files.values(), ({ length }) => ({ size: length }))) > MAX_ARCHIVE_BYTES) {
    const message = `The chart ${name} is larger than ${MAX_ARCHIVE_BYTES / 2 ** 20} MiB. Move other files out of its folder.`;
    throw new CannotRun('limit-exceeded', message);
  }
  const contents = Array.from(files, ([path, content]) => `${sha256(content)} ${path}`).sort();
  const cached = await cachedDirectory(host, ['local-chart', ...contents], async (into) => {
    await writeFile(join(into, ARCHIVE), await helmPackage(host, name, files));
  });
  return readFile(join(cached, ARCHIVE));
}

function helmPackage(host: Host, name: string, files: ReadonlyMap<string, Buffer>): Promise<Buffer> {
  return withTemporaryDirectory(async (directory) => {
    for (const [path, content] of files) {
      const target = join(directory, 'chart', path);
      await mkdir(dirname(target), { recursive: true });
      await writeFile(target, content);
    }
    const explain = (reason: string): string => `The chart ${name} cannot be loaded: ${reason}. Correct it.`;
    await helm(host, ['package', 'chart', '--destination=out'], directory, { code: 'render-failed', explain });
    const [archive = ''] = await readdir(join(directory, 'out'));
    return readFile(join(directory, 'out', archive));
  });
}
