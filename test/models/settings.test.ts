import { BY_MODE, deciding, edited, inputsOf, QUIET } from '../derive/controller.js';

test.each([
  [
    'when a setter is called',
    `${BY_MODE}
      func (r *R) SetMode(m string) { r.mode = m }
      func main() { s := flag.Bool("strict", false, ""); flag.Parse(); r := &R{mode: "x"}
      if «*s|!*s» { r.SetMode("strict") }; r.decide(nil) }`,
  ],
  [
    'when a handler is registered',
    `type R struct{ fs []func(*api.Service) string }
      func (r *R) decide(svc *api.Service) string {
      for _, f := range r.fs { if v := f(svc); v != "" { return v } }; return svc.Spec.Type
      }
      func fa(svc *api.Service) string { return svc.Annotations["a"] }
      func (r *R) Add(f func(*api.Service) string) { r.fs = append(r.fs, f) }
      func main() { s := flag.Bool("strict", false, ""); flag.Parse(); r := &R{}; if «*s|!*s» { r.Add(fa) }
      r.decide(nil) }`,
  ],
  [
    'when an option is given',
    `${BY_MODE}
      type Option func(*R)
      func WithMode(m string) Option { return func(r *R) { r.mode = m } }
      func New(o ...Option) *R { r := &R{mode: "x"}; for _, f := range o { f(r) }; return r }
      func main() { m := flag.Bool("strict", false, ""); flag.Parse(); var os []Option
      if «*m|!*m» { os = append(os, WithMode("strict")) }; New(os...).decide(nil) }`,
  ],
  [
    'when a package-level setter is called',
    deciding(
      `return svc.Annotations[prefix + "/a"]`,
      `var prefix = "x.io"
      func setPrefix(p string) { prefix = p }
      func main() { l := flag.Bool("legacy", false, ""); flag.Parse(); if «*l|!*l» { setPrefix("old.io") }
      decide(nil) }`,
    ),
  ],
  [
    'whether an option is given at all',
    `${BY_MODE}
      type Option func(*R)
      func Strict() Option { return func(r *R) { r.mode = "strict" } }
      func New(o ...Option) *R { r := &R{mode: "x"}; for _, f := range o { f(r) }; return r }
      func main() { New(«|Strict()»).decide(nil) }`,
  ],
  [
    'which part of a package-level struct is read',
    deciding(
      `return c.«A|B».Mode + svc.Annotations["a"]`,
      `type O struct{ Mode string }
      type Cfg struct{ A, B O }
      var c Cfg
      func main() { flag.StringVar(&c.A.Mode, "a", "", ""); flag.StringVar(&c.B.Mode, "b", "", ""); flag.Parse(); decide(nil) }`,
    ),
  ],
  [
    'how a flag is normalised',
    deciding(
      `return m + svc.Annotations["a"]`,
      `var m string
      func init() { flag.StringVar(&m, "mode", "x", "") }
      func main() { flag.Parse(); m = strings.«ToLower|ToUpper»(m); decide(nil) }`,
    ),
  ],
  [
    'the default of an envconfig field',
    `import "github.com/kelseyhightower/envconfig"
      func decide(svc *api.Service) string {
      return cfg.Mode + svc.Annotations["a"]
      }
      type Cfg struct{ Mode string \`default:"«x|y»"\` }
      var cfg Cfg
      func main() { envconfig.Process("app", &cfg) }`,
  ],
  [
    'the prefix of envconfig',
    `import "github.com/kelseyhightower/envconfig"
      func decide(svc *api.Service) string {
      return cfg.Mode + svc.Annotations["a"]
      }
      var cfg struct{ Mode string \`envconfig:"MODE" default:"x"\` }
      func main() { envconfig.Process("«app|ctl»", &cfg) }`,
  ],
  [
    'a default of viper',
    `import "github.com/spf13/viper"
      func decide(svc *api.Service) string {
      if v, ok := svc.Annotations["a"]; ok { return v }; return viper.GetString("mode")
      }
      func init() { viper.SetDefault("mode", "«x|y»") }`,
  ],
  [
    'how a flag parses its value',
    `func decide(svc *api.Service) bool {
      return slices.Contains(ns, svc.Spec.Type)
      }
      type l []string
      func (s *l) String() string { return "" }
      func (s *l) Set(v string) error { *s = append(*s, strings.Split(v, "«,|;»")...); return nil }
      var ns l
      func init() { flag.Var(&ns, "ns", "") }`,
  ],
  [
    'which file is embedded',
    `func decide(svc *api.Service) bool {
      return strings.Contains(list, svc.Namespace)
      }
      //go:embed «a|b».txt
      var list string`,
    { 'a.txt': 'x', 'b.txt': 'y' },
  ],
  [
    'what is made of a key behind state',
    `type report struct{ Off bool }
      func newReport(svc *api.Service, mode int) report { r := report{}
      r.Off = mode > 1 && svc.Annotations["a"] «==|!=» "x"; return r }
      func Handle(svc *api.Service, mode int) { r := newReport(svc, mode); r.decide() }
      func All(rs []report) { for _, r := range rs { r.decide() } }
      func (r *report) decide() bool { return !r.Off }`,
  ],
  [
    'a branch on a map that a stored method fills',
    `type conf struct{ cache map[string]bool; w *w }
      func newConf() *conf { return &conf{cache: make(map[string]bool)} }
      func (f *conf) Load(b []byte) { var o []string; json.Unmarshal(b, &o); m := make(map[string]bool)
      for _, i := range o { m[i] = true }; f.cache = m }
      func (f *conf) Get(n string) bool { return f.cache[n] }
      type w struct{ h func([]byte) }
      func newW(h func([]byte)) *w { return &w{h: h} }
      func (x *w) run() { b, _ := os.ReadFile("x"); x.h(b) }
      func (x *w) Watch() { go x.run() }
      func (f *conf) Start() { f.w = newW(f.Load); f.w.Watch() }
      type getter interface{ Get(string) bool }
      type mod struct{ c getter }
      func With(c getter) func(*mod) { return func(m *mod) { m.c = c } }
      func New(opts ...func(*mod)) *mod { m := &mod{}; for _, o := range opts { o(m) }; return m }
      func (m *mod) decide(svc *api.Service) string { if m.c.Get(svc.Name) { return svc.Annotations["«a|b»"] }
      return svc.Spec.Type }
      func main() { c := newConf(); c.Start(); New(With(c)).decide(nil) }`,
  ],
  [
    'a default that a scheme sets',
    `import "k8s.io/apimachinery/pkg/runtime"
      type Config struct{ Kind string }
      type V1 struct{ Kind string }
      func SetDefaults_V1(c *V1) { if c.Kind == "" { c.Kind = "«Issuer|Other»" } }
      func main() { s := runtime.NewScheme(); s.AddTypeDefaultingFunc(&V1{}, func(o interface{}) { SetDefaults_V1(o.(*V1)) }); v := &V1{}; s.Default(v); c := &Config{}; s.Convert(v, c, nil); flag.StringVar(&c.Kind, "kind", c.Kind, ""); flag.Parse(); decide(c, nil) }
      func decide(c *Config, svc *api.Service) string { return c.Kind + svc.Annotations["a"] }`,
  ],
  [
    'the stage of a gate',
    `import otel "go.opentelemetry.io/collector/featuregate"
      var G = otel.GlobalRegistry().MustRegister("x", otel.Stage«Alpha|Beta»)
      func decide(svc *api.Service) string {
      if G.IsEnabled() { return svc.Annotations["a"] }; return ""
      }`,
  ],
])('sees a change in %s', async (_, code) => expect(await edited(code)).not.toEqual(QUIET));

test.each([
  [
    'envconfig',
    `import "github.com/kelseyhightower/envconfig"
      func decide(svc *api.Service) string {
      return cfg.LbMode + svc.Annotations["a"]
      }
      var cfg struct{ LbMode string \`split_words:"true"\` }
      func main() { envconfig.Process("app", &cfg) }`,
    'env:APP_LB_MODE=',
  ],
  [
    'kong',
    `import "github.com/alecthomas/kong"
      func decide(svc *api.Service) string {
      return c.Mode + svc.Annotations["a"]
      }
      var c struct{ Mode string \`name:"lb-mode" default:"x" help:"h"\` }
      func main() { kong.Parse(&c) }`,
    'flag:lb-mode=x',
  ],
  [
    'a map that is a flag',
    `func decide(svc *api.Service) bool {
      return ns[svc.Spec.Type]
      }
      type set map[string]bool
      func (s set) String() string { return "" }
      func (s set) Set(v string) error { s[v] = true; return nil }
      var ns = set{}
      func init() { flag.Var(ns, "ns", "") }`,
    'flag:ns=',
  ],
  [
    'a wrapper with a default',
    deciding(
      `return m + svc.Annotations["a"]`,
      `var m = env("MODE", "x")
      func env(k, d string) string { if v := os.Getenv(k); v != "" { return v }; return d }`,
    ),
    'env:MODE=x',
  ],
  [
    'k8s.io/utils/env',
    `import "k8s.io/utils/env"
      func decide(svc *api.Service) string {
      return env.GetString("MODE", "x") + svc.Annotations["a"]
      }`,
    'env:MODE=x',
  ],
  ['os.ExpandEnv', deciding(`return os.ExpandEnv("$MODE") + svc.Annotations["a"]`), 'env:MODE='],
  [
    'a duration',
    `func envDur(k string, def time.Duration) time.Duration { v, ok := os.LookupEnv(k); if !ok { return def }
      x, err := time.ParseDuration(v); if err != nil { return def }; return x }
      var dur = flag.Duration("d", envDur("D", 10*time.Second), "")
      func decide(svc *api.Service) bool { return *dur > 0 && svc.Annotations["a"] == "" }`,
    'env:D=10s',
  ],
  [
    'a cache of keys with a prefix',
    `var prefix = flag.String("prefix", "p", "")
      type entry struct{ Role string }
      type cache struct{ p string; m map[string]*entry; acct string }
      func (c *cache) Add(svc *api.Service) { e := &entry{}
      if v, ok := svc.Annotations[c.p+"/role"]; ok { if !strings.Contains(v, "arn:") { v = c.acct + v }
      e.Role = v }; c.m[svc.Name] = e }
      func main() { c := &cache{p: *prefix, m: map[string]*entry{}, acct: <-make(chan string)}
      outside.Watch(func(o any) { c.Add(o.(*api.Service)) }); c.decide(nil) }
      func (c *cache) decide(svc *api.Service) string { if e := c.m[svc.Name]; e != nil { return e.Role }
      return "" }`,
    'annotation:p/role[arn:]',
  ],
  [
    'a clock',
    `import "k8s.io/utils/clock"
      func decide(svc *api.Service, clk clock.Clock) bool { t, _ := time.Parse(time.RFC3339, svc.Annotations["a"]); return t.After(clk.Now()) }
      func main() { decide(nil, clock.RealClock{}) }`,
    'lookup:time.Now',
  ],
])('lists what is read through %s', async (_, code, symbol) => expect(await inputsOf(code)).toContain(symbol));

test('two parts of a package-level struct keep their own flags', async () => {
  const code = deciding(
    'return c.Int.Mode',
    `type O struct{ Mode string }
    func (o *O) Bind(fs *pflag.FlagSet, p string) { fs.StringVar(&o.Mode, p+"-mode", "x", "") }
    var c struct{ Int, Ext O }
    func main() { c.Int.Bind(pflag.CommandLine, "int"); c.Ext.Bind(pflag.CommandLine, "ext") }`,
  );
  expect(await inputsOf(code)).toEqual(['flag:int-mode=x']);
});

test('every literal of a struct counts', async () => {
  const code = `var a, b = flag.String("a", "x.io/a", ""), flag.String("b", "x.io/b", "")
    type cfg struct{ Key string }
    func Handle(svc *api.Service) { decide(cfg{*a}, svc); decide(cfg{*b}, svc) }
    func decide(c cfg, svc *api.Service) string { return svc.Annotations[c.Key] }`;
  expect((await inputsOf(code)).sort()).toEqual([
    'annotation:x.io/a',
    'annotation:x.io/b',
    'flag:a=x.io/a',
    'flag:b=x.io/b',
  ]);
});

test('the fields that two callers pass are not mismatched', async () => {
  const code = `type cfg struct{ prefix, name string }
    func Handle(svc *api.Service) { decide(cfg{"y/", "a"}, svc); decide(cfg{"x/", "b"}, svc) }
    func decide(c cfg, svc *api.Service) string { return svc.Annotations[c.prefix+c.name] }`;
  expect(await inputsOf(code)).toEqual(expect.arrayContaining(['annotation:y/a', 'annotation:x/b']));
});

test('a config file has the defaults that its scheme sets', async () => {
  const files = {
    'apis/config/v1alpha1/types.go': `package v1alpha1
      type Config struct{ Kind string \`json:"kind"\` }
      func SetDefaults_Config(c *Config) { if c.Kind == "" { c.Kind = "Issuer" } }`,
  };
  const code = `import "example.com/c/apis/config/v1alpha1"
    func decide(c *v1alpha1.Config) string { return c.Kind }`;
  expect(await inputsOf(code, files)).toEqual(['field:Config.kind=Issuer']);
});

test('a list that one row of a table leaves out is empty', async () => {
  const code = `type row struct{ Doc string; Aliases []string }
    var table = map[string]row{"a": {Doc: "x"}}
    var other = row{Aliases: []string{"b"}}
    func decide(svc *api.Service) string {
      for _, alias := range table["a"].Aliases { return svc.Annotations["p/"+alias] }
      return svc.Annotations["p/a"]
    }`;
  expect(await inputsOf(code)).toEqual(['annotation:p/a']);
});
