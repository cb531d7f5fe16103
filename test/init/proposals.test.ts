import { containersIn } from '../../src/chart/controller.js';
import { proposalLines } from '../../src/init/proposal-text.js';
import { propose } from '../../src/init/proposals.js';
import { policiesIn } from '../../src/policy/policy.js';
import { parseYaml } from '../../src/yaml/document.js';
import { controller, host } from '../derive/controller.js';

const KEY = 'x.io/host';

function containerWith(args) {
  const env = [{ name: 'SOURCE', valueFrom: { secretKeyRef: { name: 'vault', key: 'k' } } }];
  const spec = { template: { spec: { containers: [{ name: 'c', image: 'c:1', args, env }] } } };
  return containersIn([{ kind: 'Deployment', metadata: { name: 'c' }, spec }], 'c');
}

/** Each of `environments` is the arguments of a container. */
function proposed(code, readers, ...environments) {
  const interest = { readers: { [KEY]: readers }, fields: [], kinds: ['Service'], policies: [] };
  const rendered = { containers: environments.flatMap(containerWith), settingsFor: () => ({}) };
  return propose(host, controller(code), interest, rendered);
}

describe('a function that the controller starts by a setting', () => {
  const sources = (main) => `
var names = pflag.StringSlice("source", nil, "")
var isOn = flag.Bool("routes", false, "")
type Source interface { Run(svc *api.Service) }
type routes struct{}
type others struct{}
func (r *routes) Run(svc *api.Service) { fmt.Println(routeHost(svc), 1) }
func (o *others) Run(svc *api.Service) {}
func routeHost(svc *api.Service) string { return svc.Annotations["${KEY}"] }
func build(name string) Source {
  switch name { case "route": return &routes{}; case "other": return &others{} }
  return nil
}
func main() { svc := outside.Next(); ${main} }`;
  const byList = 'for _, name := range *names { build(name).Run(svc) }';
  const byBool = 'if *isOn { routeHost(svc); build("route") }';
  const isProposed = ({ proposals }) => proposals.some(({ entry }) => entry === '.:routeHost');

  test.each([
    [byList, ['--source=other'], 'flag:source'],
    [byBool, [], 'flag:routes'],
    [byBool, ['--routes=false'], 'flag:routes'],
  ])('is left out by `%s` with %j', async (main, args, setting) => {
    const found = await proposed(sources(main), ['.:routeHost'], args);
    expect(isProposed(found)).toBe(false);
    expect(found.unstarted).toContainEqual({ entry: '.:routeHost', settings: [setting] });
  });

  test.each([
    ['a repeated flag names it', byList, [['--source=route', '--source=other']]],
    ['a list names it', byList, [['--source=other,route']]],
    ['one environment of two names it', byList, [['--source=other'], ['--source=route']]],
    ['only the cluster knows the flag', byList, [['--source=$(SOURCE)']]],
    ['no container is known', byList, []],
    ['its switch is on', byBool, [['--routes']]],
    ['there is a second way to it', `${byList}; routeHost(svc)`, [['--source=other']]],
    ['the test is not of a setting', 'build(outside.Name()).Run(svc)', [['--source=other']]],
  ])('is proposed where %s', async (_, main, environments) => {
    expect(isProposed(await proposed(sources(main), ['.:routeHost'], ...environments))).toBe(true);
  });
});

test('a proposal says where it is, what its makers say of it, and what it decides', async () => {
  const code = `// isPublic tells whether the world may come in. More follows.
func isPublic(svc *api.Service) bool { return svc.Annotations["${KEY}"] == "any" }
func main() { isPublic(outside.Next()) }`;
  const { proposals } = await proposed(code, ['.:isPublic']);
  expect(proposalLines(proposals).slice(1)).toEqual([
    expect.stringMatching(/^\n {2}\* \.:isPublic {2}main\.go:\d+$/),
    '      "isPublic tells whether the world may come in."',
    `      It uses ${KEY}, and gives yes or no.`,
    `      annotation:${KEY} is`,
    expect.stringMatching(/├ "any" +→ true$/),
    expect.stringMatching(/└ .* → false$/),
  ]);
});

describe('a function with too many inputs for a table', () => {
  const others = [...'abcdefgh'].map((name) => `if svc.Annotations["x.io/${name}"] == "off" { return Plan{} }`);
  const linesFor = async (body) => {
    const code = `type Plan struct { Host, Zone, Token string }
func plan(svc *api.Service) Plan {\n${others.join('\n')}\n${body}\n}
func main() { plan(outside.Next()) }`;
    return proposalLines((await proposed(code, ['.:plan'])).proposals)
      .slice(3)
      .map((line) => line.trim());
  };

  test('shows what the key changes, with what else must be set for that', async () => {
    const body = `if svc.Spec.Class == nil { return Plan{} }
return Plan{Host: svc.Annotations["${KEY}"], Zone: "z", Token: outside.Token()}`;
    expect(await linesFor(body)).toEqual([
      'For example, where field:Service.spec.className is "example", with nothing else set:',
      `annotation:${KEY} is`,
      '├ absent    → {…}',
      '└ "example" → {Host: "example", …}',
      expect.stringMatching(/^It also goes by annotation:x.io\/a, /),
    ]);
  });

  test('says so where the key goes into code that is not followed', async () => {
    const lines = await linesFor(`return outside.Plan(svc.Annotations["${KEY}"])`);
    expect(lines[0]).toContain('could not be worked out');
    expect(lines).toContain(`> annotation:${KEY}`);
  });
});

test('of two functions that look alike, that with the value of the policy is first', async () => {
  const code = ['closed', 'opened'].map(
    (value) => `func ${value}(svc *api.Service) bool { return svc.Annotations["${KEY}"] == "${value}" }`,
  );
  const source = controller(`${code.join('\n')}\nfunc main() { closed(outside.Next()); opened(outside.Next()) }`);
  const rules = [{ name: 'a', validate: { pattern: { metadata: { annotations: { [KEY]: 'opened' } } } } }];
  const policy = JSON.stringify({ apiVersion: 'kyverno.io/v1', kind: 'ClusterPolicy', spec: { rules } });
  const policies = policiesIn(parseYaml(policy, 'p.yaml'));
  const concern = { readers: { [KEY]: ['.:closed', '.:opened'] }, fields: [], kinds: ['Service'], policies };
  const { proposals } = await propose(host, source, concern, { containers: [], settingsFor: () => ({}) });
  expect(proposals.map(({ entry, chosen }) => [entry, chosen])).toEqual([
    ['.:opened', true],
    ['.:closed', false],
  ]);
});

test('a key that comes in by an option is tried under its name, against a sample of what is not on the object', async () => {
  const code = `type Options struct { Key string \`json:"key"\`; Name string \`json:"name"\` }
var key = flag.String("key", "${KEY}", "")
func watches(svc *api.Service, o *Options) bool { return regexp.MustCompile("^" + svc.Annotations[o.Key] + "$").MatchString(o.Name) }
func main() { watches(outside.Next(), load()) }
func load() *Options {
  if outside.IsRemote() { var o Options; json.Unmarshal(outside.Read(), &o); return &o }
  return &Options{Key: *key}
}`;
  expect(proposalLines((await proposed(code, ['.:watches'])).proposals).join('\n')).toMatch(
    /Options.name is "example".*\n.*\n +├ absent +→ false\n +└ "example" → true/,
  );
});
