import { execFile } from 'node:child_process';
import { delimiter, dirname } from 'node:path';
import { promisify } from 'node:util';
import { loadAll } from 'js-yaml';
import { install } from '../../src/gate/facts/installations.js';
import { findPins } from '../../src/pins/find-pins.js';
import { chartRepository } from '../support/chart-repository.js';
import { scratch, testHost } from '../support/scratch.js';
import { text, treeOf, yaml } from './support.js';

// Each case is rendered twice, by the real tool and by pinledger, with a chart that prints all that it is given.

const host = testHost();
const echo = {
  'values.yaml': yaml({ mode: 'default', nested: { kept: 'default' }, blank: '', list: ['default'] }),
  'templates/echo.yaml': text`
    apiVersion: apps/v1
    kind: Deployment
    metadata: { name: {{ .Release.Name }} }
    spec: { template: { spec: { containers: [{ name: echo, image: 'echo:1.0.0' }] } } }
    given:
      version: {{ .Chart.Version }}
      namespace: {{ .Release.Namespace }}
      values: {{ toJson .Values }}
      old: {{ eq .Capabilities.KubeVersion.Minor "21" }}
      api: {{ .Capabilities.APIVersions.Has "example.com/v1" }}
  `,
};
const repository = await chartRepository(
  ['1.0.0', '1.1.0', '2.0.0'].map((version) => ({ name: 'echo', version, appVersion: '1.0.0', files: echo })),
);
const vendored = (folder, version) => ({
  [`${folder}/Chart.yaml`]: yaml({ apiVersion: 'v2', name: 'echo', version, appVersion: '1.0.0' }),
  ...Object.fromEntries(Object.entries(echo).map(([path, content]) => [`${folder}/${path}`, content])),
});

const givenTo = (manifests) =>
  Object.fromEntries(manifests.filter((each) => each?.given).map(({ metadata, given }) => [metadata.name, given]));

async function byTool(files, program, ...args) {
  const home = scratch();
  const PATH = [dirname(await host.tool('helm')), process.env.PATH].join(delimiter);
  const { stdout } = await promisify(execFile)(program, args, { cwd: scratch(files), env: { PATH, HOME: home } });
  return givenTo(loadAll(stdout));
}

async function byPinledger(files, environment = undefined) {
  const { pins, findings } = await findPins(treeOf(files), { charts: ['echo'] });
  expect(findings).toEqual([]);
  const watch = { values: {}, apiVersions: [], assert: [] };
  const meant = pins.filter(
    (pin) => !environment || (/ in (\w+)$/.exec(pin.environment)?.[1] ?? environment) === environment,
  );
  const installed = await Promise.all(meant.map((pin) => install(host, watch, pin)));
  expect(new Set(meant.map(({ releaseName }) => releaseName)).size).toBe(meant.length);
  return givenTo(installed.flatMap(({ controller }) => controller.manifests));
}

const repositories = [{ name: 'example', url: repository.url }];
const release = (name, more = {}) => ({ name, chart: 'example/echo', version: '1.0.0', ...more });
const lock = (version) =>
  yaml({ version: '1.5.2', dependencies: [{ name: 'echo', repository: repository.url, version }] });
const BOTH = { environments: { trial: {}, live: {} } };
const USES_VALUES = text`
  ---
  repositories: ${JSON.stringify(repositories)}
  releases:
    - { name: edge, chart: example/echo, version: {{ .Values.version }}, values: [{{ toJson .Values }}] }
`;

describe('helmfile', () => {
  test.each(
    Object.entries({
      'the order of environment values, with and without mergeStrategy': {
        'helmfile.yaml.gotmpl':
          yaml({
            values: [{ version: '2.0.0', base: true }],
            environments: {
              trial: { values: ['a.yaml', 'b.yaml'] },
              live: { mergeStrategy: 'fallback', values: ['a.yaml', 'b.yaml'] },
            },
          }) + USES_VALUES,
        'a.yaml': yaml({ version: '1.0.0', flags: { a: false } }),
        'b.yaml': yaml({ version: '1.1.0', flags: { a: true, b: true } }),
      },
      'an environment that several bases add to': {
        'helmfile.yaml.gotmpl': `bases: [one.yaml, two.yaml]\n${USES_VALUES}`,
        'one.yaml': yaml({
          environments: {
            trial: { values: [{ version: '1.0.0', one: 1 }] },
            live: { mergeStrategy: 'fallback', values: [{ version: '1.0.0', one: 1 }] },
          },
        }),
        'two.yaml': yaml({
          environments: { trial: { values: [{ version: '1.1.0' }] }, live: { values: [{ version: '2.0.0' }] } },
        }),
      },
      'who wins among templates, defaultInherit and the release': {
        'helmfile.yaml': yaml(BOTH, {
          repositories,
          defaultInherit: 'common',
          templates: {
            common: { chart: 'example/echo', values: [{ mode: 'common', common: true }] },
            old: { version: '1.0.0', namespace: 'old', values: [{ mode: 'old' }] },
            new: { version: '1.1.0', set: [{ name: 'nested.set', value: 1 }] },
          },
          releases: [
            { name: 'plain', version: '2.0.0' },
            { name: 'both', inherit: [{ template: 'old' }, { template: 'new' }] },
            {
              name: 'own',
              version: '2.0.0',
              namespace: 'own',
              values: [{ mode: 'own' }],
              inherit: [{ template: 'old' }],
            },
            { name: 'except', inherit: [{ template: 'new' }, { template: 'common', except: ['values'] }] },
          ],
        }),
      },
      'condition and installed': {
        'helmfile.yaml': yaml(
          {
            environments: {
              trial: { values: [{ addons: { a: { enabled: true }, b: { enabled: 'true' } } }] },
              live: { values: [{ addons: { a: { enabled: false }, b: { other: true } } }] },
            },
          },
          {
            repositories,
            releases: [
              release('always'),
              release('a', { condition: 'addons.a.enabled' }),
              release('b', { condition: 'addons.b.enabled' }),
              release('gone', { installed: false }),
              release('live', { installedTemplate: '{{ eq .Environment.Name "live" }}' }),
            ],
          },
        ),
      },
      'a lock file for each environment': {
        'helmfile.yaml.gotmpl': `environments: { trial: {}, live: {} }\n---\nlockFilePath: '{{ .Environment.Name }}.lock'\n${yaml({ repositories, releases: [release('edge', { version: '>=1.0.0' })] })}`,
        'trial.lock': lock('1.1.0'),
        'live.lock': lock('1.0.0'),
      },
      'the namespace, capabilities and helpers': {
        'helmfile.yaml': yaml(BOTH, {
          repositories,
          namespace: 'forced',
          kubeVersion: '1.21.0',
          releases: [
            release('a', { namespace: 'own', apiVersions: ['example.com/v1'] }),
            release('b', { kubeVersion: '1.30.0', values: ['values/b.yaml.gotmpl'], labels: { tier: 'edge' } }),
          ],
        }),
        'values/b.yaml.gotmpl': 'mode: {{ include "mode" . }}\n',
        'values/_helpers.tpl': '{{ define "mode" }}{{ .Release.Labels.tier }}-{{ .Environment.Name }}{{ end }}',
      },
      'vendored charts that a base lists, and environments that are declared only when asked for': {
        'helmfile.yaml.gotmpl': text`
          {{ if ne .Environment.Name "default" }}
          environments: { trial: {}, live: {} }
          {{ end }}
          ---
          bases: [bases/charts.yaml.gotmpl]
          ---
          releases: [{ name: edge, inherit: [{ template: echo }], values: [{ mode: {{ .Environment.Name }} }] }]
        `,
        'bases/charts.yaml.gotmpl': text`
          templates:
          {{- range readFile "index.yaml" | fromYaml | get "charts" }}
            {{ regexSplit "/" . -1 | last }}: { chart: {{ . }} }
          {{- end }}
        `,
        'index.yaml': 'charts: [upstream/example/echo]',
        ...vendored('upstream/example/echo', '3.0.0'),
      },
    }),
  )('%s', async (_, files) => {
    for (const environment of ['trial', 'live']) {
      const expected = await byTool(files, 'helmfile', '--environment', environment, 'template');
      expect(expected).not.toEqual({});
      expect(await byPinledger(files, environment)).toEqual(expected);
    }
  });
});

describe('kustomize', () => {
  const valuesInline = {
    mode: 'inline',
    nested: { kept: null, added: 'inline' },
    blank: 'inline',
    list: ['inline'],
    more: 1,
  };
  const chart = (releaseName, more) => ({
    name: 'echo',
    repo: repository.url,
    version: '1.0.0',
    releaseName,
    namespace: 'edge',
    ...more,
  });
  const everyMerge = (more) =>
    ['override', 'merge', 'replace'].flatMap((valuesMerge) => [
      chart(valuesMerge, { valuesMerge, valuesInline, ...more }),
      chart(`${valuesMerge}-file`, { valuesMerge, valuesInline, valuesFile: 'file.yaml', ...more }),
      chart(`${valuesMerge}-file-alone`, { valuesMerge, valuesFile: 'file.yaml', ...more }),
    ]);
  const file = { 'file.yaml': yaml({ mode: 'file', nested: { kept: 'file' }, blank: null, own: true }) };

  test.each(
    Object.entries({
      'each valuesMerge, with and without a file': {
        'kustomization.yaml': yaml({ helmCharts: everyMerge() }),
        ...file,
      },
      'the same for a local chart': {
        'kustomization.yaml': yaml({ helmCharts: everyMerge({ repo: undefined, version: undefined }) }),
        ...vendored('charts/echo', '3.0.0'),
        ...file,
      },
      'capabilities and additional files': {
        'kustomization.yaml': yaml({
          helmCharts: [
            chart('a', { kubeVersion: '1.21.0', apiVersions: ['example.com/v1'] }),
            chart('b', { version: '1.1.0', valuesInline, additionalValuesFiles: ['file.yaml'] }),
          ],
        }),
        ...file,
      },
      'a copy under chartHome, which beats the repository': {
        'kustomization.yaml': yaml({
          helmGlobals: { chartHome: 'vendor' },
          helmCharts: [
            chart('a'),
            chart('b', { version: undefined, repo: '../vendor' }),
            chart('c', { version: '2.0.0' }),
          ],
        }),
        ...vendored('vendor/echo-1.0.0/echo', '3.0.0'),
        ...vendored('vendor/echo', '4.0.0'),
      },
    }),
  )('%s', async (_, files) => {
    const expected = await byTool(files, 'kustomize', 'build', '--enable-helm');
    expect(expected).not.toEqual({});
    expect(await byPinledger(files)).toEqual(expected);
  });
});
