import { CannotRun } from '../core/cannot-run.js';
import { renewedJson } from '../host/cache.js';
import type { Host, HttpResponse } from '../host/host.js';
import { basicAuthorization, shownUrl, webUrl } from '../host/urls.js';
import { digestOf, MAX_ARCHIVE_BYTES } from './archive.js';
import { bodyOf, notPublished } from './failures.js';
import { indexEntries, type IndexEntry } from './index-entries.js';
import { repositoryLogin } from './logins.js';
import { ociRepository } from './oci-repository.js';
import type { ChartName, Published, Repository } from './types.js';
import { bestVersion } from './versions.js';

type Headers = Record<string, string>;

interface CachedIndex {
  /** Request headers that ask whether it has changed. */
  validators: Headers;
  entries: IndexEntry[];
}

interface CachedArchive {
  validators: Headers;
  digest: string;
}

const MAX_INDEX_BYTES = 256 * 2 ** 20;

/** A chart in a repository that has an index.yaml. */
export async function indexRepository(host: Host, name: ChartName, base: URL): Promise<Repository> {
  const login = await repositoryLogin(host, base);

  /** A path is taken from the repository's folder, and keeps its query, which may be a signed grant. */
  function locate(reference: string): URL {
    const url = webUrl(reference, `${shownUrl(base).replace(/\/+$/, '')}/`);
    if (!url) throw new CannotRun('fetch-failed', `The index gives ${reference} for ${name.chart}. Pin an http URL.`);
    if (!URL.canParse(reference)) url.search ||= base.search;
    return url;
  }

  async function get(url: URL, headers: Headers, maxBytes: number): Promise<HttpResponse> {
    const own = url.origin === base.origin ? login : await host.credentialFor(url.href);
    const authorization = own && { authorization: basicAuthorization(own) };
    const response = await host.http(url.href, { headers: { ...headers, ...authorization }, maxBytes });
    if (response.status !== 403 || !own?.isOptional) return response;
    const anonymous = await host.http(url.href, { headers, maxBytes });
    return anonymous.status < 400 ? anonymous : response;
  }

  const url = locate('index.yaml');
  const entries = await currentEntries(host, url, name.chart, (headers) => get(url, headers, MAX_INDEX_BYTES));

  function best(constraint: string): IndexEntry {
    const versions = entries.map(({ version }) => version);
    const chosen = bestVersion(versions, constraint);
    const entry = entries.find(({ version }) => version === chosen);
    if (!entry) throw notPublished(name, constraint, versions);
    return entry;
  }

  return {
    resolve: (constraint) => Promise.resolve(best(constraint).version),
    async find({ version: constraint }) {
      const { version, digest, url: reference } = best(constraint);
      // Bitnami's index, for one, only points into a registry.
      const [, repository, chart, tag] = /^(oci:\/\/.+)\/([^/:]+)(?::([^/]+))?$/.exec(reference) ?? [];
      if (repository && chart) {
        return ociRepository(host, { repository, chart }).find({ repository, chart, version: tag ?? version });
      }
      const archive = locate(reference);
      const served = await currentArchive(host, archive, digest, (headers) => get(archive, headers, MAX_ARCHIVE_BYTES));
      return { version, ...served };
    },
  };
}

/** Asks every time, so that a republished chart is seen, but downloads only an index that has changed. */
async function currentEntries(
  host: Host,
  url: URL,
  chart: string,
  get: (headers: Headers) => Promise<HttpResponse>,
): Promise<IndexEntry[]> {
  const { entries } = await renewedJson<CachedIndex>(host, ['index', url.href, chart], async (cached) => {
    const response = await get({ 'accept-encoding': 'gzip', ...cached?.validators });
    const unchanged = cached !== undefined && response.status === 304;
    host.onCacheLookup?.('index', unchanged);
    if (unchanged) return cached;
    const index = bodyOf(response, host.confined);
    return { validators: validatorsOf(response), entries: indexEntries(index, chart, shownUrl(url)) };
  });
  return entries;
}

/** Helm does not hold an archive to the digest that is `listed`, so publishers let that go stale. Only the server knows. */
async function currentArchive(
  host: Host,
  url: URL,
  listed: string | undefined,
  get: (headers: Headers) => Promise<HttpResponse>,
): Promise<Omit<Published, 'version'>> {
  let content: Buffer | undefined;
  const { digest } = await renewedJson<CachedArchive>(host, ['archive', url.href, listed], async (cached) => {
    const response = await get(cached?.validators ?? {});
    if (cached && response.status === 304) return cached;
    content = bodyOf(response, host.confined);
    return { validators: validatorsOf(response), digest: digestOf(content) };
  });
  return { digest, download: async () => content ?? bodyOf(await get({}), host.confined) };
}

function validatorsOf({ headers: { etag, date, 'last-modified': modified } }: HttpResponse): Headers {
  if (etag) return { 'if-none-match': etag };
  // A file written in the very second of the answer could change again under the same date.
  return modified && modified !== date ? { 'if-modified-since': modified } : {};
}
