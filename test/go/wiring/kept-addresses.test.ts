import { edited, inputsOf, QUIET } from '../../derive/controller.js';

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
func optional(p parser) parser { return func(data map[string]string) error { p(data); return nil } }
func show(label string, p *string) { if p != nil { log.Print(label, *p) } }
type binding struct { key string; to *string }
func bind(key string, to *string) *binding { return &binding{key, to} }
func (b *binding) Read(data map[string]string) { if v, ok := data[b.key]; ok { *b.to = v } }`;

const loading = (statements) => `${PARSERS}
func (r *R) OnChange(m *ConfigMap) { c := &Config{Mode: "x"}; ${statements}; r.config = c }`;

const WAYS = [
  [
    'a slice that is appended to',
    `var all []parser; all = append(all, as("MODE", &c.Mode)); all = append(all, as("OTHER", &c.Other)); parse(m.Data, all...)`,
  ],
  ['a closure inside another', `parse(m.Data, optional(as("MODE", &c.Mode)), as("OTHER", &c.Other))`],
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

describe.each([
  ['a table that is handed on', `apply(m.Data, []binding{{"MODE", &c.Mode}, {"OTHER", &c.Other}})`],
  ['a registry', `var all registry; all.add("MODE", &c.Mode); all.add("OTHER", &c.Other); apply(m.Data, all.rows)`],
  ['a closure that another module runs', `outside.Parse(m.Data, wrapped("MODE", &c.Mode), wrapped("OTHER", &c.Other))`],
])('an address whose write is not found, in %s,', (_, statements) => {
  const named = (mode, other) => `${loading(statements.replace('MODE', mode).replace('OTHER', other))}
    type registry struct { rows []binding }
    func (r *registry) add(key string, to *string) { r.rows = append(r.rows, binding{key, to}) }
    func apply(data map[string]string, rows []binding) { for _, row := range rows { *row.to = data[row.key] } }
    func wrapped(key string, to *string) outside.Parser { return outside.Parser(as(key, to)) }`;

  test('makes the field an input, and its key part of the logic', async () => {
    expect(await inputsOf(named('mode', 'other'))).toEqual(['annotation:a', 'field:Config.Mode']);
    expect((await edited(named('«mode|manner»', 'other'))).logic).not.toEqual([]);
  });

  test("is quiet about another field's key", async () => {
    expect(await edited(named('mode', '«one|two»'))).toEqual(QUIET);
  });
});

test.each([
  ['logged', `log.Print("«mode|m»", &c.Mode)`],
  ['only read by a helper', `show("«mode|m»", &c.Mode)`],
  ['validated', `if err := outside.Validate("«mode|m»", &c.Mode); err != nil { return }`],
  ['part of a struct that is handed over', `outside.Use("«config|c»", c)`],
])('a label is no key where the field is %s', async (_, statements) => {
  expect(await edited(loading(statements))).toEqual(QUIET);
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

  test.each([
    ['key', '"x"', '"«mode|manner»"'],
    ['default', '"«x|y»"', '"mode"'],
  ])('shows a new %s when the way from the loader to the decision cannot be traced', async (_, initial, key) => {
    const { logic } = await edited(`type Config struct { Mode string }
      func decide(svc *api.Service, c *Config) string { return cmp.Or(svc.Annotations["a"], c.Mode) }
      func run(svc *api.Service) { decide(svc, outside.Current()) }
      func Load(data map[string]string) *Config {
        c := &Config{Mode: ${initial}}; outside.Parse(data, outside.AsString(${key}, &c.Mode)); return c
      }`);
    expect(JSON.stringify(logic)).toContain('Load');
  });

  test.each([
    [
      'a fallback after it',
      `outside.Parse(m.Data, outside.AsString("m", &c.Mode)); if c.Mode == "" { c.Mode = "«y|z»" }`,
    ],
    [
      'the order of two keys',
      `outside.Parse(m.Data, outside.AsString("«old|new»", &c.Mode), outside.AsString("«new|old»", &c.Mode))`,
    ],
    ['a key that is not the first argument', `outside.Into(m.Data, "«mode|manner»", &c.Mode)`],
  ])('changes the logic with %s', async (_, statements) => {
    expect((await edited(loading(statements))).logic).not.toEqual([]);
  });

  test('does not hide which struct the caller gives', async () => {
    const { logic } = await edited(`type Config struct { Mode string }
      func decide(svc *api.Service, c *Config) string { return cmp.Or(svc.Annotations["a"], c.Mode) }
      func run(svc *api.Service) { decide(svc, &Config{Mode: "«x|y»"}) }
      func Load(data map[string]string) *Config { c := &Config{}; outside.Parse(data, outside.AsString("m", &c.Mode)); return c }`);
    expect(JSON.stringify(logic)).toContain('run');
  });

  test('is quiet when the binder moves into a helper', async () => {
    const binder = 'outside.Parse(m.Data, outside.AsString("m", &c.Mode))';
    const code = `${loading(`«${binder}|fill(c, m)»`)}\n«|func fill(c *Config, m *ConfigMap) { ${binder} }»`;
    expect(await edited(code)).toEqual(QUIET);
  });

  test('changes the logic when the value that it has without the key changes', async () => {
    const { logic } = await edited(bound('mode', 'other').replace('Mode: "x"', 'Mode: "«x|y»"'));
    expect(JSON.stringify(logic)).toContain('OnChange');
  });

  test("is quiet about another field's key and default", async () => {
    expect(await edited(bound('mode', '«one|two»').replace('Mode: "x"', 'Mode: "x", Other: "«x|y»"'))).toEqual(QUIET);
  });
});

test('a struct whose way from its loader is lost has the keys that loaders of its type read', async () => {
  const code = `${PARSERS.replace(/func \(r \*R\) decide.*/, '')}
    func decide(svc *api.Service, c *Config) string { return cmp.Or(svc.Annotations["a"], c.Mode) }
    func run(svc *api.Service) { decide(svc, outside.Current()) }
    func Load(m *ConfigMap) *Config { c := &Config{}; if v, ok := m.Data["mode"]; ok { c.Mode = v }; return c }`;
  expect(await inputsOf(code)).toContain('field:ConfigMap.data[mode]');
});
