import { presenceIn } from '../../src/surface/presence.js';
import { bumped, ids, surface } from './surfaces.js';

const reading = (body, rest = '') =>
  `func sync(svc *api.Service) { use(svc.Annotations["x.io/kept"]); ${body} }\n${rest}`;
const main = (body, rest = '') => `func main() { flag.Bool("a", true, ""); ${body} }\n${rest}`;
const OLD_FLAG = 'flag.Bool("old", true, "")';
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
  ['its suffix is also a flag', reading(`«${OLD}|outside.Watch("x.io", "old")»`, main(OLD_FLAG))],
  [
    'another domain has its suffix too',
    reading(`use(svc.Annotations["y.io/old"]); «${OLD}|outside.Watch("x.io", "old")»`),
  ],
  ['another module holds its domain', reading(`«${OLD}|outside.Watch(fmt.Sprintf("%s/old", outside.Group))»`)],
  [
    'it is cut inside its name',
    reading('«use(svc.Annotations["x.io/lb-old"])|outside.Watch(lb + "old")»', 'const lb = "x.io/lb-"'),
  ],
  ['a variable that nothing uses registers it', reading(`«${OLD}|»`, '«|var watch = outside.Watch("x.io/old")»')],
  ['a JSONPath names it', reading(`«${OLD}|outside.Get(\`{.metadata.annotations.x\\.io/old}\`)»`)],
  ['a JSON pointer names it', reading(`«${OLD}|outside.Get("/metadata/annotations/x.io~1old")»`)],
  ['a selector names it', reading('«use(svc.Labels["tier"])|outside.Select("app=till,tier=web")»')],
  ['a family covers it, as before', reading(`«${OLD};|» use(svc.Annotations["x.io/o"+svc.Name])`)],
  ['the flag is sought among the arguments', main(`«${OLD_FLAG}|use(os.Args[1] == "--old")»`)],
  [
    'the tag of an unknown library has the flag',
    main(`«${OLD_FLAG}|»`, '«|type O struct { X bool `cli:"-o,--old"` }»'),
  ],
  ['the flag has the name of a label', main(`«${OLD_FLAG}|outside.Define("old")»`, reading('use(svc.Labels["old"])'))],
  ['a library is newly asked to add flags', main(`«${OLD_FLAG}|outside.AddFlags(flag.CommandLine)»`)],
  ["a library's options are newly bound", main(`«${OLD_FLAG}|var o outside.Options; o.BindFlags(flag.CommandLine)»`)],
  [
    'names are normalised',
    main('pflag.Bool("log«_|-»old", true, ""); pflag.CommandLine.SetNormalizeFunc(outside.Words)'),
  ],
  ['a text expands the variable', main('«use(os.Getenv("OLD"))|use(os.ExpandEnv("${OLD}"))»')],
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

test.each(['0', '1'])(
  'a module of its own that cannot be fetched at v1.%s.0 removes nothing, and is named',
  async (minor) => {
    const { removed, unsure, gaps } = await bumped(reading(`«${OLD}|»`), {
      'go.mod': `module example.com/c\nrequire example.com/core v1.«0|${minor}».0\n`,
      'run.go': 'package main\nimport "example.com/core/controllers"\nfunc run() { controllers.Start() }',
    });
    expect(removed).toEqual([]);
    expect(unsure[0].why).toContain(`example.com/core@v1.${minor}.0`);
    expect(gaps).toMatchObject([{ name: `example.com/core@v1.${minor}.0` }]);
  },
);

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

test('a flag is removed beside a library that added its own before, and a help text that recalls it', async () => {
  const { removed } = await bumped(main(`outside.AddFlags(flag.CommandLine); «${OLD_FLAG}|use("--old is gone")»`));
  expect(ids(removed)).toEqual(['flag:old']);
});

test('to go through a domain that the keys have left is not to read them', async () => {
  const found = await surface(reading('for k := range svc.Annotations { use(strings.HasPrefix(k, "alpha.x.io/")) }'));
  expect(presenceIn(found, 'key', 'alpha.x.io/kept').status).toBe('unknown');
});

test('a gap that both releases have removes nothing', async () => {
  const { removed, unsure } = await bumped(reading(`use(svc.Annotations[outside.Key]); «${OLD}|»`), {
    'go.mod': 'module example.com/c\nrequire example.org/outside v1.0.0\n',
  });
  expect([removed, ids(unsure.map(({ symbol }) => symbol))]).toEqual([[], ['annotation:x.io/old']]);
});
