import { CannotRun } from '../core/cannot-run.js';
import { cachedDirectory } from '../host/cache.js';
import type { Host } from '../host/host.js';
import type { ModuleVersion, SourceFiles } from './files.js';
import { openPacks } from './packs.js';

const MODULE_PATH = /^[\w~-][\w.~-]*(\/[\w~-][\w.~+-]*)*$/;
const MODULE_VERSION = /^v[\w.+-]+$/;

/** A Go module's source, through GOPROXY, held to its hash in go.sum. Paths are relative to the module's root. */
export async function openModule(host: Host, module: ModuleVersion): Promise<SourceFiles> {
  const id = `${module.path}@${module.version}`;
  if (!MODULE_PATH.test(module.path) || !MODULE_VERSION.test(module.version)) {
    throw new CannotRun('derivation-failed', `${id} is not a Go module version. Correct the source's go.mod.`);
  }
  const directory = await cachedDirectory(host, ['module', id, module.sum], async (into) => {
    const [{ downloadModule }, { packModule }] = await Promise.all([
      import('./go-proxy.js'),
      import('./pack-module.js'),
    ]);
    host.progress(`Fetching ${id}${module.sum ? '' : ', for which go.sum has no hash'}`);
    await packModule(id, await downloadModule(host, module), module.sum, into);
  });
  return openPacks(id, directory);
}
