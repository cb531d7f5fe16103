import { CannotRun } from '../core/cannot-run.js';
import { unique } from '../core/values.js';
import { wordsOf } from '../core/words.js';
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
  /** Set where the image is not a build of the chart's `appVersion`, whoever chose it. */
  imageTag?: string;
}

/** Builds of the same source. A suffix that is not here, such as -rc.1 or -patched, may well be other source. */
const VARIANTS = [
  /[-_.](distroless|debug|fips|static|slim|nonroot|chroot|linux|amd64|arm64|ubi\d*|alpine[\d.]*)$/,
  /-(eksbuild\.\d+|gke\.\d+|debian-\d+-r\d+)$/,
];
const RELEASE = /^v?\d+\.\d+\.\d+/;

/** The git tags under which to look for the source of what runs. */
export function sourceTags(chart: Release, image: Image | undefined, { values, template }: TagOptions): SourceTags {
  const written = values.flatMap(scalarsIn);
  const tag = image?.tag;
  const isOwn = tag === undefined || formsOf(tag).includes(chart.appVersion ?? '');
  const isChosen = tag !== undefined && written.some((text) => givesTag(text, tag));
  if (image) refuseUnmappable(chart, image, written, { isOwn, isChosen });
  if (isOwn) return { refs: chartRefs(chart, template) };
  return { refs: isChosen ? imageRefs(chart, tag, template) : defaultImageRefs(chart, tag, template), imageTag: tag };
}

/** Whether an image is a build of the chart's `appVersion`, or has a tag that the values chose in its place. */
export function followsChart(chart: Release, { tag }: Image, values: TagOptions['values']): boolean {
  if (tag === undefined) return false;
  return formsOf(tag).includes(chart.appVersion ?? '') || values.flatMap(scalarsIn).some((text) => givesTag(text, tag));
}

/** Whether two image tags are builds of one version. */
export function isSameVersion(a: string | undefined, b: string | undefined): boolean {
  return a === b || formsOf(a ?? '').some((form) => formsOf(b ?? '').includes(form));
}

/**
 * The tag that one of `refs` stands for: itself, or else itself behind a prefix, as in `controller-v1.2.0`. Among
 * several prefixes, only one that is made of the words in `names` will do.
 */
export function matchingTag(tags: readonly string[], refs: readonly string[], names: string): string | undefined {
  const exact = refs.find((ref) => tags.includes(ref));
  if (exact !== undefined) return exact;
  const known = new Set([...wordsOf(names), 'controller', 'operator', 'release', 'version', 'app']);
  const prefixed = tags.flatMap((tag) => {
    const ref = refs.find((each) => tag.endsWith(each) && /[-_/@]$/.test(tag.slice(0, -each.length)));
    return ref === undefined ? [] : [{ tag, words: wordsOf(tag.slice(0, -ref.length)) }];
  });
  const ofCode = prefixed.filter(({ words }) => !words.some((word) => /^(helm|charts?)$/.test(word)));
  const named = ofCode.filter(({ words }) => words.every((word) => known.has(word)));
  return (named.sort((a, b) => b.words.length - a.words.length)[0] ?? (ofCode.length === 1 ? ofCode[0] : undefined))
    ?.tag;
}

function refuseUnmappable(
  chart: Release,
  { image, tag, digest }: Image,
  written: readonly string[],
  { isOwn, isChosen }: { isOwn: boolean; isChosen: boolean },
): void {
  const hex = digest?.replace(/^\w+:/, '');
  const givesDigest = hex !== undefined && written.some((text) => text.endsWith(hex));
  if (isChosen ? !namesVersion(tag) : givesDigest || written.includes(image)) {
    throw cannotMap(chart, image, 'Give the image its release tag in the values, beside any digest.');
  }
  // A digest decides what runs, whatever tag stands in front of it.
  if (isChosen && !isOwn && hex !== undefined && !givesDigest) {
    throw cannotMap(chart, image, "The chart's own digest overrules your tag: set or clear the digest in the values.");
  }
}

function chartRefs(chart: Release, template: string | undefined): string[] {
  if (template !== undefined && !template.includes('{appVersion}')) return fill(chart, '', template);
  if (namesVersion(chart.appVersion)) return versionRefs(chart, chart.appVersion, [template]);
  const message = `${chart.name} ${chart.version} does not say what it runs. Set \`tag\`, as in "v{version}".`;
  throw new CannotRun('ref-not-found', message);
}

/** For an image that no value names. Its tag beats `appVersion` where it is a release, since it is what runs. */
function defaultImageRefs(chart: Release, tag: string, template: string | undefined): string[] {
  const release = RELEASE.exec(tag)?.[0];
  const hasAppVersion = namesVersion(chart.appVersion);
  const isTelling = hasAppVersion ? release !== undefined : namesVersion(tag);
  if (!isTelling || (template !== undefined && !template.includes('{appVersion}'))) return chartRefs(chart, template);
  // A template is how to say that the image is numbered apart from its source.
  const versions = [tag, release, template !== undefined && hasAppVersion ? chart.appVersion : undefined];
  return unique(versions.flatMap((version) => (version ? versionRefs(chart, version, [template]) : [])));
}

function imageRefs(chart: Release, tag: string, template: string | undefined): string[] {
  // The chart's version says nothing of an image that the chart did not choose.
  const templates = template?.includes('{appVersion}') && !template.includes('{version}') ? [template] : [];
  const commit = /^(?:sha|git|commit)-([0-9a-f]{7,40})$/.exec(tag)?.[1];
  return [...versionRefs(chart, tag, [...templates, undefined]), ...(commit ? [commit] : [])];
}

function versionRefs(chart: Release, version: string, templates: readonly (string | undefined)[]): string[] {
  return unique(withoutVariants(version).flatMap((each) => templates.flatMap((form) => fill(chart, each, form))));
}

/** Whether a value is the tag, an image with that tag, or a part that a template makes the tag from. */
function givesTag(text: string, tag: string): boolean {
  const part = text.replace(/@.*/s, '').replace(/^.*:/s, '');
  if (formsOf(tag).includes(part)) return true;
  const suffix = part.replace(/^[-_]/, '');
  // A build of the same source changes nothing, and a short word or number could be anything.
  const isSuffix = /^[a-z].{2}/i.test(suffix) && withoutVariants(tag).at(-1)?.endsWith(`-${suffix}`) === true;
  return isSuffix || (RELEASE.test(part) && tag.includes(part));
}

function scalarsIn(value: unknown): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value)];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(scalarsIn) : [];
}

function cannotMap(chart: Release, image: string, remedy: string): CannotRun {
  const problem = `The values make ${chart.name} run ${image}, which cannot be mapped to a version of its source`;
  return new CannotRun('ref-not-found', `${problem}. ${remedy}`);
}

function namesVersion(tag: string | undefined): tag is string {
  return /\d/.test(withoutVariants(tag ?? '').at(-1) ?? '');
}

/** The versions of which a tag is a build. */
function formsOf(tag: string): string[] {
  return withoutVariants(tag).flatMap(spellings);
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
