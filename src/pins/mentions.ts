import { unlessCannotRun } from '../core/cannot-run.js';
import { folderOf, inFolder, resolvePath, type Files } from './files.js';
import { chartOfTemplate } from './formats/chart/templates.js';
import { isKustomization } from './manifests/overlays.js';

const ENTRY_FILES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization', 'Chart.yaml', 'requirements.yaml'];
const WORD = /[\w.*/-]+/g;
/** Argo CD's and Flux's, which start at the repository's root. */
const ROOTED_PATH = /(?<=\bpath["']?: *["']?)[\w.*/-]+/g;

/** Tells which charts a file that cannot be evaluated may concern, from its text and that of the files it refers to. */
export async function chartsAround(
  file: string,
  related: readonly string[],
  charts: readonly string[],
  files: Files,
): Promise<string[]> {
  const textOf = async (path: string): Promise<string> =>
    ((await unlessCannotRun(files.text(path))) ?? '').replace(/(?:^|\s)#.*/g, '');
  const reached = new Set([file, ...valuesOfTemplate(file, files)]);
  for (const path of reached) {
    if (path !== file && !isKustomization(path)) continue;
    for (const found of referredTo(path, await textOf(path), files)) reached.add(found);
  }
  const texts: string[] = [];
  for (const path of new Set([...reached, ...related])) texts.push(path, await textOf(path));
  return charts.filter((chart) => texts.some((text) => mentions(text, chart)));
}

function valuesOfTemplate(file: string, files: Files): string[] {
  const chart = chartOfTemplate(file, files);
  return chart === undefined ? [] : files.under(chart).filter((path) => /(?:^|\/)values[^/]*\.ya?ml$/.test(path));
}

function referredTo(file: string, text: string, files: Files): string[] {
  const entriesOf = (folder: string): string[] =>
    ENTRY_FILES.map((name) => inFolder(folder, name)).filter((path) => files.has(path));
  const resolved = (pattern: RegExp, folder: string): string[] =>
    [...new Set(text.match(pattern))].flatMap((word) => resolvePath(folder, word) ?? []);
  const near = resolved(WORD, folderOf(file));
  const rooted = resolved(ROOTED_PATH, '').filter(Boolean);
  return [
    ...[...near, ...rooted].flatMap((path) => (/\.\w+$/.test(path) ? files.matching(path) : [])),
    ...(isKustomization(file) ? near : rooted).flatMap(entriesOf),
  ];
}

/** As a whole name. */
function mentions(text: string, chart: string): boolean {
  return text.includes(chart) && new RegExp(`(?<![\\w-])${chart.replace(/\W/g, '\\$&')}(?![\\w-])`).test(text);
}
