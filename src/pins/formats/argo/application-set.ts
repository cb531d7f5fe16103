import { groupBy, unique } from '../../../core/values.js';
import { at, isTrueAt, itemsAt, mappingAt, mapScalars, scalarAt, textAt, textsAt, toJson } from '../../data/data.js';
import type { Data, Scalar } from '../../data/data.js';
import { merge, mergePatch } from '../../data/merge.js';
import { hasUnknown, replaceUnknowns, unknownsIn, unknownText } from '../../data/unknown.js';
import { parseEmbedded } from '../../data/yaml.js';
import { folderOf, type Files } from '../../files.js';
import type { Scan } from '../../format.js';
import type { Resource } from '../../manifests/resource.js';
import type { Release } from '../../release.js';
import { everyBranch, labelUnder, type Assumptions } from '../../template/assumptions.js';
import { render, templateIn } from '../../template/render.js';
import { applicationReleases, sourcesOf, valueFilePath } from './application.js';
import { fill, type Filling } from './fill.js';
import { generate, settingsOf } from './generators.js';

export async function applicationSetReleases(set: Resource, scan: Scan): Promise<Release[]> {
  const spec = at(set.data, 'spec');
  const goTemplate = isTrueAt(spec, 'goTemplate');
  const releases: Release[] = [];
  for (const generator of itemsAt(spec, 'generators')) {
    const template = merge(mappingAt(spec, 'template'), mappingAt(settingsOf(generator)[1], 'template'));
    for (const parameters of await generate(generator, { scan, goTemplate, outer: new Map() })) {
      const variants = everyBranch((assumptions) =>
        application(template, scalarAt(spec, 'templatePatch'), { goTemplate, parameters, assumptions }),
      );
      // A condition that changes only the sync policy, say, makes no other installation.
      const distinct = groupBy(variants, ({ result }) => (variants.length > 1 ? toJson(sourcesOf(result)) : ''));
      for (const [{ result, assumptions }] of distinct.values()) {
        for (const { data, guess } of withGuessedPaths(result, scan.files)) {
          releases.push(
            ...applicationReleases({ ...set, data }).map((release) => assuming(release, assumptions, guess)),
          );
        }
      }
    }
  }
  return releases;
}

function application(template: Data, patch: Scalar | undefined, filling: Filling): Data {
  const filled = fill(template, filling);
  if (!patch) return filled;
  const changes = filling.goTemplate
    ? render(templateIn(patch), filling.parameters, filling).documents()[0]
    : fill(parseEmbedded(patch), filling);
  return changes instanceof Map ? mergePatch(filled, changes) : filled;
}

function assuming(release: Release, assumptions: Assumptions, guess: string | undefined): Release {
  const label = labelUnder(assumptions, release.label);
  return {
    ...release,
    label: guess === undefined || label.includes(guess) ? label : `${label} for ${guess}`,
    gather(values) {
      for (const what of assumptions.defaulted) values.note(what);
      return release.gather(values);
    },
  };
}

/** `clusters/{{name}}/values.yaml` names no file, but the files that it fits tell which clusters there are. */
function withGuessedPaths(data: Data, files: Files): { data: Data; guess?: string }[] {
  const sources = sourcesOf(data);
  const patterns = sources.flatMap((source) => {
    const folder = textAt(source, 'chart') === undefined ? textAt(source, 'path') : undefined;
    const valueFiles = textsAt(source, 'helm', 'valueFiles').flatMap((name) => valueFilePath(name, folder) ?? []);
    return folder === undefined ? valueFiles : [`${folder}/Chart.yaml`, ...valueFiles];
  });
  const guesses = unique(patterns.filter(hasUnknown).flatMap((pattern) => fits(pattern, files))).map((fit) => {
    const known = new Map(JSON.parse(fit) as [string, string][]);
    const fillIn = (text: string): string => replaceUnknowns(text, (what) => known.get(what) ?? unknownText(what));
    return {
      data: mapScalars(data, (scalar) => (hasUnknown(scalar.text) ? scalar.with(fillIn(scalar.text)) : scalar)),
      guess: [...known.values()].join('/'),
    };
  });
  const mayHaveNoFile = sources.some((source) => isTrueAt(source, 'helm', 'ignoreMissingValueFiles'));
  return guesses.length === 0 || mayHaveNoFile ? [{ data }, ...guesses] : guesses;
}

/** For each file that fits, the unknowns with their values, as JSON. */
function fits(pattern: string, files: Files): string[] {
  const base = folderOf(pattern.slice(0, pattern.indexOf('⟦')));
  // Every file would fit a path of which nothing is known.
  if (base === '') return [];
  const names = unknownsIn(pattern);
  const parts = pattern.split(/⟦[^⟦⟧]*⟧/).map((part) => part.replace(/[^\w/]/g, '\\$&'));
  if (parts.length > 5) return [];
  const expression = new RegExp(`^${parts.join('([^/]+)')}$`);
  return files.under(base).flatMap((path) => {
    const match = expression.exec(path);
    return match ? [JSON.stringify(names.map((name, index) => [name, match[index + 1]]))] : [];
  });
}
