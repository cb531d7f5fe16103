import { edited, inputsOf, QUIET } from './controller.js';

const PARSERS = `type ConfigMap struct { api.ObjectMeta \`json:"metadata"\`; Data map[string]string \`json:"data"\` }
type Config struct { Mode, Other string }
type R struct { config *Config }
func (r *R) decide(svc *api.Service) string { return cmp.Or(svc.Annotations["a"], r.config.Mode) }
type parser func(map[string]string) error
func as(key string, to *string) parser {
	return func(data map[string]string) error { if v, ok := data[key]; ok { *to = v }; return nil }
}
func asText(key string, to *string) parser { return as(key, to) }
func parse(data map[string]string, all ...parser) error {
	for _, each := range all { if err := each(data); err != nil { return err } }
	return nil
}
type binding struct { key string; to *string }
func bind(key string, to *string) *binding { return &binding{key, to} }
func (b *binding) Read(data map[string]string) { if v, ok := data[b.key]; ok { *b.to = v } }`;

const loading = (statements) => `${PARSERS}
func (r *R) OnChange(m *ConfigMap) { c := &Config{Mode: "x"}; ${statements}; r.config = c }`;

const WAYS = [
  ['a closure that is called at once', `as("MODE", &c.Mode)(m.Data); as("OTHER", &c.Other)(m.Data)`],
  ['a closure in a variable', `f, g := as("MODE", &c.Mode), as("OTHER", &c.Other); f(m.Data); g(m.Data)`],
  ['the first of several arguments', `parse(m.Data, as("MODE", &c.Mode), as("OTHER", &c.Other))`],
  ['the last of several arguments', `parse(m.Data, as("OTHER", &c.Other), as("MODE", &c.Mode))`],
  [
    'a wrapper whose error is checked',
    `if err := parse(m.Data, asText("OTHER", &c.Other), asText("MODE", &c.Mode)); err != nil { return }`,
  ],
  ['a spread slice', `all := []parser{as("OTHER", &c.Other), as("MODE", &c.Mode)}; parse(m.Data, all...)`],
  ['a ranged slice', `for _, f := range []parser{as("OTHER", &c.Other), as("MODE", &c.Mode)} { f(m.Data) }`],
  ['a struct', `b, o := bind("MODE", &c.Mode), bind("OTHER", &c.Other); b.Read(m.Data); o.Read(m.Data)`],
];

describe.each(WAYS)('the address of a field, kept by %s and written later', (_, statements) => {
  test('leads to the key that fills the field', async () => {
    expect(await inputsOf(loading(statements))).toEqual(['annotation:a', 'field:ConfigMap.data[MODE]']);
  });

  test("is quiet about another field's key", async () => {
    expect(await edited(loading(statements.replace('OTHER', '«one|two»')))).toEqual(QUIET);
  });
});

test('an address that is kept but never written leaves the default', async () => {
  expect(await inputsOf(loading(`_ = as("MODE", &c.Mode)`))).toEqual(['annotation:a']);
});

describe('a field that another module fills by a key', () => {
  const bound = (mode, other) =>
    loading(`outside.Parse(m.Data, outside.AsString("${other}", &c.Other), outside.AsString("${mode}", &c.Mode))`);

  test('is listed by its own name', async () => {
    expect(await inputsOf(bound('mode', 'other'))).toEqual(['annotation:a', 'field:Config.Mode']);
  });

  test('changes the logic when the key is renamed', async () => {
    const { logic } = await edited(bound('«mode|manner»', 'other'));
    expect(JSON.stringify(logic)).toContain('OnChange');
  });

  test('does so too when the way from the loader to the decision cannot be traced', async () => {
    const { logic } = await edited(`type Config struct { Mode string }
      func decide(svc *api.Service, c *Config) string { return cmp.Or(svc.Annotations["a"], c.Mode) }
      func run(svc *api.Service) { decide(svc, outside.Current()) }
      func Load(data map[string]string) *Config {
        c := &Config{}; outside.Parse(data, outside.AsString("«mode|manner»", &c.Mode)); return c
      }`);
    expect(JSON.stringify(logic)).toContain('Load');
  });

  test('changes the logic when the value that it has without the key changes', async () => {
    const { logic } = await edited(bound('mode', 'other').replace('Mode: "x"', 'Mode: "«x|y»"'));
    expect(JSON.stringify(logic)).toContain('OnChange');
  });

  test("is quiet about another field's key and default", async () => {
    expect(await edited(bound('mode', '«one|two»').replace('Mode: "x"', 'Mode: "x", Other: "«x|y»"'))).toEqual(QUIET);
  });
});
