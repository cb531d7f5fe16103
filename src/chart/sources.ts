import { listAt, unique, valueAt } from '../core/values.js';
import { parseYaml } from '../yaml/document.js';

const ON_A_FORGE =
  /https?:\/\/(?:www\.)?(github\.com|raw\.githubusercontent\.com|gitlab\.com|codeberg\.org|bitbucket\.org)\/([\w.-]+)\/([\w.-]*[\w-])/g;
const NAMED_AS_ON_GITHUB = new Set<unknown>(['ghcr.io', 'quay.io', 'docker.io', 'public.ecr.aws']);
const HOLDS_CHARTS = /\/[^/]*(?:charts?|helm)[^/]*$/;

/**
 * The repositories that may hold a chart's controller, likeliest first. `sources` often names only the repository
 * of the chart itself, so a repository that the README or the values link to counts too, if it bears the chart's name.
 */
export function sourceCandidates(chart: string, metadata: string, everything: string): string[] {
  const value = parseYaml(metadata, 'Chart.yaml')[0]?.value;
  const sources = listAt(value, 'sources').filter((source) => typeof source === 'string');
  const declared = [
    ...sources.flatMap((source) => {
      const known = repositoriesIn(source);
      // A chart is a stranger's, so it may not name a local path.
      return known.length > 0 ? known : /^https?:\/\/\S+$/.test(source) ? [source] : [];
    }),
    ...repositoriesIn(String(valueAt(value, 'home'))),
  ];
  const namesake = (url: string): boolean => url.toLowerCase().endsWith(`/${chart.toLowerCase()}`);
  return unique([
    ...declared.filter(namesake),
    ...declared.filter((url) => !HOLDS_CHARTS.test(url)),
    ...repositoriesIn(everything).filter(namesake),
    ...declared,
  ]);
}

export function holdsCharts(repository: string): boolean {
  return HOLDS_CHARTS.test(repository);
}

/** Where the source of an image may be, going by how projects name their images. One with several is named as its chart. */
export function imageSources(image: string, chart: string): string[] {
  const steps = image.replace(/(:[^/@]*)?(@.*)?$/, '').split('/');
  const registry = steps[0]?.includes('.') ? steps.shift() : 'docker.io';
  const [owner, name] = steps;
  if (owner === undefined) return [];
  if (registry === 'registry.k8s.io')
    return ['kubernetes-sigs', 'kubernetes'].map((each) => `https://github.com/${each}/${owner}`);
  const names = name !== undefined && NAMED_AS_ON_GITHUB.has(registry) ? unique([name, chart]) : [];
  return names.map((each) => `https://github.com/${owner}/${each}`);
}

function repositoriesIn(text: string): string[] {
  return Array.from(text.matchAll(ON_A_FORGE), ([, host = '', owner = '', name = '']) => {
    const forge = host.startsWith('raw.') ? 'github.com' : host;
    return `https://${forge}/${owner}/${name.replace(/\.git$/, '')}`;
  });
}
