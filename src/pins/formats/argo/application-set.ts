import { groupBy, uniqueBy } from '../../../core/values.js';
import { at, isTrueAt, itemsAt, mappingAt, Scalar, scalarAt, toJson, type Data } from '../../data/data.js';
import { merge, mergePatch } from '../../data/merge.js';
import { hasUnknown } from '../../data/unknown.js';
import { parseEmbedded } from '../../data/yaml.js';
import type { Scan } from '../../format.js';
import { nameOf, sourcesOf, type Resource } from '../../manifests/resource.js';
import type { Release } from '../../release.js';
import { everyBranch, labelUnder, type Assumptions } from '../../languages/template/assumptions.js';
import { render, templateIn } from '../../languages/template/render.js';
import { applicationReleases } from './application.js';
import { fill, type Filling } from './fill.js';
import { generate, settingsOf } from './generators.js';
import { withGuessedPaths } from './guess-paths.js';
import { refusePatches } from './template-patches.js';

interface Generated {
  release: Release;
  parameters: Data;
}

export async function applicationSetReleases(set: Resource, scan: Scan): Promise<Release[]> {
  const spec = at(set.data, 'spec');
  const goTemplate = isTrueAt(spec, 'goTemplate');
  const generated: Generated[] = [];
  for (const generator of itemsAt(spec, 'generators')) {
    const template = merge(mappingAt(spec, 'template'), mappingAt(settingsOf(generator)[1], 'template'));
    for (const parameters of await generate(generator, { scan, file: set.origin.file, goTemplate, outer: new Map() })) {
      const releases = await releasesFor(set, template, { goTemplate, parameters }, scan);
      generated.push(
        ...releases.map((release) => ({ release: { ...release, hints: [labelsOf(parameters)] }, parameters })),
      );
    }
  }
  return [...groupBy(generated, ({ release }) => release.label).values()].flatMap(toldApart);
}

async function releasesFor(set: Resource, template: Data, filling: Filling, scan: Scan): Promise<Release[]> {
  const { files } = scan;
  const patch = scalarAt(set.data, 'spec', 'templatePatch');
  const variants = everyBranch((assumptions) => application(template, patch, { ...filling, assumptions }));
  for (const { result } of variants) await refusePatches({ ...set, data: result }, scan);
  // A condition that changes only the sync policy, say, makes no other installation.
  const distinct = uniqueBy(variants, ({ result }) => (variants.length > 1 ? toJson(sourcesOf(result)) : ''));
  return distinct.flatMap(({ result, assumptions }) =>
    withGuessedPaths(result, files).flatMap(({ data, guess }) =>
      applicationReleases({ ...set, data }, files, nameOf({ data }) || nameOf(set)).map((release) =>
        assuming(release, assumptions, guess),
      ),
    ),
  );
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

/** Applications whose names differ only in what a cluster knows are named after the parameters that differ. */
function toldApart(group: readonly Generated[]): Release[] {
  if (group.length === 1) return group.map(({ release }) => release);
  const traits = group.map(({ parameters }) => traitsOf(parameters, ''));
  const shared = new Set(traits.reduce((common, own) => common.filter((trait) => own.includes(trait))));
  return group.map(({ release }, index) => {
    const own = traits[index]?.filter((trait) => !shared.has(trait)).slice(0, 2) ?? [];
    return own.length === 0 ? release : { ...release, label: `${release.label} with ${own.join(', ')}` };
  });
}

/** A cluster's labels may hold a version, such as that of Kubernetes, which no bump of a chart changes. */
function labelsOf(parameters: Data): string {
  return [...mappingAt(parameters, 'metadata', 'labels')]
    .flatMap(([key, value]) => (value instanceof Scalar && !hasUnknown(value.text) ? [`${key}=${value.text}`] : []))
    .join(', ');
}

/** Leaves out versions, so that a bump renames nothing. */
function traitsOf(data: Data, key: string): string[] {
  if (data instanceof Map) return [...data].flatMap(([name, value]) => traitsOf(value, name));
  if (!(data instanceof Scalar) || hasUnknown(data.text) || /\d\.\d|\n/.test(data.text)) return [];
  return /version|revision/i.test(key) ? [] : [`${key}=${data.text}`];
}
