import { uniqueBy } from '../../../core/values.js';
import { at, mapping, toJson, type Data } from '../../data/data.js';
import { printed } from '../../data/functions.js';
import { unknown } from '../../data/unknown.js';
import { fileLocator } from '../../data/yaml.js';
import { fileContent, inFolder, type Files, type ReadNow } from '../../files.js';
import type { Reading } from '../../format.js';
import { mayInstallCharts } from '../../manifests/index.js';
import { resourcesIn, type Resource } from '../../manifests/resource.js';
import type { Release } from '../../release.js';
import { everyBranch } from '../../languages/template/assumptions.js';
import { parseTemplate, type Template } from '../../languages/template/parse.js';
import { render } from '../../languages/template/render.js';
import { Values } from '../../values.js';

/** The local chart whose template this is. */
export function chartOfTemplate(path: string, files: Files): string | undefined {
  if (!path.includes('templates/')) return undefined;
  return Array.from(path.matchAll(/(?:^|\/)templates\//g), ({ index }) => path.slice(0, index)).find((folder) =>
    files.has(inFolder(folder, 'Chart.yaml')),
  );
}

/** The templates that make a chart an "app of apps", by themselves or through a helper. */
export function installingTemplates(folder: string, files: Files): string[] {
  const paths = files.under(inFolder(folder, 'templates'));
  const textOf = (path: string): string => files.loaded(path) ?? '';
  const helpers = paths
    .filter(isHelper)
    .flatMap((path) =>
      textOf(path)
        .split(/\bdefine\s+(?=")/)
        .slice(1),
    )
    .filter(mayInstallCharts)
    .map((definition) => definition.slice(0, definition.indexOf('"', 1) + 1));
  return paths.filter(
    (path) =>
      !isHelper(path) && (mayInstallCharts(textOf(path)) || helpers.some((name) => textOf(path).includes(name))),
  );
}

function isHelper(path: string): boolean {
  return /\/_[^/]*$/.test(path);
}

/** The Applications, HelmReleases and the like that a local chart renders with its installer's values. */
export async function renderedResources(installer: Release, folder: string, reading: Reading): Promise<Resource[]> {
  const { files, attempt } = reading;
  const resources: Resource[][] = [];
  for (const path of installingTemplates(folder, files)) {
    const values = new Values(files);
    const work = async (): Promise<Resource[]> => {
      await installer.gather(values);
      await values.addDefaults(folder);
      const dot = mapping({
        Values: values.merged,
        Release: { Name: installer.releaseName ?? 'release-name', Namespace: installer.namespace ?? 'default' },
        Chart: { Name: at((await files.documents(inFolder(folder, 'Chart.yaml')))?.[0], 'name') },
        Capabilities: unknown('cluster capability'),
        Files: unknown('chart file'),
      });
      return files.reading((read) => resourcesIn(renderFile(path, folder, dot, files, read), path));
    };
    resources.push(await attempt(path, work));
  }
  const via = installer.label === (folder || '.') ? [] : [installer.label];
  return resources.flat().map((resource) => ({ ...resource, via }));
}

function renderFile(path: string, folder: string, dot: Data, files: Files, read: ReadNow): Data[] {
  const parse = (file: string): Template => parseTemplate(read(file) ?? '', fileLocator(file, read(file) ?? ''));
  const helpers = files.under(inFolder(folder, 'templates')).filter(isHelper);
  const defined = new Map(helpers.flatMap((file) => [...parse(file).defined]));
  const template = parse(path);
  const functions = { 'Files.Get': (name: Data) => fileContent(read, folder, printed(name)) };
  const documents = everyBranch((assumptions) =>
    render(template, dot, { assumptions, defined, functions }).documents(),
  ).flatMap(({ result }) => result);
  return uniqueBy(documents, toJson);
}
