import { CHARTS, environments, onlyFinding, onlyPin, text, versions } from '../support.js';

const release = (body) =>
  `resource "helm_release" "edge" {\n  chart = "tollgate"\n  repository = "${CHARTS}"\n${body}\n}\n`;
const VARIABLE = 'variable "edge" {\n  default = "1.0.0"\n}\n';

async function valueOf(expression, more = '') {
  const { values } = await onlyPin({ 'main.tf': `${release(`values = [jsonencode({ x = ${expression}\n})]`)}${more}` });
  return values.x;
}

test('variables come from their default, terraform.tfvars, then automatic files', async () => {
  const files = { 'main.tf': release('version = var.edge') + VARIABLE };
  expect(await onlyPin(files)).toMatchObject({ written: 'default = "1.0.0"' });
  files['terraform.tfvars'] = 'edge = "2.0.0"';
  expect(await onlyPin(files)).toMatchObject({ version: '2.0.0', file: 'terraform.tfvars' });
  files['a.auto.tfvars.json'] = '{"edge": "3.0.0"}';
  expect(await onlyPin(files)).toMatchObject({ version: '3.0.0', file: 'a.auto.tfvars.json' });
});

test('each other variables file is an environment', async () => {
  const files = {
    'eks/main.tf': release('version = var.edge') + VARIABLE,
    'eks/env/dev.tfvars': 'edge = "2.0.0"',
    'eks/prod.tfvars': '',
  };
  expect(await versions(files)).toEqual({
    'helm_release.edge in eks/env/dev': '2.0.0',
    'helm_release.edge in eks/prod': '1.0.0',
  });
});

test('for_each gives one pin for each entry, on its own line', async () => {
  const main = text`
    locals {
      charts = {
        tollgate = { version = "1.0.0" }
        lantern  = { version = "2.0.0" }
      }
    }
    resource "helm_release" "addon" {
      for_each   = { for name, chart in local.charts : name => chart if try(chart.enabled, true) }
      name       = each.key
      chart      = each.key
      repository = lookup(each.value, "repository", "${CHARTS}")
      version    = "v\${each.value.version}"
    }
  `;
  expect(await onlyPin({ 'main.tf': main })).toMatchObject({
    environment: 'helm_release.addon["tollgate"]',
    version: 'v1.0.0',
    line: 3,
  });
});

test('a local module is installed once for each call, with its defaults', async () => {
  const type = 'variable "edge" {\n  type = object({ version = optional(string, "1.0.0") })\n  default = {}\n}\n';
  const found = await environments({
    'modules/edge/main.tf': release('version = var.edge.version\nvalues = [file("${path.module}/values.yaml")]') + type,
    'modules/edge/values.yaml': { a: 1 },
    'prod/main.tf': 'module "edge" {\n  source = "../modules/edge"\n}',
    'dev/main.tf': 'module "edge" {\n  source = "../modules/edge"\n  edge = { version = "2.0.0" }\n}',
  });
  expect(found).toEqual({
    'module.edge.helm_release.edge in prod': expect.objectContaining({
      version: '1.0.0',
      file: 'modules/edge/main.tf',
      values: { a: 1 },
    }),
    'module.edge.helm_release.edge in dev': expect.objectContaining({ version: '2.0.0', file: 'dev/main.tf', line: 3 }),
  });
});

test('a version may come from a YAML file', async () => {
  const main = release('version = yamldecode(file("versions.yaml")).edge');
  expect(await onlyPin({ 'main.tf': main, 'versions.yaml': 'other: 1\nedge: 1.10' })).toMatchObject({
    version: '1.10',
    file: 'versions.yaml',
    line: 2,
  });
});

test('values are texts in order, then every form of set', async () => {
  const body = text`
    values = [
      templatefile("values.tftpl", { zones = ["a", "b"], role = aws_iam_role.edge.arn }),
      yamlencode({ b = "on", c = 1 }),
      <<-YAML
        nested:
          c: \${1 + 1} # two
      YAML
    ]
    set {
      name  = "labels.app\\\\.example/tier"
      value = true
    }
    dynamic "set" {
      for_each = { c = "3", d = "4" }
      content {
        name  = set.key
        value = set.value
        type  = set.key == "d" ? "string" : "auto"
      }
    }
    set_list = [{ name = "args", value = ["--x"] }]
    set_sensitive = [{ name = "token", value = var.token }]
  `;
  const template = 'role: ${role}\nzones:\n%{ for zone in zones ~}\n  - ${zone}\n%{ endfor ~}\nb: file\n';
  const pin = await onlyPin({ 'main.tf': release(body), 'values.tftpl': template });
  expect(pin.values).toEqual({
    zones: ['a', 'b'],
    b: 'on',
    c: 3,
    d: '4',
    nested: { c: 2 },
    labels: { 'app.example/tier': true },
    args: ['--x'],
  });
  expect(pin.unknown).toEqual(['aws_iam_role.edge.arn (role)', 'var.token (token)']);
  expect(pin.files).toEqual(['main.tf', 'values.tftpl']);
});

test.each([
  ['true ? "a" : false ? "b" : "c"', 'a'],
  ['false ? "a" : false ? "b" : "c"', 'c'],
  ['!(1 > 2) && 2 * 3 - 1 == 5', true],
  ['-1', -1],
  ['<<-E\n  a\n    b\n  %{ if true ~}\n  c\n  %{ endif ~}\n  E', 'a\n  b\n  c\n'],
  ['" a \\"$${b}\\" ${"c"}\\n"', ' a "${b}" c\n'],
  ['"%{ if true }y%{ else }n%{ endif }"', 'y'],
  ['[{ a = 1 }, { a = 2 }][*].a', [1, 2]],
  ['merge([{ a = 1 }, { a = 2, "b" : 3 }]...)', { a: 2, b: 3 }],
  ['coalesce(null, "", format("%s-%d", "a", 1))', 'a-1'],
  ['can({}.a)', false],
  ['["a", "b"][index(["x", "y"], "y")]', 'b'],
  ['join("/", compact(split(",", "a,,b")))', 'a/b'],
  ['data.x.y ? "same" : "same"', 'same'],
  ['timestamp()', undefined],
])('%j', async (expression, expected) => {
  expect(await valueOf(expression)).toEqual(expected);
});

test('the JSON syntax is read too', async () => {
  const edge = { chart: 'tollgate', repository: CHARTS, version: '${local.edge}' };
  const json = JSON.stringify({ locals: { edge: '1.0.0' }, resource: { helm_release: { edge } } }, null, 2);
  expect(await onlyPin({ 'main.tf.json': json })).toMatchObject({ version: '1.0.0', line: 3 });
});

test('a broken neighbour does not stop the scan', async () => {
  expect((await onlyPin({ 'main.tf': release('version = "1.0.0"'), 'other.tf': 'resource {{' })).version).toBe('1.0.0');
});

test.each([
  ['a variable without a value', { 'main.tf': release('version = var.edge') }, 'depends on var.edge'],
  ['a data source', { 'main.tf': release('version = data.x.y.version') }, 'depends on data.x.y.version'],
  ['a missing key', { 'main.tf': release('version = {}.edge') }, 'an error in version'],
  ['a cycle', { 'main.tf': `${release('version = local.a')}locals {\n  a = local.a\n}` }, 'Check them for a cycle'],
  ['broken syntax', { 'main.tf': release('version = = 1') }, 'not valid HCL'],
  ['deep nesting', { 'main.tf': release(`version = ${'['.repeat(500)}${']'.repeat(500)}`) }, 'nests deeper'],
  [
    'broken variables',
    { 'main.tf': release('version = var.edge') + VARIABLE, 'terraform.tfvars': 'edge = "2' },
    'terraform.tfvars is not valid',
  ],
])('%s is a finding', async (_, files, words) => {
  expect((await onlyFinding(files)).message).toContain(words);
});

test('an override file beats the block that it names', async () => {
  const main = release('version = "1.0.0"\nset {\n name = "a"\n value = 1\n}');
  const override = 'resource "helm_release" "edge" {\n  version = "2.0.0"\n}';
  expect(await onlyPin({ 'main.tf': main, 'edge_override.tf': override })).toMatchObject({
    version: '2.0.0',
    file: 'edge_override.tf',
    values: { a: 1 },
  });
});
