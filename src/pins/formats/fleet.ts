import { posix } from 'node:path';
import { at, isTrueAt, itemsAt, mappingAt, mapScalars, NULL, scalarAt, textAt, textsAt } from '../data/data.js';
import type { Data, Scalar } from '../data/data.js';
import { partlyKnown, unknown } from '../data/unknown.js';
import { folderOf, resolvePath } from '../files.js';
import type { Format } from '../format.js';
import { renderData } from '../languages/template/render-data.js';
import { render, templateIn } from '../languages/template/render.js';
import { labelOf } from '../manifests/resource.js';
import type { Place } from '../../core/finding.js';
import { remoteChart, strangeKey, type Release } from '../release.js';
import type { Values } from '../values.js';

const HELM_KEYS = `chart repo version releaseName values valuesFiles valuesFrom templateValues disablePreProcess force atomic
  timeoutSeconds takeOwnership maxHistory waitForJobs disableDNS skipSchemaValidation disableDependencyUpdate`;
const DELIMITERS = ['${', '}'] as const;
const CLUSTER_LABEL = 'global.fleet.clusterLabels.';

/** A fleet.yaml or a HelmOp. */
interface Bundle {
  options: Data | undefined;
  targets: Data[];
  label: string;
  place: Place;
  problem?: string;
}

export const fleet: Format = {
  claims: (path) => /(?:^|\/)fleet\.ya?ml$/.test(path),

  async find({ files, claimed, resources, attempt }) {
    const bundles = resources
      .filter(({ type }) => type === 'HelmOp.fleet.cattle.io')
      .map((resource): Bundle => {
        const { data, origin, problem } = resource;
        const options = at(data, 'spec');
        return { options, targets: itemsAt(options, 'targets'), label: labelOf(resource), place: origin, problem };
      });
    for (const file of claimed.filter((path) => !files.isExcluded(path))) {
      const [options] = await attempt(file, async () => (await files.documents(file)) ?? []);
      const targets = [...itemsAt(options, 'targetCustomizations'), ...itemsAt(options, 'targets')];
      if (options && !at(options, 'kind'))
        bundles.push({ options, targets, label: folderOf(file) || file, place: { file } });
    }
    return bundles.flatMap(releasesOf);
  },
};

/** A cluster gets the first target that selects it, and the bundle's own options if none does. */
function releasesOf(bundle: Bundle): Release[] {
  const customized = bundle.targets.flatMap((target, index) => {
    const name = textAt(target, 'name') ?? textAt(target, 'clusterName') ?? `target ${index + 1}`;
    return isTrueAt(target, 'doNotDeploy') ? [] : [releaseOf(bundle, target, `${bundle.label} for ${name}`)];
  });
  return bundle.targets.some(selectsAll) ? customized : [releaseOf(bundle, undefined, bundle.label), ...customized];
}

function selectsAll(target: Data): boolean {
  const selector = at(target, 'clusterSelector');
  const isNarrowed = ['clusterName', 'clusterGroup', 'clusterGroupSelector'].some((key) => at(target, key));
  return selector instanceof Map && selector.size === 0 && !isNarrowed;
}

function releaseOf({ options, place, problem }: Bundle, target: Data | undefined, label: string): Release {
  const setting = (...path: string[]): Scalar | undefined => scalarAt(target, ...path) ?? scalarAt(options, ...path);
  const layers = [options, target].map((layer) => at(layer, 'helm'));
  const folder = folderOf(place.file);
  const [repository, name] = [setting('helm', 'repo'), setting('helm', 'chart')];
  return {
    format: 'fleet',
    label,
    place: (name ?? repository)?.place ?? place,
    chart: chartOf(repository?.text, name, setting('helm', 'version'), folder),
    releaseName: setting('helm', 'releaseName')?.text,
    namespace: (setting('namespace') ?? setting('defaultNamespace'))?.text,
    problem,
    strangeKey: layers.map((helm) => strangeKey(helm, HELM_KEYS)).find(Boolean),
    gather: (values) => gather(values, layers, folder),
  };
}

function chartOf(
  repository: string | undefined,
  name: Scalar | undefined,
  version: Scalar | undefined,
  folder: string,
): Release['chart'] {
  if (!name) return repository ? remoteChart(undefined, repository, version) : { folder, mayBeManifests: true };
  if (repository !== undefined || name.text.startsWith('oci://')) return remoteChart(repository, name.text, version);
  if (/^https?:.*\.tgz$/.test(name.text)) return remoteChart(undefined, name.text, name);
  // What is left is a path, or the address of a folder in another git repository.
  return { folder: resolvePath(folder, name.text) ?? posix.normalize(name.text) };
}

async function gather(values: Values, layers: readonly (Data | undefined)[], folder: string): Promise<void> {
  for (const helm of layers) {
    values.add(at(helm, 'values'));
    for (const name of textsAt(helm, 'valuesFiles')) await values.addFile(folder, name);
  }
  if (!layers.some((helm) => isTrueAt(helm, 'disablePreProcess'))) preprocess(values, layers);
  for (const reference of layers.flatMap((helm) => itemsAt(helm, 'valuesFrom'))) {
    const secret = textAt(reference, 'secretKeyRef', 'name');
    values.note(secret ? `Secret ${secret}` : `ConfigMap ${textAt(reference, 'configMapKeyRef', 'name') ?? ''}`);
  }
}

/** Fleet fills in values from each cluster's labels and template values. */
function preprocess(values: Values, layers: readonly (Data | undefined)[]): void {
  const dot = partlyKnown(new Map(), 'Fleet');
  const written = mapScalars(values.take(), (scalar) =>
    scalar.text.startsWith(CLUSTER_LABEL)
      ? unknown(`cluster label ${scalar.text.slice(CLUSTER_LABEL.length)}`)
      : scalar,
  );
  const templates = layers.flatMap((helm) => [...mappingAt(helm, 'templateValues')]);
  const [rendered] = values.assuming((assumptions) => {
    const whole = templates.map(([key, text]) => {
      const template = templateIn(scalarAt(text) ?? NULL, DELIMITERS);
      return [key, render(template, dot, { assumptions }).value()] as const;
    });
    return [new Map([...mappingAt(renderData(written, dot, { assumptions }, DELIMITERS)), ...whole])];
  });
  values.add(rendered);
}
