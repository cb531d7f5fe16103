import { containersIn } from '../../src/chart/controller.js';
import { proposalLines } from '../../src/init/proposal-text.js';
import { propose } from '../../src/init/proposals.js';
import { controller, host } from '../derive/controller.js';

const KEY = 'x.io/host';

function containerWith(args) {
  const env = [{ name: 'SOURCE', valueFrom: { secretKeyRef: { name: 'vault', key: 'k' } } }];
  const spec = { template: { spec: { containers: [{ name: 'c', image: 'c:1', args, env }] } } };
  return containersIn([{ kind: 'Deployment', metadata: { name: 'c' }, spec }], 'c');
}

/** Each of `environments` is the arguments of a container. */
function proposed(code, readers, ...environments) {
  const interest = { readers: { [KEY]: readers }, fields: [], kinds: ['Service'] };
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
