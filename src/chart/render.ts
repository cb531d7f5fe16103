import { copyFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CannotRun } from '../core/cannot-run.js';
import { isRecord, listAt } from '../core/values.js';
import { cachedJson } from '../host/cache.js';
import type { Host } from '../host/host.js';
import { withTemporaryDirectory } from '../host/sandbox.js';
import { parseYaml } from '../yaml/document.js';
import { helm } from './helm.js';
import type { Chart, Manifest } from './types.js';

export interface RenderOptions {
  releaseName?: string;
  namespace?: string;
  /** Weakest first. */
  values: readonly Record<string, unknown>[];
  kubeVersion?: string;
  apiVersions?: readonly string[];
  /** Holds the values to the chart's schema, which must name nothing outside itself. */
  validate?: boolean;
}

const TEMPLATE = ['template', '--include-crds', '--skip-tests'];

/** The objects that the chart installs. With no cluster and no network to ask, equal inputs share one rendering. */
export async function renderChart(host: Host, chart: Chart, options: RenderOptions): Promise<Manifest[]> {
  const values = options.values.map(asValuesFile);
  const args = templateArguments(options);
  const program = await host.tool('helm');
  const { size, mtimeMs } = await stat(program);
  return cachedJson(host, ['render', chart.digest, program, size, mtimeMs, ...args, ...values], () =>
    withTemporaryDirectory(async (directory) => {
      await copyFile(chart.archive, join(directory, 'chart.tgz'));
      await Promise.all(values.map((text, index) => writeFile(join(directory, `${index}.json`), text)));
      const explain = (reason: string): string =>
        `${chart.name} ${chart.version} does not render: ${reason}. ${remedyFor(reason)}`;
      const output = await helm(host, args, directory, { code: 'render-failed', explain });
      return objectsIn(output, chart);
    }),
  );
}

function templateArguments({
  releaseName,
  namespace,
  values,
  kubeVersion,
  apiVersions = [],
  validate,
}: RenderOptions): string[] {
  return [
    ...TEMPLATE,
    // A values schema can name a URL, which helm would fetch.
    ...(validate ? [] : ['--skip-schema-validation']),
    ...values.map((_, index) => `--values=${index}.json`),
    ...(namespace ? [`--namespace=${namespace}`] : []),
    ...(kubeVersion ? [`--kube-version=${kubeVersion}`] : []),
    ...apiVersions.map((version) => `--api-versions=${version}`),
    '--',
    releaseName ?? 'release-name',
    'chart.tgz',
  ];
}

/** JSON, so that no string turns into a YAML 1.1 boolean, with the characters escaped that YAML forbids or folds. */
function asValuesFile(values: Record<string, unknown>): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(values).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, escape);
}

function remedyFor(reason: string): string {
  if (reason.startsWith('unknown flag')) return 'This helm is too old: run `pinledger doctor`.';
  if (reason.includes('kubeVersion')) return "Set `kubeVersion` to your cluster's version.";
  return 'Correct the values, or give what only the cluster knows under `values` or `apiVersions`.';
}

function objectsIn(output: string, { name, version }: Chart): Manifest[] {
  try {
    // One at a time, since a chart's CRDs can run to megabytes.
    return output
      .split(/^(?=---$)/m)
      .flatMap((text) => parseYaml(text, `What ${name} ${version} renders`, { allowDuplicateKeys: true }))
      .flatMap(({ value }) => flatten(value));
  } catch (cause) {
    // Its line is of no file in the repository.
    throw cause instanceof CannotRun ? new CannotRun('render-failed', cause.message, { cause }) : cause;
  }
}

function flatten(value: unknown): Manifest[] {
  if (!isRecord(value)) return [];
  return value.kind === 'List' ? listAt(value, 'items').flatMap(flatten) : [value];
}
