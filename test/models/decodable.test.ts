import { inputsOf } from '../derive/controller.js';

const settings = (body: string, rest = ''): string => `type Settings struct { Key string \`json:"key"\` }
var key string
func current() *Settings { s := &Settings{}; s.Key = key; return s }
func decide(svc *api.Service, s *Settings) string { return svc.Annotations[s.Key] }
func main() { flag.StringVar(&key, "key", "example.com/on", ""); s := current(); ${body}; decide(nil, s) }
${rest}`;

test.each(['_ = s', 'json.Marshal(s)'])('tags make no config file where the code only does `%s`', async (body) => {
  expect((await inputsOf(settings(body))).sort()).toEqual(['annotation:example.com/on', 'flag:key=example.com/on']);
});

test.each([
  ['a decoder', 'json.Unmarshal(nil, s)', ''],
  ['another module', 'outside.Watch(s)', ''],
  ['a helper', 'load(s)', 'func load(into any) { json.Unmarshal(nil, into) }'],
  ['a table', 'outside.Watch(outside.File{Into: s})', ''],
  ['a struct that holds it', '_ = s', 'type File struct { Settings *Settings `json:"settings"` }'],
  ['a generic loader', 's = outside.Load[Settings]()', ''],
])('a file may set a field through %s', async (_, body, rest) => {
  expect(await inputsOf(settings(body, rest))).toContainEqual(expect.stringMatching(/^field:Settings\.key/));
});
