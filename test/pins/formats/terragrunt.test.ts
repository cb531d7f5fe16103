import { application, CHARTS, environments, onlyFinding, onlyPin, text, tollgate, versions, yaml } from '../support.js';

const module = {
  'modules/edge/main.tf': text`
    variable "chart_version" { default = "0.9.0" }
    variable "values" { default = {} }
    resource "helm_release" "edge" {
      repository = "${CHARTS}"
      chart      = "tollgate"
      version    = var.chart_version
      values     = [yamlencode(var.values)]
    }
  `,
};
const unit = (inputs, source = '../../modules//edge') => `terraform { source = "${source}" }\ninputs = ${inputs}\n`;

describe('Terragrunt', () => {
  test('follows includes, shared locals and both ways to merge', async () => {
    const include = (strategy) => text`
      include "root" {
        path           = find_in_parent_folders()
        merge_strategy = "${strategy}"
        expose         = true
      }
      inputs = { values = { list = [include.root.locals.stage], vpc = dependency.net.outputs.id } }
    `;
    const pins = await environments({
      ...module,
      'live/terragrunt.hcl': text`
        locals {
          env   = read_terragrunt_config(find_in_parent_folders("env.hcl"))
          stage = basename(dirname(get_terragrunt_dir()))
        }
        terraform { source = "\${get_parent_terragrunt_dir()}/../modules//edge" }
        inputs = { chart_version = local.env.locals.version, values = { list = ["root"], at = path_relative_to_include() } }
      `,
      'live/prod/env.hcl': 'locals { version = "1.0.0" }',
      'live/prod/edge/terragrunt.hcl': include('deep'),
      'live/dev/env.hcl': 'locals { version = "2.0.0" }',
      'live/dev/edge/terragrunt.hcl': include('shallow'),
    });
    expect(
      Object.values(pins).map(({ environment, file, values, unknown }) => [environment, file, values, unknown.length]),
    ).toEqual([
      ['helm_release.edge in live/dev/edge', 'live/dev/env.hcl', { list: ['dev'] }, 1],
      ['helm_release.edge in live/prod/edge', 'live/prod/env.hcl', { list: ['root', 'prod'], at: 'prod/edge' }, 1],
    ]);
  });

  test('a generated release of the chart is a finding', async () => {
    const files = (chart) => ({
      'live/terragrunt.hcl': `generate "a" {\ncontents = <<EOF\nresource "helm_release" "a" { chart = "${chart}" }\nEOF\n}\n`,
    });
    expect(await onlyFinding(files('tollgate'))).toMatchObject({ file: 'live/terragrunt.hcl' });
    expect(await versions(files('another'))).toEqual({});
  });

  test("a unit's own files lie over its module's", async () => {
    const pin = await onlyPin({
      'modules/edge/main.tf': 'resource "helm_release" "a" {\nchart = "./gate"\nvalues = [file("values.yaml")]\n}',
      'modules/edge/values.yaml': 'from: module',
      'live/a/terragrunt.hcl': unit('{}'),
      'live/a/values.yaml': 'from: unit',
      'live/a/gate/Chart.yaml': { name: 'gate', dependencies: [{ name: 'tollgate', repository: CHARTS }] },
    });
    expect(pin).toMatchObject({
      environment: 'helm_release.a in live/a',
      files: expect.arrayContaining(['live/a/values.yaml']),
    });
  });

  test.each([
    ['a unit that sets nothing has the default', { 'live/a/terragrunt.hcl': unit('{}') }, '0.9.0'],
    ['a module beside the unit', { 'modules/edge/terragrunt.hcl': 'inputs = { chart_version = "1.0.0" }' }, '1.0.0'],
    [
      'a git source that is this repository',
      {
        'live/a/terragrunt.hcl': unit(
          '{ chart_version = "1.0.0" }',
          'git::https://git.example.com/x.git//modules/edge?ref=v1',
        ),
      },
      '1.0.0',
    ],
    [
      'a file of variables beats inputs',
      {
        'live/a/terragrunt.hcl': unit('{ chart_version = "1.0.0" }'),
        'live/a/terraform.tfvars': 'chart_version = "2.0.0"',
      },
      '2.0.0',
    ],
  ])('%s', async (_, files, version) => {
    expect((await onlyPin({ ...module, ...files })).version).toBe(version);
  });

  test.each([
    ['inputs that cannot be worked out', unit('merge(dependency.versions.outputs, {})')],
    ['a version from the environment', unit('{ chart_version = get_env("V") }')],
    ['a unit that does not parse', unit('{')],
    ['a missing include', `include { path = "gone.hcl" }\n${unit('{}')}`],
    ['a unit that includes itself', `include { path = "terragrunt.hcl" }\n${unit('{}')}`],
    [
      'a remote module that is given the chart',
      unit('{ app = { chart = "tollgate" } }', 'tfr:///example/release/helm'),
    ],
  ])('does not take the default for %s', async (_, content) => {
    await onlyFinding({ ...module, 'live/a/terragrunt.hcl': content });
  });
});

describe('objects that Terraform applies', () => {
  test('a template is read as it is filled in, and not as it stands', async () => {
    const files = {
      'app.yaml': yaml(application(tollgate({ targetRevision: '${version}' }))),
      'main.tf': 'resource "kubectl_manifest" "a" { yaml_body = templatefile("app.yaml", { version = var.v }) }',
      'prod.tfvars': 'v = "1.0.0"',
      'dev.tfvars': 'v = "2.0.0"',
    };
    expect(await versions(files)).toEqual({ 'edge in prod': '1.0.0', 'edge in dev': '2.0.0' });
  });

  test("the Argo CD provider's blocks", async () => {
    const content = text`
      resource "argocd_application_set" "a" {
        metadata { name = "set" }
        spec {
          generator {
            list { elements = [{ chart_version = "1.2.0" }] }
          }
          template {
            metadata { name = "edge" }
            spec {
              source {
                repo_url        = "${CHARTS}"
                chart           = "tollgate"
                target_revision = "{{chart_version}}"
                helm {
                  values = yamlencode({ a = 1 })
                  parameter {
                    name         = "b"
                    value        = "2"
                    force_string = true
                  }
                }
              }
            }
          }
        }
      }
    `;
    expect(await onlyPin({ 'main.tf': content })).toMatchObject({
      version: '1.2.0',
      line: 5,
      values: { a: 1, b: '2' },
    });
  });

  test('a remote module that is given the chart is a finding', async () => {
    const content = 'module "edge" {\n  source = "example/addon/helm"\n  chart = "tollgate"\n}';
    expect(await onlyFinding({ 'main.tf': content })).toMatchObject({ line: 3 });
  });
});
