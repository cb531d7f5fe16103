import { application, fluxSync, scan } from './support.js';

const GIT = 'https://git.example.com/platform';
const call = (name, source, body = '') => ({ 'infra/main.tf': `module "${name}" {\nsource = "${source}"\n${body}\n}` });
const unit = (source, inputs = '{}') => `terraform { source = "${source}" }\ninputs = ${inputs}`;
const severities = async (files, options) => (await scan(files, options)).findings.map(({ severity }) => severity);

describe('what lies in another repository and hints at a watched chart is a notice', () => {
  test.each(
    Object.entries({
      'a kustomize base': { 'prod/kustomization.yaml': { resources: [`${GIT}//toll-gate?ref=v1`] } },
      'a base without a scheme': { 'toll-gate/kustomization.yaml': { bases: ['github.com/example/fleet/base'] } },
      'a component': { 'kustomization.yaml': { components: ['git@git.example.com:platform/toll-gate'] } },
      'a nested helmfile': { 'helmfile.yaml': { helmfiles: [{ path: `git::${GIT}.git@toll-gate.yaml?ref=v1` }] } },
      'a base of a helmfile': { 'helmfile.yaml': { bases: [`git::${GIT}.git@toll-gate.yaml`] } },
      'a Flux path': { 'sync.yaml': fluxSync('./addons/toll-gate') },
      'an Argo CD path': { 'app.yaml': application({ repoURL: GIT, path: 'deploy' }, 'toll-gate') },
      "a module's source": call('edge', 'github.com/example/terraform-tollgate?ref=1.6.0'),
      "a module's name": call('toll_gate', 'example/addon/aws'),
      "a module's switch": call('addons', 'example/addons/aws', 'enable_toll_gate = var.on'),
      'a Terragrunt unit': { 'live/terragrunt.hcl': unit('tfr:///example/addons/aws', '{ toll_gate = {} }') },
    }),
  )('%s', async (_, files) => {
    expect((await scan(files, { charts: ['toll-gate'] })).findings).toMatchObject([
      { code: 'unreadable-pin', severity: 'notice', file: Object.keys(files)[0] },
    ]);
    expect(await severities(files, { charts: ['lantern', 'oll'] })).toEqual([]);
    expect(await severities(files, { charts: ['toll-gate'], exclude: Object.keys(files) })).toEqual([]);
  });

  test.each(
    Object.entries({
      'a switch that is off': call('addons', 'example/addons/aws', 'enable_tollgate = false'),
      'a local module': call('tollgate', '../tollgate'),
      'a path that is here': { 'sync.yaml': fluxSync('./tollgate'), 'tollgate/a.yaml': 'kind: Service' },
    }),
  )('but not %s', async (_, files) => {
    expect(await severities(files)).toEqual([]);
  });

  test('the list of all pins names each source once, without its login', async () => {
    const base = { resources: ['https://bot:hunter2@git.example.com/fleet//base?token=hunter2'] };
    const { findings } = await scan({ 'a/kustomization.yaml': base, 'b/kustomization.yaml': base }, {});
    expect(findings).toMatchObject([
      { line: 2, message: expect.stringMatching(/^https:\/\/git.example.com\/fleet\/\/base is not/) },
    ]);
  });
});

describe('a remote module that is given the version of a watched chart is an error', () => {
  test.each(
    Object.entries({
      'in an argument': call('addons', 'example/addons/aws', 'tollgate = { chart_version = var.v }'),
      'by a prefix': call('addons', 'example/addons/aws', 'tollgate_chart_version = "1.0.0"'),
      'by its name': call('tollgate', 'example/addon/aws', 'helm_chart_version = "1.0.0"'),
      'by its source': call('edge', `git::${GIT}/terraform-tollgate.git?ref=v1`, 'chart_version = "1.0.0"'),
      'by Terragrunt': { 'live/tollgate/terragrunt.hcl': unit('tfr:///a/b/aws', '{ chart_version = "1.0.0" }') },
    }),
  )('%s', async (_, files) => {
    expect(await severities(files)).toEqual(['error']);
    expect(await severities(files, { charts: ['tollgate'], pointed: ['tollgate'] })).toEqual(['notice']);
  });

  test('but not that of a chart with a longer name', async () => {
    const files = call('addons', 'example/addons/aws', 'tollgate_crds = { chart_version = "1.0.0" }');
    expect(await severities(files)).toEqual(['notice']);
  });
});
