import { copyFile, mkdir, stat, writeFile } from 'node:fs/promises';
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
}

/** A values schema can name a URL, which helm would fetch. */
const TEMPLATE = ['template', '--include-crds', '--skip-tests', '--skip-schema-validation'];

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
      return objectsIn(output) ?? (await objectsByHelm(host, output, directory));
    }),
  );
}

function templateArguments({ releaseName, namespace, values, kubeVersion, apiVersions = [] }: RenderOptions): string[] {
  return [
    ...TEMPLATE,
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
  if (reason.includes('kubeVersion')) return "Set `kubeVersion` to your cluster's version.";
  return 'Correct the values, or give what only the cluster knows under `values` or `apiVersions`.';
}

/** Undefined where the text is not strictly YAML. */
function objectsIn(output: string): Manifest[] | undefined {
  try {
    return parseYaml(output, 'The rendered chart', { allowDuplicateKeys: true }).flatMap(({ value }) => flatten(value));
  } catch (error) {
    if (error instanceof CannotRun && error.code === 'invalid-file') return undefined;
    throw error;
  }
}

function flatten(value: unknown): Manifest[] {
  if (!isRecord(value)) return [];
  return value.kind === 'List' ? listAt(value, 'items').flatMap(flatten) : [value];
}

/** Kubernetes forgives indentation that the YAML standard does not, so helm's own parser turns such text into JSON. */
async function objectsByHelm(host: Host, output: string, directory: string): Promise<Manifest[]> {
  const chart = join(directory, 'to-json');
  await mkdir(join(chart, 'templates'), { recursive: true });
  await writeFile(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: to-json\nversion: 1.0.0\n');
  await writeFile(
    join(chart, 'templates/all.yaml'),
    '{{ range .Values.texts }}\n---\n{{ toJson (fromYaml .) }}\n{{ end }}',
  );
  await writeFile(join(directory, 'texts.json'), asValuesFile({ texts: output.split(/^---[ \t\r]*$/m) }));
  const explain = (reason: string): string => `The chart renders text that is not YAML: ${reason}. Correct the values.`;
  const json = await helm(host, ['template', '--values=texts.json', chart], directory, {
    code: 'render-failed',
    explain,
  });
  const objects = (json.match(/^\{[^\n]*/gm) ?? []).flatMap((line) => flatten(JSON.parse(line)));
  const failure = objects.find((object) => typeof object.Error === 'string');
  if (failure) throw new CannotRun('render-failed', explain(String(failure.Error)));
  return objects.filter((object) => Object.keys(object).length > 0);
}
