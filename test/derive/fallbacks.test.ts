import { get, inputsOf } from './controller.js';

const BY_PRESENCE = 'v, ok := os.LookupEnv(name); if !ok { return otherwise }; return v';
const BY_EMPTINESS = 'if v := os.Getenv(name); v != "" { return v }; return otherwise';
const PARSED = `v, ok := os.LookupEnv(name); if !ok { return otherwise }
n, err := strconv.Atoi(v); if err != nil { return otherwise }; return n`;

test.each([
  ['compared with its default', 'string', BY_PRESENCE, '"open"', 'mode == "open"', 'open'],
  ['compared with another value', 'string', BY_PRESENCE, '"closed"', 'mode == "open"', 'closed'],
  ['compared with a word for a truth', 'string', BY_PRESENCE, '"auto"', 'mode == "on"', 'auto'],
  ['tested for emptiness', 'string', BY_EMPTINESS, '"open"', 'strings.HasPrefix(mode, "o")', 'open'],
  ['lowered first', 'string', `return cmp.Or(strings.ToLower(os.Getenv(name)), otherwise)`, '"a"', 'mode == "a"', 'a'],
  ['parsed', 'int', PARSED, '5', 'mode == 3', '5'],
])('the default of a variable behind a wrapper, %s', async (_, type, wrapper, otherwise, test, expected) => {
  const inputs = await inputsOf(`func setting(name string, otherwise ${type}) ${type} { ${wrapper} }
var mode = setting("MODE", ${otherwise})
func decide(svc *api.Service) bool { return ${get('a')} == "" || ${test} }`);
  expect(inputs.map((input) => input.replace(/\[.*/, ''))).toContain(`env:MODE=${expected}`);
});
