import { join, posix } from 'node:path';
import { CannotRun } from '../core/cannot-run.js';
import { stringAt } from '../core/values.js';
import { listed } from '../core/words.js';
import type { Host } from '../host/host.js';
import { runIsolated, withTemporaryDirectory } from '../host/sandbox.js';
import type { Bundle } from './bundles.js';
import { parseManifests, writeCopy, type Files } from './manifests.js';
import { policiesIn, type Policy } from './policy.js';

const COPY = 'copy';
/** Charts often render a policy only where the cluster has Kyverno. */
const KYVERNO_APIS = [
  ...['kyverno.io/v1', 'kyverno.io/v1/ClusterPolicy', 'kyverno.io/v1/Policy', 'kyverno.io/v2'],
  ...['v1', 'v1beta1', 'v1alpha1'].flatMap((version) =>
    ['', '/ValidatingPolicy', '/MutatingPolicy', '/GeneratingPolicy'].map(
      (kind) => `policies.kyverno.io/${version}${kind}`,
    ),
  ),
].join(',');
const ORIGIN = 'config.kubernetes.io/origin';

/** The policies that a chart, with its own values, or a kustomization produces. */
export async function renderPolicies(host: Host, bundle: Bundle, files: Files): Promise<Policy[]> {
  const { tool, file, only, missing } = bundle;
  if (missing.length > 0) {
    const message = `${file} needs ${listed(missing)}, which is not in the repository. Rendering has no network, so commit a copy.`;
    throw new CannotRun('render-failed', message, { file });
  }
  const folder = posix.join(COPY, posix.dirname(file));
  const { exitCode, stdout, stderr } = await withTemporaryDirectory((cwd) => {
    writeCopy(join(cwd, COPY), files);
    if (tool === 'helm') {
      return runIsolated(host, tool, ['template', 'policies', `./${folder}`, '--api-versions', KYVERNO_APIS], { cwd });
    }
    // A kustomization around the user's makes each resource say which file it came from.
    const wrapper = { resources: [`../${folder}`], buildMetadata: ['originAnnotations'] };
    writeCopy(cwd, [['wrapper/kustomization.yaml', JSON.stringify(wrapper)]]);
    return runIsolated(host, tool, ['build', 'wrapper'], { cwd });
  });
  if (exitCode !== 0) {
    const message = `${tool} cannot render the policies. Correct what it names.\n${stderr.trim().slice(0, 2000)}`;
    throw new CannotRun('render-failed', message, { file });
  }
  const policies = tool === 'helm' ? fromChart(stdout, file) : fromKustomization(stdout, file);
  return policies
    .map((policy) => ({ ...policy, file: files.has(policy.file) ? policy.file : file, rendered: true }))
    .filter((policy) => !only || only.includes(policy.file) || policy.file === file);
}

function fromChart(output: Buffer, chartFile: string): Policy[] {
  return output
    .toString()
    .split(/^(?=---\n# Source: )/m)
    .flatMap((text) => {
      const template = /^# Source: [^/]*\/(.*)$/m.exec(text)?.[1] ?? '';
      const file = posix.join(posix.dirname(chartFile), template);
      return policiesIn(parseManifests(Buffer.from(text), file, { code: 'render-failed' }));
    });
}

function fromKustomization(output: Buffer, file: string): Policy[] {
  return policiesIn(parseManifests(output, file, { code: 'render-failed' })).map((policy) => {
    const note = stringAt(policy.document.value, 'metadata', 'annotations', ORIGIN) ?? '';
    const origin = stringAt(parseManifests(Buffer.from(note), file)[0]?.value, 'path') ?? '';
    return { ...policy, file: origin.slice(`../${COPY}/`.length) };
  });
}
