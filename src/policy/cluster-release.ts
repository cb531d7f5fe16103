import { CannotRun } from '../core/cannot-run.js';
import type { Host } from '../host/host.js';
import { releases } from '../host/releases.js';
import { findRelease, findTool, obtainRelease } from '../host/tools.js';
import { isAtLeast, kyvernoVersionOf } from './version.js';

/** What older releases print is not understood. This also bounds what a stranger's configuration can have installed. */
const OLDEST = '1.17';

/** A host whose Kyverno is the cluster's, such as `1.18` or `1.18.2`, where that can be had. Offline, it is not fetched. */
export function withClusterKyverno(host: Host, cluster: string | undefined, { offline = false } = {}): Host {
  if (cluster === undefined || !isAtLeast(cluster, OLDEST)) return host;
  const wanted = cluster.replace(/^v/, '');
  let chosen: Promise<string> | undefined;
  return {
    ...host,
    tool: (name) => (name === 'kyverno' ? (chosen ??= choose(host, wanted, offline)) : host.tool(name)),
  };
}

async function choose(host: Host, wanted: string, offline: boolean): Promise<string> {
  const fits = (version: string): boolean => `${version}.`.startsWith(`${wanted}.`);
  const atHand = findTool(host.env, 'kyverno');
  if (atHand && fits(await kyvernoVersionOf(host))) return atHand;
  const version = fits(releases.kyverno.version) ? releases.kyverno.version : wanted.replace(/^\d+\.\d+$/, '$&.0');
  if (offline) return findRelease(host.env, 'kyverno', version) ?? host.tool('kyverno');
  try {
    return await obtainRelease(host, 'kyverno', version);
  } catch (error) {
    const isOnlyChoice = !atHand && version === releases.kyverno.version;
    if (isOnlyChoice || !(error instanceof CannotRun) || error.code !== 'tool-missing') throw error;
    // The report then warns that the policies ran on another release.
    host.progress(error.message);
    return host.tool('kyverno');
  }
}
