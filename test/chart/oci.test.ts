import { fetchChart, latestVersion } from '../../src/chart/fetch.js';
import { chartRepository, packChart, sha256 } from '../support/chart-repository.js';
import { serve } from '../support/loopback.js';
import { programs } from '../support/programs.js';
import { scratch, testHost } from '../support/scratch.js';

const LAYER = 'application/vnd.cncf.helm.chart.content.v1.tar+gzip';

/** A registry as the hosted ones are: tokens from a second host, blobs from a third, and tags in pages. */
async function hostedRegistry(tags, { login = undefined, field = 'token', mediaType = LAYER } = {}) {
  const blobs = new Map();
  const manifests = new Map();
  for (const tag of tags) {
    const archive = packChart({ name: 'app', version: tag.replace('_', '+'), appVersion: `app-${tag}` });
    const digest = `sha256:${sha256(archive)}`;
    const manifest = JSON.stringify({
      layers: [
        { mediaType: 'provenance', digest: 'x' },
        { mediaType, digest },
      ],
    });
    blobs.set(`/${digest}`, archive);
    manifests.set(tag, manifest).set(`sha256:${sha256(manifest)}`, manifest);
  }
  const storage = await serve(({ url }, response) => response.end(blobs.get(url)));
  const tokens = await serve(async (request, response) => {
    const form = new URLSearchParams(Buffer.concat(await request.toArray()).toString());
    const known =
      !login || request.headers.authorization === `Basic ${btoa(login)}` || form.get('refresh_token') === login;
    response.writeHead(known ? 200 : 401).end(JSON.stringify({ [field]: known ? 'pass' : undefined }));
  });
  const { port } = await serve(({ url, headers }, response) => {
    const [, kind, reference] = /^\/v2\/team\/app\/(\w+)\/(.*)$/.exec(url) ?? [];
    if (headers.authorization !== 'Bearer pass') {
      return response.writeHead(401, { 'www-authenticate': `Bearer realm="${tokens.url}/token",service="hub"` }).end();
    }
    if (kind === 'blobs') return response.writeHead(307, { location: `${storage.url}/${reference}` }).end();
    if (kind !== 'tags') return response.writeHead(manifests.has(reference) ? 200 : 404).end(manifests.get(reference));
    const page = Number(/page=(\d+)/.exec(reference)?.[1] ?? 0);
    if (page + 1 < tags.length) response.setHeader('link', `</v2/team/app/tags/list?page=${page + 1}>; rel="next"`);
    return response.end(JSON.stringify({ tags: [tags[page]] }));
  });
  return { site: `127.0.0.1:${port}`, repository: `oci://127.0.0.1:${port}/team`, storage, tokens, manifests, blobs };
}

const homeless = (env = {}, options = {}) =>
  testHost({
    env: { HELM_REGISTRY_CONFIG: '', HELM_CONFIG_HOME: scratch(), DOCKER_CONFIG: scratch(), ...env },
    ...options,
  });
const pull = ({ repository }, request, host = homeless()) => fetchChart(host, { repository, chart: 'app', ...request });

test.each(['token', 'access_token'])(
  'an anonymous pull gets one %s, and keeps it from the blob store',
  async (field) => {
    const registry = await hostedRegistry(['1.0.0'], { field });
    expect(await pull(registry, { version: '1.0.0' })).toMatchObject({ version: '1.0.0', appVersion: 'app-1.0.0' });
    expect(registry.tokens.requests.map(({ url }) => decodeURIComponent(url))).toEqual([
      '/token?service=hub&scope=repository:team/app:pull',
    ]);
    expect(registry.storage.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  },
);

test("versions are matched by Helm's rules, over every page of tags", async () => {
  const registry = await hostedRegistry(['1.0.0', '1.2.0_b1', '2.0.0-rc.1', 'v9.0.0']);
  const host = homeless();
  for (const version of ['1.2.0+b1', '>=1.0.0', '1.2'])
    expect((await pull(registry, { version }, host)).version).toBe('1.2.0+b1');
  expect(await latestVersion(host, { repository: registry.repository, chart: 'app' })).toBe('1.2.0+b1');
  expect((await pull(registry, { version: '9.x' }, host)).version).toBe('v9.0.0');
  await expect(pull(registry, { version: '9.0.0' })).rejects.toMatchObject({
    code: 'chart-not-found',
    message: expect.stringContaining('v9.0.0'),
  });
});

test('a digest beats the version, and is verified', async () => {
  const registry = await hostedRegistry(['1.0.0', '2.0.0']);
  const digest = `sha256:${sha256(registry.manifests.get('1.0.0'))}`;
  expect((await pull(registry, { version: '2.0.0', digest })).version).toBe('1.0.0');
  registry.manifests.set(digest, registry.manifests.get('2.0.0'));
  await expect(pull(registry, { version: '', digest })).rejects.toMatchObject({ code: 'checksum-mismatch' });
});

test('a blob that differs from its digest is refused', async () => {
  const registry = await hostedRegistry(['1.0.0']);
  for (const path of registry.blobs.keys()) registry.blobs.set(path, 'other');
  await expect(pull(registry, { version: '1.0.0' })).rejects.toMatchObject({ code: 'checksum-mismatch' });
});

test('an image is not taken for a chart', async () => {
  const registry = await hostedRegistry(['1.0.0'], { mediaType: 'application/vnd.oci.image.layer.v1.tar+gzip' });
  await expect(pull(registry, { version: '1.0.0' })).rejects.toThrow('is not a Helm chart');
});

describe('a tag that names an image index', () => {
  const [MANIFEST, INDEX] = ['manifest', 'index'].map((kind) => `application/vnd.oci.image.${kind}.v1+json`);
  const image = JSON.stringify({
    layers: [{ mediaType: 'application/vnd.oci.image.layer.v1.tar+gzip', digest: `sha256:${sha256('image')}` }],
  });
  const digestOf = (manifest) => `sha256:${sha256(manifest)}`;
  const indexOf = (members, mediaType = MANIFEST) =>
    JSON.stringify({ mediaType: INDEX, manifests: members.map((each) => ({ mediaType, digest: digestOf(each) })) });

  /** `compose` makes the index for the tag 3.0.0 from the manifests of two charts. */
  async function indexed(compose) {
    const registry = await hostedRegistry(['1.0.0', '2.0.0']);
    const { manifests } = registry;
    const [one, two] = [manifests.get('1.0.0'), manifests.get('2.0.0')];
    for (const each of [image, indexOf([one])]) manifests.set(digestOf(each), each);
    manifests.set('3.0.0', compose(one, two));
    return registry;
  }

  test.each([
    ['beside an image', (chart) => indexOf([image, chart])],
    ['beside an image that a mirror left out', (chart) => indexOf(['absent', chart])],
    ['in an index of its own', (chart) => indexOf([indexOf([chart])], INDEX)],
  ])('gives the chart %s', async (_, compose) => {
    expect((await pull(await indexed(compose), { version: '3.0.0' })).appVersion).toBe('app-1.0.0');
  });

  test.each([
    ['is not a Helm chart', () => indexOf([image])],
    ['several charts', (one, two) => indexOf([one, two])],
    ['over 64 manifests', () => indexOf(Array(65).fill(image))],
  ])('may be refused: %s', async (message, compose) => {
    await expect(pull(await indexed(compose), { version: '3.0.0' })).rejects.toThrow(message);
  });

  test('holds each manifest to its digest', async () => {
    const registry = await indexed(() => indexOf([image]));
    registry.manifests.set(digestOf(image), registry.manifests.get('2.0.0'));
    await expect(pull(registry, { version: '3.0.0' })).rejects.toMatchObject({ code: 'checksum-mismatch' });
  });
});

test('an index may point into a registry', async () => {
  const registry = await hostedRegistry(['1.0.0']);
  const index = await chartRepository();
  index.publish({ name: 'app', version: '1.0.0' }, { urls: [`${registry.repository}/app:1.0.0`] });
  expect((await pull({ repository: index.url }, { version: '1.0.0' })).appVersion).toBe('app-1.0.0');
});

describe('a private registry', () => {
  const docker = (config) => ({ DOCKER_CONFIG: scratch({ 'config.json': JSON.stringify(config) }) });
  const auth = btoa('me:a:b');
  const PATH = `${programs({ 'docker-credential-vault': `echo '{"Username":"me","Secret":"a:b"}'` })}:${process.env.PATH}`;

  test.each([
    ['docker login', (site) => docker({ auths: { [`https://${site}/v1/`]: { auth } } })],
    ['an identity token', (site) => docker({ auths: { [site]: { identitytoken: 'me:a:b' } } })],
    ['a credential helper', (site) => ({ PATH, ...docker({ credHelpers: { [site]: 'vault' } }) })],
    ['a credential store', (site) => ({ PATH, ...docker({ credsStore: 'vault', auths: { [site]: {} } }) })],
    [
      'helm registry login',
      (site) => ({
        HELM_CONFIG_HOME: scratch({ 'registry/config.json': JSON.stringify({ auths: { [site]: { auth } } }) }),
      }),
    ],
    ['PINLEDGER_CREDENTIALS', (site) => ({ PINLEDGER_CREDENTIALS: `${site}=me:a:b` })],
  ])('opens with %s, but not in the App', async (_, settings) => {
    const registry = await hostedRegistry(['1.0.0'], { login: 'me:a:b' });
    const env = { ...settings(registry.site), PINLEDGER_ALLOW_HOSTS: '127.0.0.1' };
    const name = { repository: registry.repository, chart: 'app' };
    expect(await latestVersion(homeless(env), name)).toBe('1.0.0');
    await expect(latestVersion(homeless(env, { confined: true }), name)).rejects.toThrow('401');
  });

  test("is not given another registry's login", async () => {
    const registry = await hostedRegistry(['1.0.0'], { login: 'me:a:b' });
    const host = homeless(docker({ auths: { '127.0.0.1': { auth } } }));
    await expect(pull(registry, { version: '1.0.0' }, host)).rejects.toThrow('log in with helm');
  });

  test('does not answer the challenge of a host that it redirected to', async () => {
    const stranger = await hostedRegistry(['1.0.0']);
    const { port } = await serve(({ url }, response) =>
      response.writeHead(307, { location: `http://${stranger.site}${url}` }).end(),
    );
    const host = homeless({ PINLEDGER_CREDENTIALS: `127.0.0.1:${port}=me:a:b` });
    await expect(pull({ repository: `oci://127.0.0.1:${port}/team` }, { version: '1.0.0' }, host)).rejects.toThrow(
      '401',
    );
    expect(stranger.tokens.requests).toEqual([]);
  });
});

test('in the App, a token service on a private address is out of reach', async () => {
  const registry = await hostedRegistry(['1.0.0']);
  const host = homeless({ PINLEDGER_ALLOW_HOSTS: registry.site }, { confined: true });
  await expect(pull(registry, { version: '1.0.0' }, host)).rejects.toMatchObject({ code: 'not-allowed' });
  expect(registry.tokens.requests).toEqual([]);
});

test('a range chooses only among the tags that a filter lets through', async () => {
  const { repository } = await hostedRegistry(['1.0.0-rc.1', '1.1.0-rc.1', '1.2.0-nightly.1', '1.3.0']);
  const request = { repository, chart: 'app', version: '>=1.0.0-0' };
  expect((await fetchChart(testHost(), request)).version).toBe('1.3.0');
  expect((await fetchChart(testHost(), { ...request, tagFilter: '.*-rc.*' })).version).toBe('1.1.0-rc.1');
});
