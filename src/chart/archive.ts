import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createGunzip } from 'node:zlib';
import { CannotRun, messageOf } from '../core/cannot-run.js';
import { cachedDirectory, sha256 } from '../host/cache.js';
import type { Host } from '../host/host.js';
import { parseYaml } from '../yaml/document.js';
import { checkDigest } from './failures.js';
import { helm } from './helm.js';
import type { Chart, Published } from './types.js';

/** Helm's own limit on an unpacked chart. */
export const MAX_ARCHIVE_BYTES = 100 * 2 ** 20;

const ARCHIVE = 'chart.tgz';
const METADATA = 'Chart.yaml';

export function digestOf(content: Buffer): string {
  return `sha256:${sha256(content)}`;
}

/** Brings an archive into the cache, unless its digest is there already, and reads what it says of itself. */
export async function openArchive(host: Host, name: string, published: Published): Promise<Chart> {
  const label = `chart ${[name, published.version].filter(Boolean).join(' ')}`;
  let content: Buffer | undefined;
  const download = async (): Promise<Buffer> => {
    if (!content) host.progress(`Fetching the ${label}`);
    return (content ??= await published.download());
  };
  const digest = published.digest ?? digestOf(await download());
  const directory = await storeArchive(host, label, digest, download);
  const [metadata] = parseYaml(await readFile(join(directory, METADATA), 'utf8'), METADATA);
  const version = published.version ?? metadata?.textOf(['version']) ?? '';
  return { name, version, appVersion: metadata?.textOf(['appVersion']), digest, archive: join(directory, ARCHIVE) };
}

/** The cache holds an archive only under its true digest, so that one repository cannot answer for another. */
function storeArchive(host: Host, label: string, digest: string, download: () => Promise<Buffer>): Promise<string> {
  return cachedDirectory(host, ['chart', digest], async (into) => {
    const archive = await download();
    checkDigest(`The ${label}`, digestOf(archive), digest);
    await checkUnpackedSize(label, archive);
    await writeFile(join(into, ARCHIVE), archive);
    const explain = (reason: string): string => `The ${label} cannot be loaded: ${reason}. Tell its publisher.`;
    const metadata = await helm(host, ['show', 'chart', ARCHIVE], into, { code: 'fetch-failed', explain });
    await writeFile(join(into, METADATA), metadata);
  });
}

/** Older Helm has no limit of its own. */
async function checkUnpackedSize(label: string, archive: Buffer): Promise<void> {
  let bytes = 0;
  try {
    for await (const chunk of createGunzip({ chunkSize: 2 ** 20 }).end(archive) as AsyncIterable<Buffer>) {
      bytes += chunk.length;
      if (bytes > MAX_ARCHIVE_BYTES) break;
    }
  } catch (cause) {
    throw new CannotRun(
      'fetch-failed',
      `The ${label} is not a .tgz archive: ${messageOf(cause)}. Check its repository.`,
    );
  }
  if (bytes > MAX_ARCHIVE_BYTES) {
    const message = `The ${label} unpacks to more than ${MAX_ARCHIVE_BYTES / 2 ** 20} MiB. Tell its publisher.`;
    throw new CannotRun('limit-exceeded', message);
  }
}
