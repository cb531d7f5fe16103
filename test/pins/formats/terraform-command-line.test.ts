import { onlyFinding, versions } from '../support.js';

describe("a variable's default is not the pin where the repository sets the variable", () => {
  const module = {
    'infra/main.tf': `variable "gate" { default = "1.0.0" }
      resource "helm_release" "edge" {\nchart = "oci://r.example.com/tollgate"\nversion = var.gate\n}`,
  };

  test.each(
    Object.entries({
      'stack.tm.hcl': `command = ["bash", "-c", "tofu apply -var='gate=\${global.gate}'"]`,
      'deploy.sh': 'terraform apply \\\n  -var "gate=$1"',
      Makefile: 'export TF_VAR_gate := 2.0.0',
      '.github/workflows/apply.yml': 'env:\n  TF_VAR_gate: 2.0.0',
      'atlantis.yaml': 'extra_args: ["-var", "gate=2.0.0"]',
    }),
  )('in %s', async (path, content) => {
    expect((await onlyFinding({ ...module, [path]: content })).message).toContain(path);
  });

  test.each(
    Object.entries({
      'a comment': { 'deploy.sh': '# terraform apply -var gate=2.0.0' },
      'another variable': { 'deploy.sh': 'terraform apply -var gateway=a -var-file=gate=b' },
      'a test': { 'tests/run.sh': 'terraform apply -var gate=2.0.0' },
    }),
  )('but %s changes nothing', async (_, files) => {
    expect(Object.values(await versions({ ...module, ...files }))).toEqual(['1.0.0']);
  });
});
