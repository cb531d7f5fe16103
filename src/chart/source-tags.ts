import { CannotRun } from '../core/cannot-run.js';
import { unique } from '../core/values.js';
import type { Controller } from './controller.js';
import type { Chart } from './types.js';

type Release = Pick<Chart, 'name' | 'version' | 'appVersion'>;
type Image = Pick<Controller, 'image' | 'tag' | 'digest'>;

export interface TagOptions {
  /** The repository's values, as given to `renderChart`. They tell an override from the chart's own choice of image. */
  values: readonly Record<string, unknown>[];
  /** With `{appVersion}` and `{version}`. */
  template?: string;
}

export interface SourceTags {
  /** Candidates for `resolveRevision`, the likeliest first. */
  refs: string[];
  /** Set where the values choose another image than the chart's, so that `refs` follow it. */
  imageTag?: string;
}

/** Builds of the same source. A suffix that is not here, such as -rc.1 or -patched, may well be other source. */
const VARIANT =
  /[-_.](distroless|debug|fips|static|slim|nonroot|chroot|linux|amd64|arm64|ubi\d*|alpine[\d.]*|eksbuild\.\d+|gke\.\d+|debian-\d+-r\d+)$/;

/** The git tags under which to look for the source of what runs. */
export function sourceTags(
  chart: Release,
  controller: Image | undefined,
  { values, template }: TagOptions,
): SourceTags {
  if (controller && isOverridden(controller, values)) {
    const versions = versionsIn(chart, controller);
    const ownTemplate = template?.includes('{appVersion}') && !template.includes('{version}') ? template : undefined;
    const isChartsOwn = chart.appVersion !== undefined && versions.flatMap(spellings).includes(chart.appVersion);
    if (!isChartsOwn) {
      const refs = versions.flatMap((version) => [...fill(chart, version, ownTemplate), ...fill(chart, version)]);
      return { refs: unique(refs), imageTag: controller.tag };
    }
  }
  if (template !== undefined && !template.includes('{appVersion}')) return { refs: fill(chart, '', template) };
  const stated = chart.appVersion ?? controller?.tag;
  if (stated && /\d/.test(stated)) {
    return { refs: unique(withoutVariants(stated).flatMap((version) => fill(chart, version, template))) };
  }
  const message = `${chart.name} ${chart.version} does not say which version it runs. Set \`tag\`, for example to "v{version}".`;
  throw new CannotRun('ref-not-found', message);
}

/** Whether the image's version is written in the values, whole or as the part that a template adds to. */
function isOverridden({ image, tag, digest }: Image, values: TagOptions['values']): boolean {
  const texts = values.flatMap(scalarsIn);
  if (tag === undefined) {
    const hex = digest?.replace(/^\w+:/, '');
    return texts.some((text) => text === image || (hex !== undefined && text.endsWith(hex)));
  }
  const forms = withoutVariants(tag).flatMap(spellings);
  return texts.some((text) => {
    const written = text.replace(/@.*/, '').replace(/^.*:/, '');
    return forms.includes(written) || (/\d\.\d+\.\d/.test(written) && tag.includes(written));
  });
}

function scalarsIn(value: unknown): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value)];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(scalarsIn) : [];
}

function versionsIn(chart: Release, { image, tag }: Image): string[] {
  const versions = tag === undefined ? [] : withoutVariants(tag);
  if (!/\d/.test(versions.at(-1) ?? '')) {
    const problem = `The values make ${chart.name} run ${image}, which cannot be mapped to a version of its source`;
    throw new CannotRun(
      'ref-not-found',
      `${problem}. Give the image its release tag, as in v1.2.3 or v1.2.3@sha256:….`,
    );
  }
  return [...versions, ...(/^(?:sha|git|commit)-([0-9a-f]{7,40})$/.exec(tag ?? '')?.slice(1) ?? [])];
}

function withoutVariants(tag: string): string[] {
  return VARIANT.test(tag) ? [tag, ...withoutVariants(tag.replace(VARIANT, ''))] : [tag];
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
