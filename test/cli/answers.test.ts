// `evaluate` and `table`, as they are typed.
import { pinledger } from '../support/cli.js';
import { scratch } from '../support/scratch.js';

const API = `package api
type ObjectMeta struct { Name string \`json:"name"\`; Annotations map[string]string \`json:"annotations"\` }
type Affinity struct { Seconds int \`json:"seconds"\` }
type Spec struct { Affinity *Affinity \`json:"affinity"\` }
type Service struct { ObjectMeta \`json:"metadata"\`; Spec Spec \`json:"spec"\` }`;

const MAIN = `package main
import ("flag"; "example.com/c/api"; metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"; "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured")
var fallback = flag.String("scheme", "internal", "")
func scheme(svc *api.Service) string { if svc.Annotations["public"] == "true" { return "public" }; return *fallback }
func sticky(svc *api.Service) bool { return svc.Spec.Affinity != nil }
func owned(ref metav1.OwnerReference) bool { return ref.Kind == "DaemonSet" }
func isJob(object *unstructured.Unstructured) bool { return object.GetKind() == "Job" }`;

const service = (name, value) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name, annotations: { public: value } },
});
const LIST = {
  apiVersion: 'v1',
  kind: 'List',
  items: [service('a', 'true'), service('b', 'no'), { apiVersion: 'v1', kind: 'Secret' }],
};

function run(command, entry, ...args) {
  const directory = scratch({
    'source/go.mod': 'module example.com/c\n',
    'source/api/api.go': API,
    'source/main.go': MAIN,
    'objects/nested/list.json': JSON.stringify(LIST),
    'unquoted.yaml': JSON.stringify(service('c', true)),
  });
  return pinledger(directory, [command, `${directory}/source`, '--entry', `.:${entry}`, '--format', 'json', ...args]);
}

const rowsOf = async (entry) => (await run('table', entry)).json.decisions[0].rows;

test.each([
  [[], 'internal'],
  [['--given', 'flag:scheme="edge"'], 'edge'],
])('evaluates the lists in a folder, given %j', async (given, fallback) => {
  const { json } = await run('evaluate', 'scheme', '--objects', 'objects', ...given);
  const results = [
    { name: 'a', outcomes: ['public'] },
    { name: 'b', outcomes: [fallback] },
  ];
  expect(json.decisions).toMatchObject([{ results, skipped: { Secret: 1 } }]);
});

test('refuses an annotation that is no string', async () => {
  const { exit, json } = await run('evaluate', 'scheme', '--objects', 'unquoted.yaml');
  expect([exit, json.findings[0].code]).toEqual([2, 'invalid-file']);
});

test('a row has an example that shows what sets it apart', async () => {
  const row = (await rowsOf('sticky')).find(({ outcomes }) => outcomes[0] === 'true');
  expect(row.example.spec.affinity).toEqual({});
  expect(row.sets).toEqual({ 'field:Service.spec.affinity': {} });
});

test.each(['owned', 'isJob'])('the table of %s, which tests a kind, has both answers', async (entry) => {
  expect(new Set((await rowsOf(entry)).flatMap(({ outcomes }) => outcomes))).toEqual(new Set(['true', 'false']));
});
