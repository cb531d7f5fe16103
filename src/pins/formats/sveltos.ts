import { at, itemsAt, mapping, NULL, Scalar, scalarAt, textAt, type Data } from '../data/data.js';
import { partlyKnown } from '../data/unknown.js';
import { resolvePath } from '../files.js';
import type { Format } from '../format.js';
import { render, templateIn } from '../languages/template/render.js';
import { everyBranch, labelUnder, type Assumptions } from '../languages/template/assumptions.js';
import type { Cluster } from '../manifests/cluster.js';
import { labelOf, type Resource } from '../manifests/resource.js';
import { remoteChart, strangeKey, type Release } from '../release.js';
import type { Values } from '../values.js';

const KEYS = `repositoryURL repositoryName chartName chartVersion releaseName releaseNamespace values valuesFrom
  helmChartAction options registryCredentialsConfig signatureVerification provenanceVerification`;
const FLUX_SOURCE = /^(?:gitrepository|ocirepository|bucket):\/\/[^/]*\/[^/]*\/?(.*)$/i;
/** Sveltos fills its templates from each managed cluster. */
const DOT = partlyKnown(mapping({}), 'Sveltos');

export const sveltos: Format = {
  async find({ resources, cluster, attempt }) {
    const releases: Release[][] = [];
    for (const resource of resources.filter(({ type }) => type.endsWith('.projectsveltos.io'))) {
      const spec = at(resource.data, 'spec', 'profileSpec') ?? at(resource.data, 'spec');
      for (const entry of itemsAt(spec, 'helmCharts')) {
        if (textAt(entry, 'helmChartAction') === 'Uninstall') continue;
        const branches = (): Release[] =>
          everyBranch((assumptions) => releaseOf(entry, resource, cluster, assumptions)).map(({ result }) => result);
        releases.push(await attempt(resource.origin.file, branches));
      }
    }
    return releases.flat();
  },
};

function releaseOf(entry: Data, profile: Resource, cluster: Cluster, assumptions: Assumptions): Release {
  const field = (key: string): Scalar | undefined => {
    const written = scalarAt(entry, key);
    return written?.text.includes('{{') ? render(templateIn(written), DOT, { assumptions }).scalar() : written;
  };
  const url = field('repositoryURL')?.text.trim();
  const name = field('chartName')?.text.trim() ?? '';
  const path = FLUX_SOURCE.exec(url ?? '')?.[1];
  // Outside a registry, the name starts with the alias that Sveltos gives the repository.
  const chart = remoteChart(
    url,
    url?.startsWith('oci://') ? name : name.replace(/^[^/:]*\//, ''),
    field('chartVersion'),
  );
  return {
    format: 'sveltos',
    label: labelUnder(assumptions, labelOf(profile)),
    place: scalarAt(entry, 'repositoryURL')?.place ?? profile.origin,
    chart: path === undefined ? chart : { folder: resolvePath('', path) ?? path },
    releaseName: textAt(entry, 'releaseName'),
    namespace: textAt(entry, 'releaseNamespace'),
    problem: profile.problem,
    strangeKey: strangeKey(entry, KEYS),
    gather: (values) => gather(values, entry, profile, cluster),
  };
}

function gather(values: Values, entry: Data, profile: Resource, cluster: Cluster): void {
  const add = (text: Data): void => {
    if (!(text instanceof Scalar)) return;
    values.add(values.assuming((assumptions) => render(templateIn(text), DOT, { assumptions }).documents())[0]);
  };
  add(at(entry, 'values') ?? NULL);
  for (const reference of itemsAt(entry, 'valuesFrom')) {
    const [kind = '', name = '', namespace] = ['kind', 'name', 'namespace'].map((key) => textAt(reference, key));
    const data = kind === 'ConfigMap' ? cluster.configMap(profile, name, namespace) : undefined;
    if (data) data.forEach(add);
    else values.note(`${kind} ${name}`);
  }
}
