import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { create } from 'tar';
import { check } from '../../src/gate/use-cases/check.js';
import { prove } from '../../src/gate/use-cases/prove.js';
import { verify } from '../../src/gate/use-cases/verify.js';
import { releases } from '../../src/host/releases.js';
import { findTool } from '../../src/host/tools.js';
import { withClusterKyverno } from '../../src/policy/cluster-release.js';
import { kyvernoVersionOf } from '../../src/policy/version.js';
import { memoryTree } from '../../src/tree/memory-tree.js';
import { CONFIG, greenCatalogFiles, MIRROR, POLICY, startTollgate } from '../support/catalog.js';
import { sha256 } from '../support/chart-repository.js';
import { pinledger } from '../support/cli.js';
import { serve } from '../support/loopback.js';
import { programs } from '../support/programs.js';
import { scratch, testHost } from '../support/scratch.js';

// The tests have one real Kyverno. Another release is a script that gives its own version and hands the rest to that one.
const real = findTool(process.env, 'kyverno');
const standIn = (version, rest = `exec '${real}' "$@"`) =>
  `[ "$1" = version ] && echo 'Version: ${version}' && exit\n${rest}`;

/** A host whose downloads from GitHub go to a site with these releases. It has no conda client. */
async function hostWith(published, { onPath = standIn('1.17.1'), checksumOf = sha256, rest = undefined } = {}) {
  const files = new Map();
  for (const version of published) {
    const folder = programs({ kyverno: standIn(version, rest) });
    const archive = create({ cwd: folder, gzip: true, sync: true }, ['kyverno']).read();
    const platform = { os: process.platform, arch: process.arch.replace('x64', 'amd64') };
    const urls = releases.kyverno.download(version, platform);
    files.set(new URL(urls.archive).pathname, archive);
    files.set(new URL(urls.checksums).pathname, `${checksumOf(archive)}  ${basename(urls.archive)}\n`);
  }
  const site = await serve(({ url }, response) => response.writeHead(files.has(url) ? 200 : 404).end(files.get(url)));
  const [tools, said] = [scratch(), []];
  const env = { PATH: programs(onPath ? { kyverno: onPath } : {}, ['git', 'helm']), PINLEDGER_TOOLS_DIR: tools };
  const plain = testHost({ env, progress: (message) => said.push(message) });
  const http = (url, request) => plain.http(url.replace(/^https:\/\/[^/]+/, site.url), request);
  return { host: { ...plain, http }, env, site, said, installed: () => readdirSync(tools) };
}

const versionFor = (host, cluster, options) => kyvernoVersionOf(withClusterKyverno(host, cluster, options));

test.each([undefined, '1.17', 'v1.17.1', '1.16'])(
  'for %s the CLI on PATH runs, and nothing is fetched',
  async (cluster) => {
    const { host, site } = await hostWith(['1.16.0', '1.17.0']);
    expect([await versionFor(host, cluster), site.requests]).toEqual(['1.17.1', []]);
  },
);

test.each([
  ['1.18', '1.18.0'],
  ['v1.18.2', '1.18.2'],
  ['1.17.10', '1.17.10'],
])('for %s, %s is installed once and runs', async (cluster, version) => {
  const { host, site, installed } = await hostWith([version]);
  expect([await versionFor(host, cluster), await versionFor(host, cluster)]).toEqual([version, version]);
  expect([installed(), site.requests.length]).toEqual([[`kyverno-${version}`], 2]);
});

test('with no CLI at hand, only the wanted one is installed', async () => {
  const { host, installed } = await hostWith(['1.17.1', '1.19.0'], { onPath: '' });
  expect([await versionFor(host, '1.19'), installed()]).toEqual(['1.19.0', ['kyverno-1.19.0']]);
});

test('offline, a release is used only if it is installed', async () => {
  const { host, site } = await hostWith(['1.18.0']);
  expect([await versionFor(host, '1.18', { offline: true }), site.requests]).toEqual(['1.17.1', []]);
  await versionFor(host, '1.18');
  expect(await versionFor(host, '1.18', { offline: true })).toBe('1.18.0');
});

test('a release that does not match its checksum stops the run', async () => {
  const { host } = await hostWith(['1.18.0'], { checksumOf: () => sha256('other') });
  await expect(versionFor(host, '1.18')).rejects.toMatchObject({ code: 'checksum-mismatch' });
});

describe('in a catalog', () => {
  let upstream, green;
  beforeAll(async () => {
    upstream = await startTollgate();
    green = await greenCatalogFiles(upstream);
  });
  afterAll(() => upstream.close());
  const catalogOn = (version) => ({ ...green, [CONFIG]: `kyverno: '${version}'\n${green[CONFIG]}${MIRROR}` });
  const codesOf = ({ report }) =>
    report.findings.filter(({ severity }) => severity !== 'notice').map(({ code }) => code);

  test("check runs the cluster's release for tests and mirrors, and so does `pinledger test`", async () => {
    const log = join(scratch(), 'log');
    const { host, env } = await hostWith(['1.17.2'], { rest: `echo "$1" >> '${log}'; exec '${real}' "$@"` });
    expect(codesOf(await check(memoryTree(catalogOn('1.17.2')), host))).toEqual([]);
    expect(new Set(readFileSync(log, 'utf8').trim().split('\n'))).toEqual(new Set(['test', 'apply']));
    const { json } = await pinledger(scratch(catalogOn('1.17.2')), ['test', '.', '--format', 'json'], env);
    expect(json).toMatchObject({ kyverno: '1.17.2', evaluated: 3 });
  });

  test('a release that cannot be had is asked for once, and the tests warn', async () => {
    const { host, site, said } = await hostWith([]);
    expect(codesOf(await check(memoryTree(catalogOn('1.19')), host))).toEqual(['kyverno-version']);
    expect(said).toContainEqual(expect.stringMatching(/answered 404.*Put kyverno 1\.19\.0 on PATH\.$/));
    expect(site.requests).toHaveLength(1);
  });

  test('verify warns of another release too, and so does check where only a mirror ran', async () => {
    const { host } = await hostWith([]);
    const files = catalogOn('1.19');
    expect(codesOf(await verify(memoryTree(files), host))).toEqual(['kyverno-version']);
    const untested = Object.entries(files).filter(([path]) => !path.endsWith('kyverno-test.yaml'));
    expect(codesOf(await check(memoryTree(Object.fromEntries(untested)), host))).toContain('kyverno-version');
  });

  // Written after the source of kyverno/kyverno#17553. No such release has been run.
  const refusal = 'kyverno.io/v1 ClusterPolicy is no longer accepted for create';
  const refusing = `[ "$1" = test ] && echo "Loading test  ( $2/policies/tests/$4 ) ..."
    echo "Error: failed to run test $2/policies/tests/$4 (failed to load policies (${refusal}))" >&2; exit 1`;

  test.each([
    ['check', check],
    ['prove', prove],
    ['verify', verify],
  ])('%s names a CLI that refuses ClusterPolicy as the cause', async (_, run) => {
    const { host } = await hostWith(['1.20.0'], { rest: refusing });
    const { report } = await run(memoryTree(catalogOn('1.20')), host);
    expect(report.findings.find(({ code }) => code === 'invalid-policy')).toMatchObject({
      file: POLICY,
      message: expect.stringMatching(/CLI refuses every ClusterPolicy.*set `kyverno: '1\.19'`/),
    });
  });
});
