import { chmod, mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { extract } from 'tar';
import { CannotRun, messageOf } from '../core/cannot-run.js';
import { withLock } from './cache-lock.js';
import { sha256, withDraft } from './cache.js';
import type { Host } from './host.js';
import { releases, type PinnedTool, type Platform } from './releases.js';
import { findProgram, searchPath } from './search-path.js';

const CONDA_CLIENTS = ['micromamba', 'mamba', 'conda'];
const CONDA_TIMEOUT_MS = 900_000;
const MAX_ARCHIVE_BYTES = 512 * 2 ** 20;

/** Puts that version at `prefix`/bin. Runs that ask at the same time share one installation. */
export async function installTool(host: Host, name: PinnedTool, version: string, prefix: string): Promise<void> {
  try {
    await mkdir(dirname(prefix), { recursive: true });
    await withLock(prefix, async () => {
      if (hasTool(prefix, name)) return;
      await withDraft(prefix, async (draft) => {
        if (!(await installWithConda(host, name, version, draft))) await installFromMakers(host, name, version, draft);
        if (hasTool(prefix, name)) return;
        await rm(prefix, { recursive: true, force: true });
        await rename(draft, prefix);
      });
    });
  } catch (cause) {
    if (cause instanceof CannotRun && cause.code === 'checksum-mismatch') throw cause;
    const retry = version === releases[name].version ? ', or run `pinledger doctor --install`' : '';
    const remedy = `Put ${name} ${version} on PATH${retry}.`;
    const message = `${name} could not be installed: ${messageOf(cause).replace(/\.?$/, '.')} ${remedy}`;
    throw new CannotRun('tool-missing', message, { cause, transient: cause instanceof CannotRun && cause.transient });
  }
}

async function installWithConda(host: Host, name: PinnedTool, version: string, prefix: string): Promise<boolean> {
  const { condaPackage } = releases[name];
  const client = CONDA_CLIENTS.map((each) => findProgram(each, searchPath(host.env))).find(Boolean);
  if (!client) return false;
  host.progress(`Installing ${name} ${version} from conda-forge`);
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  const result = await host
    .run(client, [...args, `${condaPackage}==${version}`], { env: host.env, timeoutMs: CONDA_TIMEOUT_MS })
    .catch((error: unknown) => ({ exitCode: -1, stderr: messageOf(error) }));
  if (result.exitCode === 0 && hasTool(prefix, name)) return true;
  host.progress(`That failed: ${result.stderr.trim().split('\n').at(-1) ?? ''}`);
  await rm(prefix, { recursive: true, force: true });
  return false;
}

async function installFromMakers(host: Host, name: PinnedTool, version: string, prefix: string): Promise<void> {
  const urls = releases[name].download(version, thisPlatform());
  host.progress(`Installing ${name} ${version} from ${urls.archive}`);
  const listing = (await download(host, urls.checksums)).toString();
  const rows = listing.split('\n').map((row) => row.trim().split(/ [ *]?/));
  const expected = rows.find(([, file]) => file === posix.basename(urls.archive))?.[0];
  const archive = await download(host, urls.archive);
  if (sha256(archive) !== expected) {
    const message = `${urls.archive} does not match ${urls.checksums}. Nothing was installed: put ${name} on PATH.`;
    throw new CannotRun('checksum-mismatch', message);
  }
  await unpackProgram(archive, name, join(prefix, 'bin'));
}

async function download(host: Host, url: string): Promise<Buffer> {
  const { status, body } = await host.http(url, { maxBytes: MAX_ARCHIVE_BYTES });
  if (status !== 200) throw new Error(`${url} answered ${status}.`);
  return body;
}

async function unpackProgram(archive: Buffer, name: string, folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  const unpacker = extract({
    cwd: folder,
    strict: true,
    preserveOwner: false,
    filter: (path, entry) => posix.basename(path) === name && 'type' in entry && entry.type === 'File',
    onReadEntry: (entry) => (entry.path = name),
  });
  await pipeline(Readable.from([archive]), unpacker);
  await chmod(join(folder, name), 0o755);
}

function thisPlatform(): Platform {
  const { platform: os, arch } = process;
  if ((os === 'linux' || os === 'darwin') && (arch === 'x64' || arch === 'arm64')) {
    return { os, arch: arch === 'x64' ? 'amd64' : arch };
  }
  throw new Error(`No build is known for ${os} on ${arch}.`);
}

function hasTool(prefix: string, name: string): boolean {
  return findProgram(name, [join(prefix, 'bin')]) !== undefined;
}
