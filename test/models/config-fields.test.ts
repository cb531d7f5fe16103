import { edited, inputsOf } from '../derive/controller.js';

const loading = (field: string, literal: string, after = ''): string => `type Config struct {
  Across bool \`json:"across"\`; Limit int \`json:"limit"\`; Zone string \`json:"zone"\`
}
func defaults() Config { return Config{${literal}} }
func decide(config Config) any { return config.${field} }
func main() { config := defaults(); json.Unmarshal(nil, &config); ${after}; decide(config) }`;

test.each([
  ['Across', 'Zone: "a"', 'field:Config.across=false'],
  ['Across', 'Across: false', 'field:Config.across=false'],
  ['Across', '', 'field:Config.across=false'],
  ['Limit', 'Zone: "a"', 'field:Config.limit=0'],
  ['Zone', 'Limit: 1', 'field:Config.zone='],
])('%s in Config{%s} defaults to its zero value', async (field, literal, symbol) => {
  expect(await inputsOf(loading(field, literal))).toEqual([symbol]);
});

test('a field that other code fills has no zero default', async () => {
  const code = loading('Zone', 'Limit: 1', 'if config.Zone == "" { config.Zone = outside.Zone() }');
  expect(await inputsOf(code)).toEqual(['field:Config.zone']);
});

test('a default that is dropped becomes the zero value', async () => {
  const { changed } = await edited(loading('Across', '«Across: true, |»Zone: "a"'));
  expect(changed.map(({ before, after }) => [before.default, after.default])).toEqual([['true', 'false']]);
});

test('an object that is kept in an anonymous struct is named as itself', async () => {
  const code = `type Job struct { target struct { Mode string \`json:"mode"\`; whole client.Object } }
  func (j *Job) decide() bool { return j.target.Mode == "on" && j.target.whole.(*api.Service).Spec.Type == "x" }
  func serve(j *Job, svc *api.Service) { json.Unmarshal(nil, &j.target); j.target.whole = svc; j.decide() }`;
  expect(await inputsOf(code)).toEqual(['field:target.mode[on]', 'field:Service.spec.type[x]']);
});

test.each([
  ['var config Config', '&config'],
  ['config := &Config{}', 'config'],
])('a file that is decoded over a flag, after `%s`, counts beside it', async (declared, target) => {
  const code = `type Config struct { Push bool \`json:"push"\` }
func decide(push bool, svc *api.Service) bool { return push && svc.Spec.Type == "x" }
func main() { ${declared}; flag.BoolVar(&config.Push, "push", false, ""); json.Unmarshal(outside.Read(), ${target}); decide(config.Push, nil) }`;
  expect((await inputsOf(code)).map((id) => id.replace(/=.*/, ''))).toEqual([
    'field:Config.push',
    'flag:push',
    'field:Service.spec.type[x]',
  ]);
});
