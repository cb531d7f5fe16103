import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { create } from 'tar';
import { releases } from '../../src/host/releases.js';
import { obtainTool } from '../../src/host/tools.js';
import { sha256 } from '../support/chart-repository.js';
import { serve } from '../support/loopback.js';
import { programs } from '../support/programs.js';
import { scratch, testHost } from '../support/scratch.js';

const files = { 'linux-amd64/helm': '#!/bin/sh\necho released', 'linux-amd64/LICENSE': '' };
const archive = create({ cwd: scratch(files), gzip: true, sync: true }, ['linux-amd64']).read();

/** A host with no tools, whose downloads all go to a stand-in for the makers' site. */
async function bareHost({ PATH = programs(), checksum = sha256(archive), status = 200 } = {}) {
  const site = await serve(({ url }, response) => {
    const listing = `${'0'.repeat(64)}  other.tar.gz\n${checksum}  ${basename(url, '.sha256sum')}\n`;
    response.writeHead(status).end(url.endsWith('.sha256sum') ? listing : archive);
  });
  const tools = scratch();
  const real = testHost({ env: { PATH, PINLEDGER_TOOLS_DIR: tools } });
  const host = { ...real, http: (url, request) => real.http(site.url + new URL(url).pathname, request) };
  return { host, site, tools };
}

const outputOf = (program) => execFileSync(program, { encoding: 'utf8' }).trim();

test('a tool on PATH is used as it is', async () => {
  const PATH = programs({ helm: '' });
  const { host, site } = await bareHost({ PATH });
  expect([await obtainTool(host, 'helm'), site.requests]).toEqual([join(PATH, 'helm'), []]);
});

test("without a conda client the makers' release is installed, once for all who ask", async () => {
  const { host, site, tools } = await bareHost();
  const paths = await Promise.all([obtainTool(host, 'helm'), obtainTool({ ...host, cacheDir: scratch() }, 'helm')]);
  expect(paths).toEqual(Array(2).fill(join(tools, 'helm-4.2.0/bin/helm')));
  expect(outputOf(await obtainTool(host, 'helm'))).toBe('released');
  expect(site.requests).toHaveLength(2);
});

test('a release that does not match its checksum is not installed', async () => {
  const { host, tools } = await bareHost({ checksum: sha256('other') });
  await expect(obtainTool(host, 'helm')).rejects.toMatchObject({ code: 'checksum-mismatch' });
  expect(readdirSync(tools)).toEqual([]);
});

test('a release that cannot be had says what to do instead', async () => {
  const { host } = await bareHost({ status: 404 });
  await expect(obtainTool(host, 'helm')).rejects.toMatchObject({
    code: 'tool-missing',
    message: expect.stringMatching(/answered 404.*Put helm 4\.2\.0 on PATH/),
  });
});

test('a conda client is preferred, and asked for the pinned version from conda-forge alone', async () => {
  const log = join(scratch(), 'log');
  const conda = `echo "$@" > ${log}; mkdir -p "$5/bin"; printf '#!/bin/sh\\necho conda' > "$5/bin/helm"; chmod +x "$5/bin/helm"`;
  const { host, site } = await bareHost({ PATH: programs({ conda }, ['mkdir', 'chmod']) });
  expect([outputOf(await obtainTool(host, 'helm')), site.requests]).toEqual(['conda', []]);
  expect(readFileSync(log, 'utf8')).toContain('--override-channels --channel conda-forge kubernetes-helm==4.2.0');
});

test('a conda client that fails gives way to the release', async () => {
  const { host } = await bareHost({ PATH: programs({ micromamba: 'exit 1' }) });
  expect(outputOf(await obtainTool(host, 'helm'))).toBe('released');
});

test('git is never installed', async () => {
  await expect(obtainTool((await bareHost()).host, 'git')).rejects.toThrow('package manager');
});

test("Kyverno's archives call amd64 x86_64", () => {
  const nameFor = (arch) => basename(releases.kyverno.download('1.17.1', { os: 'linux', arch }).archive);
  expect(['amd64', 'arm64'].map(nameFor)).toEqual([
    'kyverno-cli_v1.17.1_linux_x86_64.tar.gz',
    'kyverno-cli_v1.17.1_linux_arm64.tar.gz',
  ]);
});
