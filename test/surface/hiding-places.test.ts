import { zipSync } from 'fflate';
import { serve } from '../support/loopback.js';
import { testHost } from '../support/scratch.js';
import { bumped, ids, surface } from './surfaces.js';

/** Serves the files of each `module@version`. */
async function hostWith(modules) {
  const { url } = await serve((request, response) => {
    const id = request.url.slice(1, -'.zip'.length).replace('/@v/', '@');
    const files = Object.entries(modules[id] ?? {}).map(([path, text]) => [`${id}/${path}`, Buffer.from(text)]);
    return files.length > 0 ? response.end(zipSync(Object.fromEntries(files))) : response.writeHead(404).end();
  });
  return testHost({ env: { GOPROXY: url, GOPRIVATE: '', GONOPROXY: '' } });
}

const verdicts = ({ removed, unsure }) => [ids(removed), unsure.map(({ why }) => why)];
const OLD = 'use(svc.Annotations["x.io/old"])';
const sync = (body) => `func sync(svc *api.Service) { use(svc.Annotations["x.io/kept"]); ${body} }`;
const REMOVED = [['annotation:x.io/old'], []];
const PLAIN = { 'lib.go': 'package lib\nfunc Paused() bool { return false }' };
const spelling = (module) => ({
  'lib.go': `package lib\nimport "${module}/internal/keys"\nfunc Paused() bool { return keys.Has() }`,
  'internal/keys/keys.go': 'package keys\nconst domain = "x.io"\nfunc Has() bool { return has(domain + "/old") }',
});

describe('a read that leaves the source', () => {
  const outside = { 'go.mod': 'module example.com/c\nrequire example.org/outside v1.0.0\n' };
  const far = {
    ...outside,
    'far/far.go': 'package far\nimport "example.org/outside"\nfunc f() { «|outside.Paused()» }',
  };
  const handedOver = sync(`«${OLD}|outside.Paused(svc)»`);

  test.each([
    ['in its place', handedOver, outside],
    ['elsewhere', sync(`«${OLD}|»`), far],
  ])('is looked for in a library that is newly called %s', async (_, code, files) => {
    const serving = (library) => hostWith({ 'example.org/outside@v1.0.0': library });
    expect(verdicts(await bumped(code, files, await serving(spelling('example.org/outside'))))).toEqual([
      [],
      ['the library example.org/outside@v1.0.0 spells it out'],
    ]);
    expect(verdicts(await bumped(code, files, await serving(PLAIN)))).toEqual(REMOVED);
  });

  test('may be in a library that is called in its place and cannot be fetched', async () => {
    expect(verdicts(await bumped(handedOver, outside))).toEqual([
      [],
      ['it newly calls example.org/outside@v1.0.0, which was not read'],
    ]);
  });

  test.each([
    ['newly spells it', PLAIN, [[], ['the library example.com/lib@v1.1.0 spells it out']]],
    ['always spelled it', spelling('example.com/lib'), REMOVED],
  ])("is looked for in a new version of its makers' library that %s", async (_, older, expected) => {
    const files = {
      'go.mod': 'module example.com/c\nrequire example.com/lib v1.«0|1».0\n',
      'run.go': 'package main\nimport "example.com/lib"\nfunc run() { lib.Paused() }',
    };
    const host = await hostWith({
      'example.com/lib@v1.0.0': older,
      'example.com/lib@v1.1.0': spelling('example.com/lib'),
    });
    expect(verdicts(await bumped(sync(`«${OLD}|»`), files, host))).toEqual(expected);
  });
});

describe('a config-file setting', () => {
  const loading = (type, fields, rest = '') =>
    `type ${type} struct {\nKept int \`json:"kept"\`\n${fields}\n}\nfunc load(text []byte) { var c ${type}; json.Unmarshal(text, &c) }\n${rest}`;
  const FIELD = 'Old int `json:"old"`';

  test('is removed with its field', async () => {
    expect(verdicts(await bumped(loading('Config', `«${FIELD}|»`)))).toEqual([['field:Config.old'], []]);
  });

  test.each([
    ['its struct has another name', loading('«Config|Settings»', FIELD)],
    ['its struct is no longer taken for a config file', loading('«Config|Knobs»', FIELD)],
    ['only its case changes', loading('Config', 'Old int `json:"«old|Old»"`')],
    ['a map is asked for it', loading('Config', `«${FIELD}|»`, '«|func get(m map[string]any) { use(m["old"]) }»')],
    [
      "its section is now a library's type",
      loading('Config', 'Lease «Lease|outside.Lease» `json:"lease"`', `«type Lease struct { ${FIELD} }|»`),
    ],
  ])('is not removed where %s', async (_, code) => {
    const { removed, unsure } = await bumped(code);
    expect(removed).toEqual([]);
    expect(ids(unsure.map(({ symbol }) => symbol)).join()).toMatch(/\.old\b/);
  });
});

describe('a library that makes up names', () => {
  const options = (library, fields) => ({
    'options.go': `package main\nimport _ "${library}"\ntype Options struct {\n${fields}\n}`,
  });

  test.each(['github.com/alexflint/go-arg', 'github.com/traefik/paerser'])('is a gap: %s', async (library) => {
    const { removed, gaps } = await bumped(
      'func main() { flag.Bool("a", true, ""); «flag.Int("workers", 1, ""); use(os.Getenv("DEBUG"))|» }',
      options(`${library}/cli`, '«|Workers int; Debug bool»'),
    );
    expect([removed, gaps]).toMatchObject([[], [{ name: library }]]);
  });

  test("gives the names that go-arg's tags spell", async () => {
    const fields = 'Level string `arg:"-l,--log-level,env:LOG_LEVEL" default:"info"`\nFile string `arg:"positional"`';
    const { symbols } = await surface('', options('github.com/alexflint/go-arg', fields));
    expect(symbols).toMatchObject([{ id: 'env:LOG_LEVEL' }, { id: 'flag:log-level', default: 'info' }]);
  });

  test('that is not known removes no flag by taking over most of them', async () => {
    const flags = ['a', 'b', 'c', 'd'].map((name) => `flag.Bool("${name}", true, "")`).join('; ');
    const { removed, unsure } = await bumped(`func main() { «${flags}|fill(&options)» }`);
    expect([removed, unsure.length]).toEqual([[], 4]);
  });

  test('of variables removes none by being asked to', async () => {
    const { removed, unsure } = await bumped('func main() { «use(os.Getenv("APP_DEBUG"))|viper.AutomaticEnv()» }');
    expect([removed, unsure.length]).toEqual([[], 1]);
  });
});
