import { CannotRun } from '../core/cannot-run.js';
import { unique } from '../core/values.js';
import type { Controller } from './controller.js';
import type { Chart } from './types.js';

type Release = Pick<Chart, 'name' | 'version' | 'appVersion'>;
type Image = Pick<Controller, 'image' | 'tag' | 'digest'>;

interface TagOptions {
  /** The repository's values, as given to `renderChart`. They tell an override from the chart's own choice of image. */
  values: readonly Record<string, unknown>[];
  /** With `{appVersion}` and `{version}`. */
  template?: string;
}

interface SourceTags {
  /** Candidates for `resolveRevision`, the likeliest first. */
  refs: string[];
  /** Set where the values choose another image than the chart's, so that `refs` follow it. */
  imageTag?: string;
}

/** Builds of the same source. A suffix that is not here, such as -rc.1 or -patched, may well be other source. */
const VARIANTS = [
  /[-_.](distroless|debug|fips|static|slim|nonroot|chroot|linux|amd64|arm64|ubi\d*|alpine[\d.]*)$/,
  /-(eksbuild\.\d+|gke\.\d+|debian-\d+-r\d+)$/,
];

/** The git tags under which to look for the source of what runs. */
export function sourceTags(chart: Release, controller: Image | undefined, options: TagOptions): SourceTags {
  const imageTag = controller && overridingTag(chart, controller, options.values.flatMap(scalarsIn));
  return imageTag === undefined
    ? { refs: chartRefs(chart, controller, options.template) }
    : { refs: imageRefs(chart, imageTag, options.template), imageTag };
}

function chartRefs(chart: Release, controller: Image | undefined, template: string | undefined): string[] {
  if (template !== undefined && !template.includes('{appVersion}')) return fill(chart, '', template);
  const stated = [chart.appVersion, controller?.tag].find(namesVersion);
  if (stated) return unique(withoutVariants(stated).flatMap((version) => fill(chart, version, template)));
  const message = `${chart.name} ${chart.version} does not say what it runs. Set \`tag\`, as in "v{version}".`;
  throw new CannotRun('ref-not-found', message);
}

function imageRefs(chart: Release, tag: string, template: string | undefined): string[] {
  // The chart's version says nothing of an image that the chart did not choose.
  const templates = template?.includes('{appVersion}') && !template.includes('{version}') ? [template] : [];
  const refs = withoutVariants(tag).flatMap((version) =>
    [...templates, undefined].flatMap((each) => fill(chart, version, each)),
  );
  const commit = /^(?:sha|git|commit)-([0-9a-f]{7,40})$/.exec(tag)?.[1];
  return unique(commit ? [...refs, commit] : refs);
}

/** The image's tag, if the values chose it and it is not the chart's own release. */
function overridingTag(chart: Release, { image, tag, digest }: Image, written: readonly string[]): string | undefined {
  if (tag !== undefined && written.some((text) => givesTag(text, tag))) {
    if (!namesVersion(tag)) throw cannotMap(chart, image);
    return withoutVariants(tag)
      .flatMap(spellings)
      .includes(chart.appVersion ?? '')
      ? undefined
      : tag;
  }
  // A digest decides what runs, whatever tag the chart puts in front of it.
  const hex = digest?.replace(/^\w+:/, '');
  if (written.some((text) => text === image || (hex && text.endsWith(hex)))) throw cannotMap(chart, image);
  return undefined;
}

/** Whether a value is the tag, an image with that tag, or the version that a template makes the tag from. */
function givesTag(text: string, tag: string): boolean {
  const version = text.replace(/@.*/s, '').replace(/^.*:/s, '');
  const forms = withoutVariants(tag).flatMap(spellings);
  return forms.includes(version) || (/\d\.\d+\.\d/.test(version) && tag.includes(version));
}

function scalarsIn(value: unknown): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value)];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(scalarsIn) : [];
}

function cannotMap(chart: Release, image: string): CannotRun {
  const problem = `The values make ${chart.name} run ${image}, which cannot be mapped to a version of its source`;
  return new CannotRun('ref-not-found', `${problem}. Give the image its release tag in the values, beside any digest.`);
}

function namesVersion(tag: string | undefined): boolean {
  return /\d/.test(withoutVariants(tag ?? '').at(-1) ?? '');
}

function withoutVariants(tag: string): string[] {
  const variant = VARIANTS.find((each) => each.test(tag));
  return variant ? [tag, ...withoutVariants(tag.replace(variant, ''))] : [tag];
}

function spellings(version: string): string[] {
  if (/^v\d/.test(version)) return [version, version.slice(1)];
  return /^\d/.test(version) ? [version, `v${version}`] : [version];
}

function fill(chart: Release, appVersion: string, template = '{appVersion}'): string[] {
  const refs = spellings(appVersion).map((spelling) =>
    template.replace(/(v?)\{(appVersion|version)\}/g, (_, prefix: string, key: string) => {
      const text = key === 'version' ? chart.version : spelling;
      return prefix ? prefix + text.replace(/^v/, '') : text;
    }),
  );
  return unique(refs);
}
