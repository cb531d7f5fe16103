import { posix } from 'node:path';
import { isRecord, unique } from '../core/values.js';
import { matchFiles } from '../tree/paths.js';
import type { Tree } from '../tree/tree.js';
import { parseManifests, textOf, valuesOf } from './manifests.js';

/** A Helm chart or a kustomization: files that mean something only once they are rendered. */
export interface Bundle {
  tool: 'helm' | 'kustomize';
  /** Its Chart.yaml or kustomization.yaml. */
  file: string;
  inputs: string[];
  /** Where the patterns name only some templates of a chart: those. */
  only?: string[];
  /** What it names and the repository does not hold. */
  missing: string[];
}

interface PolicySources {
  plain: string[];
  bundles: Bundle[];
}

const KUSTOMIZATIONS = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];
/** The fields whose entries may be other kustomizations, local or remote. */
const BASE_FIELDS = ['resources', 'bases', 'components', 'generators', 'transformers', 'validators'];

export async function findPolicySources(tree: Tree, patterns: readonly string[]): Promise<PolicySources> {
  const all = await tree.list();
  const matched = await matchFiles(tree, patterns);
  const charts = chartsOf(all, matched);
  const inCharts = new Set(charts.flatMap(({ inputs }) => inputs));
  const loose = matched.filter((file) => !inCharts.has(file));

  const known = new Set(all);
  const kustomizations: Bundle[] = [];
  for (const file of loose.filter(isKustomization)) kustomizations.push(await kustomizationOf(tree, known, file));
  const consumed = new Set(kustomizations.flatMap(({ file, inputs }) => inputs.filter((input) => input !== file)));
  // Of kustomizations that include each other, none is on top. Rendering one lets kustomize say so.
  const onTop = kustomizations.filter(({ file }) => !consumed.has(file));
  // A file that the kustomization beside it leaves out never reaches the cluster.
  const governed = new Set(kustomizations.map(({ file }) => posix.dirname(file)));
  const isPlain = (file: string): boolean => !consumed.has(file) && !governed.has(posix.dirname(file));
  return {
    plain: loose.filter((file) => /\.(?:ya?ml|json)$/.test(file) && isPlain(file)),
    bundles: [...charts, ...(onTop.length > 0 ? onTop : kustomizations.slice(0, 1))],
  };
}

function isKustomization(file: string): boolean {
  return KUSTOMIZATIONS.includes(posix.basename(file));
}

/** Subcharts belong to the outermost chart. Every file under a chart is an input, since a template can read any. */
function chartsOf(all: readonly string[], matched: readonly string[]): Bundle[] {
  const roots = all.filter((file) => posix.basename(file) === 'Chart.yaml').map((file) => file.replace(/[^/]*$/, ''));
  return roots
    .filter((root) => !roots.some((other) => root.startsWith(`${other}charts/`)))
    .flatMap((root) => {
      const file = `${root}Chart.yaml`;
      const templates = matched.filter((path) =>
        [`${root}templates/`, `${root}charts/`].some((f) => path.startsWith(f)),
      );
      const whole = matched.includes(file);
      if (!whole && templates.length === 0) return [];
      const inputs = all.filter((path) => path.startsWith(root));
      return [{ tool: 'helm', file, inputs, only: whole ? undefined : templates, missing: [] }];
    });
}

/** Any text in a kustomization that names a file is taken for an input, which spares knowing each of its fields. */
async function kustomizationOf(tree: Tree, known: ReadonlySet<string>, top: string): Promise<Bundle> {
  const inputs = new Set([top]);
  const missing: string[] = [];
  for (const file of inputs) {
    const content = isKustomization(file) ? await tree.read(file) : undefined;
    const value = content && parseManifests(content, file)[0]?.value;
    const folder = posix.dirname(file);
    const locate = (name: string): string | undefined =>
      [posix.join(folder, name), ...KUSTOMIZATIONS.map((k) => posix.join(folder, name, k))].find((p) => known.has(p));

    for (const text of stringsIn(value)) {
      const path = locate(text.replace(/^[^=]*=/, '') || '?');
      if (path !== undefined) inputs.add(path);
    }
    const bases = BASE_FIELDS.flatMap((field) => valuesOf(value, field)).map(textOf);
    missing.push(...bases.filter((name) => !name.includes('\n') && (posix.isAbsolute(name) || !locate(name))));
  }
  return { tool: 'kustomize', file: top, inputs: [...inputs], missing: unique(missing) };
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return Array.isArray(value) || isRecord(value) ? Object.values(value).flatMap(stringsIn) : [];
}
