import { BY_MODE, deciding, edited, inputsOf, QUIET } from '../../derive/controller.js';

test.each([
  [
    'which literal a flag picks',
    `${BY_MODE}
      var on = flag.Bool("on", false, "")
      func main() { if «|!»*on { outside.Run(&R{mode: "a"}) } else { outside.Run(&R{mode: "b"}) } }`,
  ],
  [
    'which call of a constructor a flag picks',
    `${BY_MODE}
      var fa = flag.String("fa", "1", "")
      var fb = flag.String("fb", "2", "")
      var on = flag.Bool("on", false, "")
      func New(m string) *R { return &R{mode: m} }
      func main() { var r *R; if «|!»*on { r = New(*fa) } else { r = New(*fb) }; outside.Run(r) }`,
  ],
  [
    'an early return before a setter',
    deciding(
      `return mode + svc.Annotations["a"]`,
      `var mode = "lax"
      func useStrict() { mode = "strict" }
      var strict = flag.Bool("strict", false, "")
      func main() { flag.Parse(); setup() }
      func setup() { if «!*strict|*strict» { return }; useStrict() }`,
    ),
  ],
  [
    'a guard two calls above a setter',
    deciding(
      `return mode + svc.Annotations["a"]`,
      `var mode = "lax"
      func useStrict() { mode = "strict" }
      var strict = flag.Bool("strict", false, "")
      func main() { flag.Parse(); if «*strict|!*strict» { setup() } }
      func setup() { useStrict() }`,
    ),
  ],
  [
    'which argument a flag gives a setter',
    deciding(
      `return mode + svc.Annotations["a"]`,
      `var mode = "lax"
      func use(m string) { mode = m }
      var strict = flag.Bool("strict", false, "")
      func main() { if *strict { use("«a|b»") } else { use("«b|a»") } }`,
    ),
  ],
  [
    'when a flag is set by name',
    deciding(
      `return *mode + svc.Annotations["a"]`,
      `var mode = flag.String("mode", "x", "")
      var legacy = flag.Bool("legacy", false, "")
      func main() { flag.Parse(); if «*legacy|!*legacy» { flag.Set("mode", "old") } }`,
    ),
  ],
  [
    'a flag that is combined with state',
    `type R struct { on bool }
      func (r *R) decide(svc *api.Service) string {
      if r.on { return svc.Annotations["a"] }; return ""
      }
      var on = flag.Bool("on", false, "")
      func main() { outside.Run(&R{on: «|!»*on && outside.HasCRD()}) }`,
  ],
  [
    'which caller passes which default',
    `func decide(svc *api.Service, key, def string) string { if v, ok := svc.Annotations[key]; ok { return v }; return def }
      func use(s *api.Service) { outside.Do(decide(s, "a", "«x|y»"), decide(s, "b", "«y|x»")) }`,
  ],
  [
    'the default of one caller among three',
    `func decide(svc *api.Service, key, def string) string { if v, ok := svc.Annotations[key]; ok { return v }; return def }
      func use(s *api.Service) { outside.Do(decide(s, "a", "x"), decide(s, "b", "«x|y»"), decide(s, "c", "y")) }`,
  ],
  [
    'which instance has which default',
    `type R struct { key, def string }
      func (r *R) decide(svc *api.Service) string {
      if v := svc.Annotations[r.key]; v != "" { return v }; return r.def
      }
      func main() { outside.Run(&R{key: "a", def: "«x|y»"}); outside.Run(&R{key: "b", def: "«y|x»"}) }`,
  ],
  [
    'the limit of one instance',
    `type R struct { max int }
      func (r *R) decide(svc *api.Service) string {
      if len(svc.Spec.Ports) > r.max { return "x" }; return ""
      }
      func main() { outside.Run(&R{max: 5}); outside.Run(&R{max: «10|20»}) }`,
  ],
  [
    'the default that an option may replace',
    `${BY_MODE}
      type Option func(*R)
      func WithMode(m string) Option { return func(r *R) { r.mode = m } }
      func New(opts ...Option) *R { r := &R{mode: "«d|e»"}; for _, o := range opts { o(r) }; return r }
      func main() { outside.Run(New()) }`,
  ],
  [
    'what a command sets after its flags are bound',
    `type R struct { cfg *Config }
      func (r *R) decide(svc *api.Service) string {
      if v := svc.Annotations["a"]; v != "" { return v }; return r.cfg.Mode
      }
      type Config struct { Mode string; Other string; Legacy bool }
      func (c *Config) AddFlags(fs *pflag.FlagSet) { fs.StringVar(&c.Mode, "mode", "x", ""); fs.StringVar(&c.Other, "other", "o", ""); fs.BoolVar(&c.Legacy, "legacy", false, "") }
      func cmd() *cobra.Command { c := &Config{}
      x := &cobra.Command{RunE: func(*cobra.Command, []string) error { if v := os.Getenv("«M1|M2»"); v != "" { c.Mode = v }; return outside.Run(&R{cfg: c}) }}; c.AddFlags(x.Flags()); return x }
      func main() { cmd().Execute() }`,
  ],
  [
    'what overrides a package-level flag',
    deciding(
      `return cfg.Mode + svc.Annotations["a"]`,
      `type Config struct{ Mode string; Legacy bool }
      var cfg Config
      func init() { flag.StringVar(&cfg.Mode, "mode", "x", ""); flag.BoolVar(&cfg.Legacy, "legacy", false, "") }
      func main() { flag.Parse(); if cfg.Legacy { cfg.Mode = "«a|b»" } }`,
    ),
  ],
  [
    'the default in a package-level struct',
    deciding(
      `return cfg.Mode + svc.Annotations["a"]`,
      `type Config struct{ Mode string }
      var cfg = Config{Mode: "«x|y»"}
      func init() { flag.StringVar(&cfg.Mode, "mode", cfg.Mode, "") }`,
    ),
  ],
  [
    'an alias of a flag',
    `type R struct { cfg *Config }
      func (r *R) decide(svc *api.Service) string {
      if v := svc.Annotations["a"]; v != "" { return v }; return r.cfg.Mode
      }
      type Config struct { Mode string; Other string; Legacy bool }
      func (c *Config) AddFlags(fs *pflag.FlagSet) { «|fs.StringVar(&c.Mode, "old-mode", "x", "");» fs.StringVar(&c.Mode, "mode", "x", "") }
      func main() { c := &Config{}; c.AddFlags(pflag.CommandLine); outside.Run(&R{cfg: c}) }`,
  ],
  [
    'a flag beside envconfig',
    `import "github.com/kelseyhightower/envconfig"
      type R struct { cfg Config }
      func (r *R) decide(svc *api.Service) string {
      return r.cfg.Mode + svc.Annotations["a"]
      }
      type Config struct { Mode string }
      func main() { var c Config; envconfig.Process("app", &c); flag.StringVar(&c.Mode, "«mode|kind»", c.Mode, ""); flag.Parse(); run(&R{cfg: c}) }`,
  ],
  [
    'how a variable from envconfig is normalised',
    `import "github.com/kelseyhightower/envconfig"
      type R struct { cfg Config }
      func (r *R) decide(svc *api.Service) string {
      return r.cfg.Mode + svc.Annotations["a"]
      }
      type Config struct { Mode string \`envconfig:"MODE"\` }
      func main() { var c Config; envconfig.Process("", &c); «|c.Mode = strings.ToLower(c.Mode);» run(&R{cfg: c}) }`,
  ],
  [
    'whether a flag or the file wins',
    `import "sigs.k8s.io/yaml"
      type R struct { cfg Config }
      func (r *R) decide(svc *api.Service) string {
      return r.cfg.Mode + svc.Annotations["a"]
      }
      type Config struct { Mode string \`json:"mode"\` }
      var m = flag.String("mode", "", "")
      func main() { var c Config; b, _ := os.ReadFile("c"); yaml.Unmarshal(b, &c)
      if «*m != ""|c.Mode == ""» { c.Mode = *m }; run(&R{cfg: c}) }`,
  ],
  [
    'a wrapper of gates',
    deciding(
      `if Enabled(G) { return svc.Annotations["a"] }; return ""`,
      `const G featuregate.Feature = "G"
      const H featuregate.Feature = "H"
      var gates = featuregate.NewFeatureGate()
      var defaults = map[featuregate.Feature]featuregate.FeatureSpec{G: {Default: false}, H: {Default: true}}
      func init() { gates.Add(defaults) }
      func Enabled(f featuregate.Feature) bool { return gates.Enabled(f)«| && gates.Enabled(H)» }`,
    ),
  ],
  [
    'what a table of gates falls back on',
    deciding(
      `if on(Foo) { return svc.Annotations["a"] }; return svc.Annotations["b"]`,
      `type Feature string
      const Foo Feature = "Foo"
      var given = map[Feature]bool{}
      func on(f Feature) bool { if v, ok := given[f]; ok { return v }; return «false|true» }
      func main() { for _, f := range strings.Split(os.Getenv("FEATURES"), ",") { given[Feature(f)] = true } }`,
    ),
  ],
  [
    'a set of gates',
    deciding(
      `if _, ok := enabled[Foo]; ok { return svc.Annotations["a"] }; return svc.Annotations["b"]`,
      `type Feature string
      const Foo Feature = "Foo"
      var enabled = map[Feature]struct{}{«Foo: {}|»}`,
    ),
  ],
  [
    'a branch on options that come through a function value',
    `var all = flag.Bool("all", false, "")
      type Options struct{ All bool }
      type Option func(*Options)
      func WithAll(b bool) Option { return func(o *Options) { o.All = b } }
      var defaults = Options{}
      func Process(opts ...Option) Options { o := defaults; for _, f := range opts { f(&o) }; return o }
      type hook struct{ all bool }
      func setup(opts ...Option) { o := Process(opts...); outside.Serve(&hook{all: o.All}) }
      func (h *hook) decide(svc *api.Service) string { if h.all { return svc.Annotations["«a|b»"] }
      return svc.Spec.Type }
      type CB struct{ Setup func(opts ...Option) }
      func main() { cb := CB{Setup: setup}; cb.Setup(WithAll(*all)) }`,
  ],
  [
    'a branch that the only caller rules out',
    `func decide(svc *api.Service, strict bool) string { if strict { return svc.Annotations["«a|b»"] }
      return svc.Spec.Type }
      func main() { decide(nil, false) }`,
  ],
  [
    'an annotation in a tag',
    `type C struct { On string \`annotation:"«a|b»"\`; svc *api.Service }
      func (c *C) fill(an map[string]string) { v := reflect.ValueOf(c).Elem()
      for i := range v.NumField() { k := v.Type().Field(i).Tag.Get("annotation")
      if s, ok := an[k]; ok { v.Field(i).SetString(s) } } }
      func (c *C) decide() bool { return c.On == "true" && c.svc.Spec.Type == "x" }
      func Handle(svc *api.Service) bool { c := &C{svc: svc}; c.fill(svc.Annotations); return c.decide() }`,
  ],
  [
    'the keys that another module is asked about',
    deciding(`v, _ := keys.Get(svc.Annotations); return v`, `var keys = outside.Keys{"«a|b»", "old"}`),
  ],
  [
    'the keys that a vendored method reads',
    deciding(`v, _ := keys.Get(svc.Annotations); return v`, `var keys = outside.Keys{"«a|b»", "old"}`),
    {
      'go.mod': 'module example.com/c\nrequire example.org/outside v1.0.0\n',
      'vendor/modules.txt': '# example.org/outside v1.0.0\n## explicit\nexample.org/outside\n',
      'vendor/example.org/outside/o.go':
        'package outside\ntype Keys []string\nfunc (p Keys) Get(m map[string]string) (string, bool) { for _, k := range p { if v, ok := m[k]; ok { return v, true } }; return "", false }',
    },
  ],
  [
    'the default of a config map that is named Labels',
    `type Ex struct { Labels map[string]string \`json:"labels"\` }
      type Cfg struct { Ex Ex \`json:"exceptions"\` }
      type I struct{ cfg Cfg }
      func (i *I) decide(svc *api.Service) bool { for k, v := range i.cfg.Ex.Labels { if svc.Labels[k] == v { return true } }; return false }
      func main() { c := Cfg{Ex: Ex{Labels: map[string]string{"«a|b»": "x"}}}
      b, _ := os.ReadFile("f"); json.Unmarshal(b, &c); (&I{cfg: c}).decide(nil) }`,
  ],
])('sees a change in %s', async (_, code, files = {}) => expect(await edited(code, files)).not.toEqual(QUIET));

test.each([
  [
    'callers trade places',
    `var fa = flag.String("fa", "1", "")
      var fb = flag.String("fb", "2", "")
      func decide(svc *api.Service, def string) string { if v, ok := svc.Annotations["a"]; ok { return v }
      return def }
      «func p(s *api.Service) { decide(s, *fa) }
      func q(s *api.Service) { decide(s, *fb) }|func q(s *api.Service) { decide(s, *fb) }
      func p(s *api.Service) { decide(s, *fa) }»`,
  ],
  [
    'a guarded setter is wrapped',
    deciding(
      `return mode + svc.Annotations["a"]`,
      `var mode = "lax"
      func useStrict() { mode = "strict" }
      var strict = flag.Bool("strict", false, "")
      func main() { flag.Parse(); if *strict { «useStrict()|setup()» } }
      «|func setup() { useStrict() }»`,
    ),
  ],
  [
    'overrides trade places',
    deciding(
      `return *mode + svc.Annotations["a"]`,
      `var mode = flag.String("mode", "x", "")
      var legacy = flag.Bool("legacy", false, "")
      «func a() { flag.Set("mode", "p") }
      func b() { flag.Set("mode", "q") }|func b() { flag.Set("mode", "q") }
      func a() { flag.Set("mode", "p") }»
      func main() { if *legacy { a() } else { b() } }`,
    ),
  ],
  [
    'another variable is set from this one',
    deciding(
      `return os.Getenv("PROXY") + svc.Annotations["a"]`,
      `func main() { «|os.Setenv("CHILD_PROXY", os.Getenv("PROXY"));» flag.Parse() }`,
    ),
  ],
  [
    'the parameter of a Set method is renamed',
    deciding(
      `return string(m) + svc.Annotations["a"]`,
      `type mode string
      var m mode
      func (x *mode) String() string { return "" }
      func (x *mode) Set(«s|value» string) error { *x = mode(«s|value»); return nil }
      func main() { flag.Var(&m, "mode", "") }`,
    ),
  ],
])('is quiet when %s', async (_, code) => expect(await edited(code)).toEqual(QUIET));

test('a test on a variable is not its default', async () => {
  const code = deciding(
    'return m',
    `var m string
    func init() { m = os.Getenv("P"); if v := os.Getenv("Q"); v != "" { m = v } }`,
  );
  expect((await inputsOf(code)).sort()).toEqual(['env:P=', 'env:Q=']);
});

test('a return after --version guards nothing', async () => {
  const code = deciding(
    'return mode + svc.Spec.Type',
    `var mode = "a"
    var version = flag.Bool("version", false, "")
    func use() { mode = "b" }
    func run() error { if *version { return nil }; use(); return nil }`,
  );
  expect(await inputsOf(code)).toEqual(['field:Service.spec.type']);
});

test.each([
  [
    'which of two mirrored parameters is tested',
    `func decide(svc *api.Service, x, y bool) string { if «x|y» { return svc.Annotations["a"] }
      return svc.Annotations["b"] }
      func main() { decide(nil, true, false); decide(nil, false, true) }`,
  ],
  [
    'whether a setter of a flag is guarded',
    `var class = flag.String("class", "alb", "")
      var on = flag.Bool("enable", true, "")
      var def = "internal"
      func decide(svc *api.Service) string {
      if v := svc.Annotations["a"]; v != "" { return v }; return def
      }
      func main() { «set(*class)|if *on { set(*class) }» }
      func set(c string) { def = c }`,
  ],
  [
    'which return of a builder a flag picks',
    `var class = flag.String("class", "alb", "")
      var strict = flag.Bool("strict", false, "")
      var hook = flag.Bool("webhook", false, "")
      type R struct{ class string; strict bool }
      func (r *R) decide(svc *api.Service) bool { if v, ok := svc.Annotations["a"]; ok { return v == r.class }
      return !r.strict }
      func (r *R) Reconcile(svc *api.Service) { if r.decide(svc) { outside.Do() } }
      func main() { outside.Serve(build()) }
      func build() *R { if «|!»*hook { return &R{class: "nlb", strict: true} }
      return &R{class: *class, strict: *strict} }`,
  ],
  [
    'Set on a flag set in a variable',
    `var class string
      func decide(svc *api.Service) string {
      return svc.Annotations["a"] + class
      }
      func main() { fs := pflag.CommandLine; fs.StringVar(&class, "class", "alb", ""); fs.Set("class", "«a|b»") }`,
  ],
])('sees %s', async (_, code) => expect(await edited(code)).not.toEqual(QUIET));

test.each([
  [
    'both instances get the same guard',
    `var class = flag.String("class", "alb", "")
      var strict = flag.Bool("strict", false, "")
      var on = flag.Bool("enable", true, "")
      var hook = flag.Bool("webhook", false, "")
      type R struct{ class string; strict bool }
      func (r *R) decide(svc *api.Service) bool { if v, ok := svc.Annotations["a"]; ok { return v == r.class }
      return !r.strict }
      func (r *R) Reconcile(svc *api.Service) { if r.decide(svc) { outside.Do() } }
      func NewR(c string, s bool) *R { return &R{class: c, strict: s} }
      func main() { «|if *on {» outside.Serve(NewR(*class, *strict))
      if *hook { outside.Hook(NewR("nlb", true)) } «|}» }`,
  ],
  [
    'an else becomes an early return',
    `var class = flag.String("class", "alb", "")
      var strict = flag.Bool("strict", false, "")
      var hook = flag.Bool("webhook", false, "")
      type R struct{ class string; strict bool }
      func (r *R) decide(svc *api.Service) bool { if v, ok := svc.Annotations["a"]; ok { return v == r.class }
      return !r.strict }
      func (r *R) Reconcile(svc *api.Service) { if r.decide(svc) { outside.Do() } }
      func NewR(c string, s bool) *R { return &R{class: c, strict: s} }
      func main() { outside.Serve(build()) }
      func build() *R { if *hook { return NewR("nlb", true) }« else { return NewR(*class, *strict) }|
      return NewR(*class, *strict)» }`,
  ],
  [
    'a field that nothing sets is renamed',
    `type R struct{ «override|forced» *string }
      func (r *R) decide(svc *api.Service) string { if r.«override|forced» != nil { return *r.«override|forced» }; return svc.Annotations["a"] }
      func main() { outside.Serve(&R{}) }`,
  ],
  [
    'a function value is used to log',
    `type O struct{ v string }
      func decide(svc *api.Service, logf func(string, ...any)) string { o := O{v: svc.Annotations["a"]}
      «|logf("got %v", &o);» return o.v }`,
  ],
  [
    'UnmarshalJSON gains a log line',
    `type M struct{ V string }
      func (m *M) UnmarshalJSON(b []byte) error { m.V = norm(string(b)); return nil }
      func «norm|norm»(s string) string { «|log.Print(s);» return strings.ToLower(s) }
      func decide(svc *api.Service) string {
      var m M; json.Unmarshal([]byte(svc.Annotations["a"]), &m); return m.V
      }`,
  ],
])('stays quiet when %s', async (_, code) => expect(await edited(code)).toEqual(QUIET));
