import { CannotRun } from '../core/cannot-run.js';
import type { Files } from './files.js';
import type { Failure, Format, Reading } from './format.js';
import { argo } from './formats/argo/index.js';
import { throughLocalCharts } from './formats/chart/index.js';
import { chartOfTemplate } from './formats/chart/templates.js';
import { flux } from './formats/flux.js';
import { helmfile } from './formats/helmfile/index.js';
import { k3s } from './formats/k3s.js';
import { kustomize } from './formats/kustomize.js';
import { terraform } from './formats/terraform/index.js';
import { Cluster } from './manifests/cluster.js';
import { isManifest, readManifests, worthParsing } from './manifests/index.js';
import type { Resource } from './manifests/resource.js';
import type { Release, RemoteRelease } from './release.js';

const FORMATS: readonly Format[] = [argo, flux, k3s, kustomize, helmfile, terraform];

/**
 * Every release of a remote chart that `paths` declare, and the files that could not be read. Given
 * `charts`, releases of others may be left out.
 */
export async function scan(
  files: Files,
  paths: readonly string[],
  charts: readonly string[] | undefined,
): Promise<{ releases: RemoteRelease[]; failures: Failure[] }> {
  const manifests: string[] = [];
  const claimed = new Map(FORMATS.map((format): [Format, string[]] => [format, []]));
  const refused = await files.load(paths, (path, text) => {
    const wanted = isManifest(path, text);
    if (chartOfTemplate(path, files) !== undefined) return wanted || text.includes('{{');
    if (wanted) manifests.push(path);
    const takers = FORMATS.filter(({ claims }) => claims?.(path, text));
    for (const format of takers) claimed.get(format)?.push(path);
    return wanted || takers.length > 0 || /\.lock$|(?:^|\/)Chart\.yaml$/.test(path);
  });

  const failures = Array.from(refused, ([file, error]): Failure => ({ file, related: [], error }));
  const attempt: Reading['attempt'] = async (file, work, related) => {
    try {
      return await work();
    } catch (error) {
      const failure = error instanceof RangeError ? beyondRuntime(file, error) : error;
      if (!(failure instanceof CannotRun) || failure.transient) throw failure;
      failures.push({ file, related: related?.() ?? [], error: failure });
      return [];
    }
  };
  const reading = { files, attempt };

  async function find(resources: readonly Resource[], cluster: Cluster, own?: typeof claimed): Promise<Release[]> {
    const releases: Release[][] = [];
    for (const format of FORMATS) {
      releases.push(await format.find({ ...reading, resources, cluster, claimed: own?.get(format)?.sort() ?? [] }));
    }
    return releases.flat();
  }

  const resources = await readManifests(worthParsing(manifests.sort(), charts, files), reading);
  const cluster = new Cluster(resources);
  const releases = await throughLocalCharts(await find(resources, cluster, claimed), reading, (rendered) =>
    find(rendered, new Cluster(rendered, cluster)),
  );
  return { releases, failures };
}

/** A single step of a template can outgrow a string or the stack before a limit of ours sees it. */
function beyondRuntime(file: string, cause: RangeError): CannotRun {
  return new CannotRun('limit-exceeded', `${file} grows too large when it is evaluated. Simplify it.`, { file, cause });
}
