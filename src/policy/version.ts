import { stat } from 'node:fs/promises';
import type { Finding } from '../core/finding.js';
import { findJson, storeJson } from '../host/cache.js';
import type { Host } from '../host/host.js';
import { runIsolated, withTemporaryDirectory } from '../host/sandbox.js';
import { unrecognised } from './kyverno-output.js';

/** Such as `1.17.1`. A build from source may say `---`. */
export async function kyvernoVersionOf(host: Host): Promise<string> {
  const program = await host.tool('kyverno');
  const { size, mtimeMs } = await stat(program);
  const key = ['kyverno-version', program, size, mtimeMs] as const;
  const known = await findJson<string>(host, key);
  if (known !== undefined) return known;
  const version = await askVersion(host);
  // This only saves starting kyverno twice, so tests still run where the cache cannot be written.
  await storeJson(host, key, version).catch(() => undefined);
  return version;
}

async function askVersion(host: Host): Promise<string> {
  const { stdout } = await withTemporaryDirectory((cwd) => runIsolated(host, 'kyverno', ['version'], { cwd }));
  const version = /^Version: v?(\S+)/m.exec(stdout.toString())?.[1];
  if (version === undefined) throw unrecognised('no version');
  return version;
}

function releaseOf(version: string): number {
  const [, major, minor] = /^v?(\d+)\.(\d+)/.exec(version) ?? [];
  return Number(major) * 1000 + Number(minor);
}

export function isAtLeast(version: string, release: string): boolean {
  return releaseOf(version) >= releaseOf(release);
}

/** Patch releases are taken to judge alike. */
export function compareWithCluster(version: string, cluster: string | undefined): Finding[] {
  if (cluster === undefined || releaseOf(version) === releaseOf(cluster)) return [];
  const message =
    `The policies ran on Kyverno ${version}, and the cluster has ${cluster}, which may judge otherwise. ` +
    `That release is not installed here: put the Kyverno CLI ${cluster} on PATH.`;
  return [{ code: 'kyverno-version', severity: 'warning', message }];
}
