import { CannotRun } from '../core/cannot-run.js';
import { withinRuntime } from './allowance.js';
import type { Files } from './files.js';
import type { Failure, Format, Reading } from './format.js';
import { argo } from './formats/argo/index.js';
import { DECLARING_CHARTS } from './formats/chart/declared-in-values.js';
import { throughLocalCharts } from './formats/chart/index.js';
import { declaresWorkload } from './formats/chart/own-release.js';
import { chartOfTemplate } from './formats/chart/templates.js';
import { fleet } from './formats/fleet.js';
import { flux } from './formats/flux.js';
import { helmfile } from './formats/helmfile/index.js';
import { k3s } from './formats/k3s.js';
import { kustomize } from './formats/kustomize.js';
import { sveltos } from './formats/sveltos.js';
import { terraform } from './formats/terraform/index.js';
import { Cluster } from './manifests/cluster.js';
import { isManifest, readManifests, worthParsing } from './manifests/index.js';
import type { Resource } from './manifests/resource.js';
import type { Release, NamedRelease } from './release.js';
import type { Remote } from './remote.js';

/** Terraform goes first, as it takes some manifests for its templates. */
const FORMATS: readonly Format[] = [terraform, argo, flux, fleet, sveltos, k3s, kustomize, helmfile];

/**
 * Every release of a chart that `paths` declare, and the files that could not be read. Given
 * `charts`, releases of others may be left out.
 */
export async function scan(
  files: Files,
  paths: readonly string[],
  charts: readonly string[] | undefined,
): Promise<{ releases: NamedRelease[]; failures: Failure[]; remotes: Remote[] }> {
  const manifests: string[] = [];
  const claimed = new Map(FORMATS.map((format): [Format, string[]] => [format, []]));
  const refused = await files.load(paths, (path, text) => {
    const wanted = isManifest(path, text);
    if (chartOfTemplate(path, files) !== undefined) return wanted || text.includes('{{') || declaresWorkload(text);
    if (wanted) manifests.push(path);
    const takers = FORMATS.filter(({ claims }) => claims?.(path, text));
    for (const format of takers) claimed.get(format)?.push(path);
    return wanted || takers.length > 0 || /\.lock$|(?:^|\/)(?:Chart|\.argocd-source[^/]*)\.yaml$/.test(path);
  });

  const failures = Array.from(refused, ([file, error]): Failure => ({ file, related: [], error, unread: true }));
  const attempt: Reading['attempt'] = async (file, work, related) => {
    try {
      return await withinRuntime(file, work);
    } catch (error) {
      if (!(error instanceof CannotRun) || error.transient) throw error;
      failures.push({ file, related: related?.() ?? [], error });
      return [];
    }
  };
  const reading: Reading = { files, attempt, remotes: [] };
  const templates = new Set<string>();
  const isNoTemplate = ({ via, origin }: Resource): boolean => via.length > 0 || !templates.has(origin.file);
  const findIn = (rendered: readonly Resource[]): Promise<Release[]> => find(rendered, new Cluster(rendered, cluster));

  async function find(resources: readonly Resource[], cluster: Cluster, own?: typeof claimed): Promise<Release[]> {
    const releases: Release[][] = [];
    for (const format of FORMATS) {
      const left = own && templates.size > 0 ? resources.filter(isNoTemplate) : resources;
      const paths = own?.get(format)?.sort() ?? [];
      releases.push(
        await format.find({ ...reading, charts, resources: left, cluster, claimed: paths, findIn, templates }),
      );
    }
    return releases.flat();
  }

  const resources = await readManifests(
    worthParsing(manifests.sort(), charts && [...charts, ...DECLARING_CHARTS], files),
    reading,
  );
  const cluster = new Cluster(resources);
  const releases = await throughLocalCharts(await find(resources, cluster, claimed), reading, findIn);
  return {
    releases,
    failures: failures.filter(({ file }) => !files.isExcluded(file) && !templates.has(file)),
    remotes: reading.remotes.filter(({ place }) => !files.isExcluded(place.file)),
  };
}
