import { failedAssertions } from '../../chart/assertions.js';
import { findController, type Controller } from '../../chart/controller.js';
import { withoutDefaulted } from '../../chart/defaults.js';
import { fetchChart } from '../../chart/fetch.js';
import { renderChart } from '../../chart/render.js';
import { sourceTags } from '../../chart/source-tags.js';
import type { Chart, Manifest } from '../../chart/types.js';
import type { Watch } from '../../config/load.js';
import { blaming, CannotRun } from '../../core/cannot-run.js';
import type { Finding } from '../../core/finding.js';
import { listed } from '../../core/words.js';
import type { Host } from '../../host/host.js';
import type { Pin } from '../../pins/pin.js';
import { deploy, type Deployment } from './deployments.js';

/** What one pin installs. */
export interface Installation {
  pin: Pin;
  /** Its version's name in the ledger. */
  label: string;
  digest: string | undefined;
  /** The git tags that its source may have, likeliest first. */
  refs: string[];
  /** Undefined where the pin has no chart, or the controller is not in the render. */
  controller: Controller | undefined;
  findings: Finding[];
  /** In a ledger for keys alone. */
  deployment?: Deployment;
}

interface Rendered {
  chart: Chart;
  /** Weakest first. */
  layers: Record<string, unknown>[];
  manifests: Manifest[];
  controller: Controller | undefined;
  unknown: string[];
  deployment?: Deployment;
}

export async function install(host: Host, watch: Watch, pin: Pin, forKeys = false): Promise<Installation> {
  if (pin.repository === '') {
    return { pin, label: pin.version, digest: undefined, refs: [pin.version], controller: undefined, findings: [] };
  }
  return blaming(pin, async () => {
    const { chart, layers, manifests, controller, unknown, deployment } = await (forKeys ? renderAsReview : render)(
      host,
      watch,
      pin,
    );
    const { refs, imageTag } = sourceTags(chart, controller, { values: layers, template: watch.tag });
    // A local chart may be edited under one version, in plain sight. What names its release is then the image.
    const image = imageTag ?? (pin.local && chart.appVersion);
    return {
      pin,
      label: image === undefined ? chart.version : `${chart.version} (image ${image})`,
      digest: pin.local ? undefined : chart.digest,
      refs,
      controller,
      deployment,
      findings: [...clusterValues(watch, pin, unknown), ...brokenAssertions(watch, pin, manifests)],
    };
  });
}

async function render(host: Host, watch: Watch, pin: Pin): Promise<Rendered> {
  const [chart, { values, fallbacks, unknown }] = await Promise.all([fetchChart(host, pin), pin.values()]);
  const { container } = watch;
  const { releaseName, namespace, kubeVersion = watch.kubeVersion, apiVersions = watch.apiVersions } = pin;
  // The configured values only stand in for the cluster's, so they never hide one that the repository sets.
  const layers = [watch.values, ...(fallbacks ? [await withoutDefaulted(host, chart, fallbacks)] : []), values];
  const manifests = await renderChart(host, chart, {
    releaseName,
    namespace,
    kubeVersion,
    apiVersions,
    values: layers,
  }).catch((error: unknown) => Promise.reject(namingUnknownValues(error, unknown)));
  const controller = findController(manifests, { chart: chart.name, container });
  return { chart, layers, manifests, controller, unknown };
}

/** Keys hang on the render for little but the image, so stand-ins and the likeliest container will do. */
async function renderAsReview(host: Host, watch: Watch, pin: Pin): Promise<Rendered> {
  const deployment = await deploy(host, pin, { ...watch, decisions: [] });
  const { chart, values, manifests = [], containers, unknown, refusal } = deployment;
  if (refusal) throw namingUnknownValues(refusal, unknown);
  return { chart, layers: [watch.values, values], manifests, controller: containers[0], unknown, deployment };
}

function namingUnknownValues(error: unknown, unknown: readonly string[]): Error {
  if (!(error instanceof CannotRun) || error.code !== 'render-failed' || unknown.length === 0) return error as Error;
  return new CannotRun(error.code, `${error.message}\nOnly the cluster knows ${listed(unknown)}.`, error);
}

function clusterValues(watch: Watch, { environment, file, line }: Pin, unknown: readonly string[]): Finding[] {
  if (unknown.length === 0 || Object.keys(watch.values).length > 0) return [];
  const message =
    `${environment} was rendered without ${listed(unknown)}, which only the cluster knows. ` +
    'If that sets a deciding flag or the image, supply it under `values` in the configuration.';
  return [{ code: 'cluster-value', severity: 'notice', message, file, line }];
}

function brokenAssertions(watch: Watch, pin: Pin, manifests: Record<string, unknown>[]): Finding[] {
  return failedAssertions(manifests, watch.assert).map(({ index, message }) => ({
    code: 'assertion-failed',
    severity: 'error',
    message: `In ${pin.environment}: ${message}`,
    ...watch.placeOf('assert', index),
  }));
}
