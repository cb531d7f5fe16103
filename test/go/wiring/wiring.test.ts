import { deciding, inputsOf } from '../../derive/controller.js';

/** A controller that decides by its field `mode`, which `main` sets up. */
function wired(main, rest = '') {
  return `type config struct{ Mode string; On bool; Inner struct{ Mode string } }
    type ctrl struct{ mode string }
    func newCtrl(mode string) *ctrl { return &ctrl{mode: mode} }
    func (c *ctrl) decide() string { return c.mode }
    func main() {\n${main}\n}\n${rest}`;
}

describe('a field is traced back to', () => {
  test.each([
    ['flag.String', wired(`m := flag.String("mode", "a", ""); newCtrl(*m)`), ['flag:mode=a']],
    ['a package-level flag', wired(`newCtrl(*m)`, `var m = pflag.StringP("mode", "m", "a", "")`), ['flag:mode=a']],
    [
      'a variable that init binds',
      wired(`newCtrl(m)`, `var m string\nfunc init() { flag.StringVar(&m, "mode", "a", "") }`),
      ['flag:mode=a'],
    ],
    [
      'an anonymous struct of flags',
      wired(
        `newCtrl(F.Mode)`,
        `var F = struct{ Mode string }{}\nfunc init() { flag.StringVar(&F.Mode, "mode", "a", "") }`,
      ),
      ['flag:mode=a'],
    ],
    [
      'a nested struct',
      wired(`var c config; flag.StringVar(&c.Inner.Mode, "mode", "a", ""); newCtrl(c.Inner.Mode)`),
      ['flag:mode=a'],
    ],
    [
      'a flag whose default is the field itself',
      wired(
        `c := &config{Mode: "a"}; c.bind(pflag.CommandLine); newCtrl(c.Mode)`,
        `func (c *config) bind(fs *pflag.FlagSet) { fs.StringVar(&c.Mode, "mode", c.Mode, "") }`,
      ),
      ['flag:mode=a'],
    ],
    [
      'cobra',
      wired(`c := &config{}; cmd := &cobra.Command{Run: func(*cobra.Command, []string) { newCtrl(c.Mode) }}
      cmd.Flags().StringVarP(&c.Mode, "mode", "m", "a", "")`),
      ['flag:mode=a'],
    ],
    [
      'a flag that is read by name',
      wired(
        `cmd := &cobra.Command{Run: run}; cmd.Flags().String("mode", "a", "")`,
        `func run(cmd *cobra.Command, _ []string) { m, _ := cmd.Flags().GetString("mode"); newCtrl(m) }`,
      ),
      ['flag:mode=a'],
    ],
    [
      'kingpin',
      wired(
        `c := &config{}; app := kingpin.New("c", ""); app.Flag("mode", "").Default("a").Envar("MODE").EnumVar(&c.Mode, "a", "b"); newCtrl(c.Mode)`,
      ),
      ['flag:mode=a', 'env:MODE='],
    ],
    [
      'urfave/cli',
      wired(
        `c := &config{}; _ = []cli.Flag{&cli.StringFlag{Name: "mode", Value: "a", Destination: &c.Mode}}; newCtrl(c.Mode)`,
      ),
      ['flag:mode=a'],
    ],
    [
      'a wrapper behind an interface',
      wired(
        `c := &config{}; bind(&binder{pflag.CommandLine}, c); newCtrl(c.Mode)`,
        `type flags interface{ Text(name, initial string, to *string) }\ntype binder struct{ fs *pflag.FlagSet }
       func (b *binder) Text(name, initial string, to *string) { b.fs.StringVar(to, "x-"+name, initial, "") }
       func bind(f flags, c *config) { f.Text("mode", "a", &c.Mode) }`,
      ),
      ['flag:x-mode=a'],
    ],
    [
      'a table of flags',
      wired(
        `var c config; for _, f := range []struct{ to *string; name string }{{&c.Mode, "mode"}, {&c.Inner.Mode, "other"}} { flag.StringVar(f.to, f.name, "a", "") }; newCtrl(c.Mode)`,
      ),
      ['flag:mode=a'],
    ],
    [
      'a flag.Value',
      wired(`c := config{Mode: "a"}; flag.Var((*text)(&c.Mode), "mode", ""); newCtrl(c.Mode)`, `type text string`),
      ['flag:mode=a'],
    ],
    ['a duration', wired(`d := flag.Duration("wait", 90*time.Second, ""); newCtrl(d.String())`), ['flag:wait=1m30s']],
    [
      'a flag that another overrides',
      wired(`m := *flag.String("mode", "a", ""); if *flag.Bool("legacy", false, "") { m = "old" }; newCtrl(m)`),
      ['flag:legacy=false', 'flag:mode=a'],
    ],
    [
      'the environment',
      wired(
        `newCtrl(env("MODE", "a"))`,
        `func env(k, d string) string { if v, ok := os.LookupEnv(k); ok { return v }; return d }`,
      ),
      ['env:MODE=a'],
    ],
    [
      'a flag whose default is in the environment',
      wired(`newCtrl(*flag.String("mode", cmp.Or(os.Getenv("MODE"), "a"), ""))`),
      ['flag:mode=a', 'env:MODE=a'],
    ],
    [
      'a tag',
      wired(
        `var e settings; outside.Parse(&e); newCtrl(e.Mode)`,
        'type settings struct{ Mode string `env:"MODE" envDefault:"a"` }',
      ),
      ['env:MODE=a'],
    ],
    [
      'a config file',
      wired(
        `f := newFile(); json.Unmarshal(nil, f); newCtrl(f.Mode)`,
        'type file struct{ Mode string `json:"mode"` }\nfunc newFile() *file { return &file{Mode: "a"} }',
      ),
      ['field:file.mode=a'],
    ],
    [
      'a config file without tags',
      wired(`var c config; json.Unmarshal(nil, &c); newCtrl(c.Mode)`),
      ['field:config.Mode'],
    ],
    [
      'a setter',
      wired(`newCtrl("a").set(os.Getenv("MODE"))`, `func (c *ctrl) set(m string) { c.mode = m }`),
      ['env:MODE='],
    ],
    [
      'options kept in a context',
      wired(
        `newCtrl(context.Background().Value(0).(*config).Mode)`,
        `func (c *config) bind() { flag.StringVar(&c.Mode, "mode", "a", "") }`,
      ),
      ['flag:mode=a'],
    ],
    [
      'its own name, where the running program sets it',
      wired(`newCtrl(outside.Discover() + *flag.String("mode", "a", ""))`),
      ['field:ctrl.mode', 'flag:mode=a'],
    ],
  ])('%s', async (_, code, expected) => expect(await inputsOf(code)).toEqual(expected));
});

describe('instances', () => {
  const parser = (constructor, main) => `type parser struct{ prefix string }
    func (p *parser) get(s *api.Service, k string) string { return s.Annotations[p.prefix+k] }
    ${constructor}
    type ctrl struct{ p *parser }
    func (c ctrl) decide(svc *api.Service) string { return c.p.get(svc, "k") }
    func main() { ${main} }`;

  test.each([
    [
      'a literal',
      `func newParser(x string) *parser { return &parser{x} }`,
      `newParser("b/"); _ = ctrl{newParser("a/")}`,
    ],
    [
      'assignment',
      `func newParser(x string) *parser { p := new(parser); p.prefix = x; return p }`,
      `newParser("b/"); _ = ctrl{newParser("a/")}`,
    ],
    [
      'a setter',
      `func (p *parser) set(x string) { p.prefix = x }`,
      `a, b := &parser{}, &parser{}; a.set("a/"); b.set("b/"); _ = ctrl{a}`,
    ],
    [
      'options',
      `func with(x string) func(*parser) { return func(p *parser) { p.prefix = x } }
      func newParser(opts ...func(*parser)) *parser { p := &parser{}; for _, o := range opts { o(p) }; return p }`,
      `newParser(with("b/")); _ = ctrl{newParser(with("a/"))}`,
    ],
  ])('built by %s stay apart', async (_, constructor, main) => {
    expect(await inputsOf(parser(constructor, main))).toEqual(['annotation:a/k']);
  });

  test('a prefix from a flag counts as its default', async () => {
    const code = parser('', `_ = ctrl{&parser{*flag.String("prefix", "a/", "")}}`);
    expect(await inputsOf(code)).toEqual(['annotation:a/k', 'flag:prefix=a/']);
  });

  test('whether a part exists may hang on a flag', async () => {
    const code = `type extra struct{}\ntype ctrl struct{ e *extra }
      func (c ctrl) decide(svc *api.Service) string { if c.e != nil { return "x" }; return svc.Annotations["a"] }
      func main() { var e *extra; if *flag.Bool("extra", false, "") { e = &extra{} }; _ = ctrl{e} }`;
    expect(await inputsOf(code)).toEqual(['flag:extra=false', 'annotation:a']);
  });

  test('a field that only users of a library set is an input', async () => {
    const code = `type Options struct{ Strict bool }\nfunc (o Options) decide() bool { return o.Strict }`;
    expect(await inputsOf(code)).toEqual(['field:Options.Strict']);
  });

  test('so is what the program keeps in a library type', async () => {
    const code = `type ctrl struct{ synced atomic.Bool }\nfunc (c *ctrl) run() { c.synced.Store(true) }\nfunc (c *ctrl) decide() bool { return c.synced.Load() }`;
    expect(await inputsOf(code)).toEqual(['field:ctrl.synced']);
  });

  test('a result whose name looks like an error is a result', async () => {
    const pick = `func pick(override string) string { if override != "" { return override }; return "a" }`;
    expect(await inputsOf(wired(`newCtrl(pick(os.Getenv("MODE")))`, pick))).toEqual(['env:MODE=a']);
  });

  test('a field that is rebuilt from itself keeps its inputs', async () => {
    const code = `type engine struct{ pattern *regexp.Regexp }
      func (e engine) renewed() engine { if e.pattern == nil { return engine{} }; return engine{e.pattern.Copy()} }
      type ctrl struct{ e engine }\nfunc (c *ctrl) renew() { c.e = c.e.renewed() }
      func (c *ctrl) decide(svc *api.Service) string { if c.e.pattern == nil { return "" }; return svc.Annotations["a"] }
      func main() { _ = &ctrl{engine{regexp.MustCompile(os.Getenv("PATTERN"))}} }`;
    expect(await inputsOf(code)).toEqual(expect.arrayContaining(['env:PATTERN=', 'annotation:a']));
  });

  test('state that the program changes is an input', async () => {
    const code = `type ctrl struct{ synced bool }\nfunc (c *ctrl) run() { c.synced = true }\nfunc (c *ctrl) decide() bool { return c.synced }`;
    expect(await inputsOf(code)).toEqual(['field:ctrl.synced']);
  });
});

describe('feature gates', () => {
  test.each([
    ['component-base', `map[featuregate.Feature]featuregate.FeatureSpec{New: {Default: true}}`, 'true'],
    [
      'specs by version',
      `map[featuregate.Feature]featuregate.VersionedSpecs{New: {{Default: false}, {Default: true}}}`,
      'true',
    ],
    [
      'a spec that leaves the default out',
      `map[featuregate.Feature]featuregate.FeatureSpec{New: {PreRelease: featuregate.Alpha}}`,
      'false',
    ],
  ])('of %s', async (_, table, initial) => {
    const code = `const New featuregate.Feature = "NewWay"\nvar gates featuregate.FeatureGate\nvar specs = ${table}
      func decide() bool { return gates.Enabled(New) }`;
    expect(await inputsOf(code)).toEqual([`gate:NewWay=${initial}`]);
  });
});

describe('lookups', () => {
  test('an object that a client fills', async () => {
    const code = `func decide(ctx context.Context, c client.Client, svc *api.Service) (string, error) {
      var ns api.Namespace
      if err := c.Get(ctx, client.ObjectKey{Name: svc.Namespace}, &ns); err != nil { return "", err }
      return ns.Labels["a"], nil }`;
    expect(await inputsOf(code)).toEqual(['lookup:Namespace.Get', 'label:a']);
  });

  test('an object from a lister', async () => {
    const code = `func decide(l corelisters.NamespaceLister, ns *api.Namespace) string { o, _ := l.Get("x"); return o.Labels["a"] + ns.Labels["a"] }`;
    expect(await inputsOf(code)).toEqual(['label:a', 'lookup:Namespace.Get']);
  });

  test('the outermost call that only fetches, with the keys that it is asked for', async () => {
    const cloud = `package cloud\nimport ("context"; "os"; "example.org/sdk")
      type Balancer struct{ Scheme string }\ntype Cloud struct{ api *sdk.Client }
      func (c *Cloud) FindBalancer(ctx context.Context, name string) *Balancer { return &Balancer{c.api.Describe(ctx, name, os.Getenv("REGION")).Scheme} }`;
    const code = `import "example.com/c/cloud"\n${deciding(`if c.FindBalancer(context.TODO(), svc.Annotations["a"]).Scheme == "x" { return "1" }; return ""`, 'var c *cloud.Cloud')}`;
    expect(await inputsOf(code, { 'cloud/cloud.go': cloud })).toEqual(['annotation:a', 'lookup:FindBalancer[x]']);
  });
});
