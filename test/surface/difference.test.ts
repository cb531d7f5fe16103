import { presenceIn } from '../../src/surface/presence.js';
import { bumped, ids, surface } from './surfaces.js';

const reading = (body, rest = '') =>
  `func sync(svc *api.Service) { use(svc.Annotations["x.io/kept"]); ${body} }\n${rest}`;
const OLD = 'use(svc.Annotations["x.io/old"])';

test.each([
  ['its read is deleted', reading(`«${OLD}|»`)],
  [
    'only a constant that nothing uses is left',
    reading('«use(svc.Annotations[Old])|»', '// Old is deprecated.\nconst Old = "x.io/old"'),
  ],
  [
    'all keys of the domain are still checked, as before',
    reading(`«${OLD};|» for k := range svc.Annotations { use(strings.HasPrefix(k, "x.io/")) }`),
  ],
])('a key is removed where %s', async (_, code) => {
  const { removed, unsure } = await bumped(code);
  expect([ids(removed), unsure]).toEqual([['annotation:x.io/old'], []]);
});

test.each([
  ['the source hands it to a library', reading(`«${OLD}|outside.Watch("x.io/old")»`)],
  ['its suffix goes to a library', reading(`«${OLD}|outside.Watch("x.io", "old")»`)],
  ['a template reads it', reading(`«${OLD}|use(\`{{ index .Annotations "x.io/old" }}\`)»`)],
  ['a new family covers it', reading(`«${OLD}|use(svc.Annotations["x.io/o"+svc.Name])»`)],
  ['it is now read as a label', reading(`«${OLD}|use(svc.Labels["x.io/old"])»`)],
  ['a constant of a module that cannot be fetched is read', reading(`«${OLD}|use(svc.Annotations[outside.Key])»`)],
  ['the code that may read it does not parse', reading(`«${OLD}|use(svc.Annotations[]]»`)],
  [
    'a library may now define the flag',
    'func main() { flag.Bool("a", true, ""); «flag.String("kubeconfig", "", "")|» }',
  ],
])('nothing is removed where %s', async (_, code) => {
  const { removed, unsure } = await bumped(code, {
    'go.mod': 'module example.com/c\nrequire example.org/outside v1.0.0\n',
  });
  expect(removed).toEqual([]);
  expect(unsure).not.toEqual([]);
});

test('a new version of a module of its own that cannot be fetched removes nothing, and is named', async () => {
  const { removed, unsure, gaps } = await bumped(reading(`«${OLD}|»`), {
    'go.mod': 'module example.com/c\nrequire example.com/core v1.«0|1».0\n',
    'run.go': 'package main\nimport "example.com/core/controllers"\nfunc run() { controllers.Start() }',
  });
  expect(removed).toEqual([]);
  expect(unsure[0].why).toContain('example.com/core@v1.1.0');
  expect(gaps).toMatchObject([{ name: 'example.com/core@v1.1.0' }]);
});

test('a new prefix renames each key', async () => {
  const { renamed } = await bumped(`const prefix = "dns.«alpha.|»x.io/"
func sync(svc *api.Service) { use(svc.Annotations[prefix+"ttl"], svc.Annotations[prefix+"host"]) }`);
  expect(renamed).toEqual([
    { from: 'annotation:dns.alpha.x.io/host', to: 'annotation:dns.x.io/host' },
    { from: 'annotation:dns.alpha.x.io/ttl', to: 'annotation:dns.x.io/ttl' },
  ]);
});

test('a flag of the opposite meaning is no rename', async () => {
  const { removed, renamed } = await bumped('func main() { flag.Bool("«disable|enable»-legacy", false, "") }');
  expect([ids(removed), renamed]).toEqual([['flag:disable-legacy'], []]);
});

test('another default or parser is a change, and moved code is none', async () => {
  const { changed, added, removed } = await bumped(`func «sync|reconcile»(svc *api.Service) {
  v, ok := svc.Annotations["x.io/paused"]; use(ok, «v|strconv.ParseBool(v)», svc.Annotations["x.io/kept"])
}
func main() { flag.Int("workers", «3|5», "") }`);
  expect(ids(changed.map(({ after }) => after))).toEqual(['annotation:x.io/paused', 'flag:workers']);
  expect([added, removed]).toEqual([[], []]);
});

test('a member of a family and a negated flag are present', async () => {
  const found = await surface(
    reading('use(svc.Annotations["x.io/action."+svc.Name]); kingpin.Flag("once", "").Bool()'),
  );
  const status = (sort, name) => presenceIn(found, sort, name).status;
  expect([status('key', 'x.io/action.web'), status('flag', 'no-once'), status('key', 'x.io/other')]).toEqual([
    'present',
    'present',
    'absent',
  ]);
});
