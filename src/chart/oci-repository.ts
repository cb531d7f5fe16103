import { CannotRun } from '../core/cannot-run.js';
import { listAt, stringAt, unique } from '../core/values.js';
import type { Host } from '../host/host.js';
import { isLoopback, webUrl, withoutLogins } from '../host/urls.js';
import { digestOf, MAX_ARCHIVE_BYTES } from './archive.js';
import { bodyOf, checkDigest, notPublished } from './failures.js';
import { parseJson } from './json.js';
import { registryClient, type RegistryGet } from './registry.js';
import type { ChartName, ChartRequest, Published, Repository } from './types.js';
import { bestVersion, isExactVersion } from './versions.js';

interface Session {
  name: ChartName;
  /** `…/v2/<path>/` */
  base: URL;
  get: RegistryGet;
  confined: boolean;
}

const REFERENCE = /^oci:\/\/([^/@?#\\]+)\/((?:[a-z0-9][\w.-]*\/)*[a-z0-9][\w.-]*)$/i;
const TAG = /^\w[\w.+-]{0,127}$/;
const DIGEST = /^sha256:[0-9a-f]{64}$/;
const MANIFEST_TYPES = 'application/vnd.oci.image.manifest.v1+json, application/vnd.oci.image.index.v1+json';
const OCI_MANIFEST = /^application\/vnd\.oci\.image\.(manifest|index)\.v1\+json$/;
const CHART_LAYER = /^application\/(vnd\.cncf\.helm\.chart\.content\.v1\.)?tar\+gzip$/;
const MAX_DOCUMENT_BYTES = 16 * 2 ** 20;
const MAX_TAG_PAGES = 500;
const MAX_INDEXED_MANIFESTS = 64;

/** A chart in an OCI registry. */
export function ociRepository(host: Host, name: ChartName): Repository {
  const reference = `${name.repository.replace(/\/+$/, '')}/${name.chart}`;
  const [, site = '', path] = REFERENCE.exec(reference) ?? [];
  const registry = webUrl(`https://${site === 'docker.io' ? 'registry-1.docker.io' : site}`);
  if (!registry || !path) {
    throw new CannotRun('fetch-failed', `${withoutLogins(reference)} is not an OCI reference. Correct the pin.`);
  }
  // As in Docker, a registry on this machine is spoken to in plain http.
  if (isLoopback(registry)) registry.protocol = 'http:';
  const base = new URL(`/v2/${path}/`, registry);
  const session = { name, base, get: registryClient(host, registry, path), confined: host.confined };
  return { resolve: (constraint) => resolve(session, constraint), find: (request) => find(session, request) };
}

async function find(session: Session, { version, digest, tagFilter }: ChartRequest): Promise<Published> {
  if (digest !== undefined && !DIGEST.test(digest)) {
    throw new CannotRun('chart-not-found', `${digest} is not a SHA-256 digest. Write it as sha256: and 64 hex digits.`);
  }
  const literal = digest ?? (TAG.test(version) ? version : undefined);
  let manifest = literal === undefined ? undefined : await manifestOf(session, literal);
  if (!manifest && digest === undefined && !isExactVersion(version)) {
    manifest = await manifestOf(session, await resolve(session, version, tagFilter));
  }
  if (!manifest) throw notPublished(session.name, digest ?? version, await listVersions(session));
  checkDigest(`The manifest of ${session.name.chart}`, digestOf(manifest), digest);

  const [layer, ...others] = await chartLayersOf(session, manifest);
  if (layer === undefined || others.length > 0) {
    const problem = layer
      ? "is an index of several charts. Pin the digest of one chart's manifest."
      : 'is not a Helm chart. Check the pin.';
    throw new CannotRun('chart-not-found', `${session.name.chart} at ${digest ?? version} ${problem}`);
  }
  const blob = new URL(`blobs/${layer}`, session.base);
  const download = async (): Promise<Buffer> =>
    bodyOf(await session.get(blob, { maxBytes: MAX_ARCHIVE_BYTES }), session.confined);
  return { version: undefined, digest: layer, download };
}

/** The digests of the charts under a manifest. A tag may name an index that holds the chart beside its images. */
async function chartLayersOf(session: Session, top: Buffer): Promise<string[]> {
  const documents = [parseJson(top.toString())];
  for (const document of documents) {
    for (const digest of digestsIn(document, 'manifests', OCI_MANIFEST)) {
      if (documents.length > MAX_INDEXED_MANIFESTS) {
        const message = `The index of ${session.name.chart} has over ${MAX_INDEXED_MANIFESTS} manifests. Pin the digest of the chart's own.`;
        throw new CannotRun('limit-exceeded', message);
      }
      const manifest = await manifestOf(session, digest);
      if (manifest) checkDigest(`A manifest of ${session.name.chart}`, digestOf(manifest), digest);
      // A mirror may hold only some of the platforms that an index lists.
      documents.push(manifest && parseJson(manifest.toString()));
    }
  }
  return unique(documents.flatMap((document) => digestsIn(document, 'layers', CHART_LAYER).slice(0, 1)));
}

function digestsIn(document: unknown, list: string, mediaType: RegExp): string[] {
  return listAt(document, list)
    .filter((each) => mediaType.test(stringAt(each, 'mediaType') ?? ''))
    .map((each) => stringAt(each, 'digest') ?? '')
    .filter((digest) => DIGEST.test(digest));
}

async function resolve(session: Session, constraint: string, tagFilter = ''): Promise<string> {
  const filter = new RegExp(tagFilter);
  const versions = (await listVersions(session)).filter(
    (version) => TAG.test(version) && filter.test(version.replaceAll('+', '_')),
  );
  const full = versions.filter(isExactVersion);
  // Helm passes over tags that begin with `v`. Flux takes them, and some registries have no others.
  const plain = full.filter((version) => !version.startsWith('v'));
  const chosen = bestVersion(plain, constraint) ?? bestVersion(full, constraint);
  if (chosen === undefined) throw notPublished(session.name, constraint, versions);
  return chosen;
}

/** A tag cannot hold `+`, so Helm writes `_`. */
async function manifestOf({ base, get, confined }: Session, reference: string): Promise<Buffer | undefined> {
  const url = new URL(`manifests/${reference.replaceAll('+', '_')}`, base);
  const response = await get(url, { headers: { accept: MANIFEST_TYPES }, maxBytes: MAX_DOCUMENT_BYTES });
  return response.status === 404 ? undefined : bodyOf(response, confined);
}

async function listVersions({ name, base, get, confined }: Session): Promise<string[]> {
  const pages: unknown[][] = [];
  let url: URL | undefined = new URL('tags/list?n=1000', base);
  while (url) {
    if (pages.length === MAX_TAG_PAGES) {
      throw new CannotRun(
        'limit-exceeded',
        `${name.chart} has over ${MAX_TAG_PAGES} pages of tags. Pin an exact version.`,
      );
    }
    const response = await get(url, { maxBytes: MAX_DOCUMENT_BYTES });
    if (response.status === 404) break;
    pages.push(listAt(parseJson(bodyOf(response, confined).toString()), 'tags'));
    const next = /<([^>]+)>;\s*rel="?next/.exec(response.headers.link ?? '')?.[1];
    url = next === undefined ? undefined : webUrl(next, url);
  }
  // Signatures and attestations are kept as tags too.
  const tags = pages.flat().filter((tag): tag is string => typeof tag === 'string' && !tag.startsWith('sha256-'));
  return tags.map((tag) => tag.replaceAll('_', '+'));
}
