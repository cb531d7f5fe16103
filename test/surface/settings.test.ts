import { listed, surface } from './surfaces.js';

test.each([
  [
    'flag',
    'func main() { flag.Duration("wait", 90*time.Second, ""); flag.Bool("dry", false, "") }',
    ['flag:dry=false', 'flag:wait=1m30s'],
  ],
  [
    'pflag, with defaults in a struct',
    `type Options struct { Mode string; Port int }
var defaults = Options{Mode: "fast"}
func (o *Options) Bind(fs *pflag.FlagSet) { fs.StringVar(&o.Mode, "mode", defaults.Mode, ""); fs.IntVar(&o.Port, "port", defaults.Port, "") }`,
    ['flag:mode=fast', 'flag:port=0'],
  ],
  [
    'kingpin, behind a binder',
    `type binder struct { app *kingpin.Application }
func (b *binder) Bool(name string, on bool, to *bool) {
  if on { b.app.Flag(name, "").Default("true").BoolVar(to) } else { b.app.Flag(name, "").Default("false").BoolVar(to) }
}
func (b *binder) Wait(name string, d time.Duration, to *time.Duration) { b.app.Flag(name, "").Default(d.String()).DurationVar(to) }
func bind(b *binder) { var x, y bool; var d time.Duration; b.Bool("a", true, &x); b.Bool("b", false, &y); b.Wait("c", time.Minute, &d) }`,
    ['flag:a=true', 'flag:b=false', 'flag:c=1m0s'],
  ],
  [
    'urfave/cli',
    'var flags = []cli.Flag{&cli.StringFlag{Name: "mode", Value: "fast", EnvVars: []string{"MODE"}}}',
    ['env:MODE', 'flag:mode=fast'],
  ],
  [
    'tags',
    'type Options struct { Mode string `long:"mode" env:"MODE" default:"fast"` }',
    ['env:MODE=fast', 'flag:mode=fast'],
  ],
  [
    'two programs',
    'func one() { flag.Int("port", 1, "") }\nfunc two() { flag.Int("port", 2, "") }',
    ['flag:port=1 or 2'],
  ],
  [
    'a table of gates',
    `const Fast featuregate.Feature = "Fast"
var defaults = map[featuregate.Feature]featuregate.FeatureSpec{Fast: {Default: true}, "Slow": {PreRelease: featuregate.Alpha}}`,
    ['gate:Fast=true', 'gate:Slow=false'],
  ],
  [
    'the default of a flag for gates',
    'func main() { flag.String("feature-gates", "A=true,B=false", "") }',
    ['flag:feature-gates=A=true,B=false', 'gate:A=true', 'gate:B=false'],
  ],
  [
    'the environment, plainly and behind a wrapper',
    `func env(name, otherwise string) string { if v, ok := os.LookupEnv(name); ok { return v }; return otherwise }
func main() { region := os.Getenv("REGION"); if region == "" { region = "north" }; use(region, env("MODE", "fast"), os.Getenv("KEY")) }`,
    ['env:KEY=', 'env:MODE=fast', 'env:REGION=north'],
  ],
  [
    'a registry of variables',
    `type Var struct { Name, DefaultValue string }
func (v Var) Get() string { if text := os.Getenv(v.Name); text != "" { return text }; return v.DefaultValue }
func Register(name string, on bool) Var { return Var{Name: name, DefaultValue: strconv.FormatBool(on)} }
var sni = Register("AUTO_SNI", true)`,
    ['env:AUTO_SNI=true'],
  ],
  [
    'a config file',
    `type TLS struct { Verify bool \`json:"verify"\` }
type Config struct { Risk string \`json:"risk"\`; Workers int \`json:"workers"\`; TLS TLS \`json:"tls"\` }
func NewDefault() Config { return Config{Risk: "High", TLS: TLS{Verify: true}} }
func load(data []byte) { c := NewDefault(); json.Unmarshal(data, &c) }`,
    ['field:Config.risk=High', 'field:Config.tls.verify=true', 'field:Config.workers=0'],
  ],
  [
    'a config file that a template is handed inside another struct',
    `type Config struct { Risk string \`json:"risk"\` }
type TemplateConfig struct { Cfg Config \`json:"Cfg"\`; PID string \`json:"PID"\` }
func load(data []byte) TemplateConfig { var c Config; json.Unmarshal(data, &c); return TemplateConfig{Cfg: c} }`,
    ['field:Config.risk'],
  ],
  [
    'a config file without tags',
    `type leaseConfig struct { Seconds int }
type Config struct { Risk string; Lease leaseConfig; hidden bool }
type DialConfig struct { Retries int }
func newConfig() *Config { return &Config{Risk: "High"} }
func load(data []byte, dial DialConfig) { c := newConfig(); yaml.Unmarshal(data, c) }`,
    ['field:Config.Lease.Seconds', 'field:Config.Risk=High'],
  ],
])('finds the settings of %s', async (_, code, expected) => {
  expect(await listed(code)).toEqual(expected);
});

test('knows the other ways to write a flag', async () => {
  const code = 'func main() { pflag.StringP("mode", "m", "", ""); kingpin.Flag("once", "").Bool() }';
  expect((await surface(code)).symbols).toMatchObject([{ shorthand: 'm' }, { negatable: true, default: 'false' }]);
});

test('gives no default where a variable is filled in a way that it does not follow', async () => {
  const code = `type Options struct { Safe bool; Name string }
func load() *Options { o := &Options{Name: "x"}; o.Safe = outside.Safe(); return o }
func (o *Options) Bind(fs *pflag.FlagSet) { fs.BoolVar(&o.Safe, "safe", o.Safe, "") }`;
  expect(await listed(code)).toEqual(['flag:safe']);
});

test('gives no default for a flag that a scheme fills from a versioned config', async () => {
  const files = {
    'internal/apis/config/types.go':
      'package config\ntype Solver struct { Image string }\ntype Controller struct { Name string; Safe bool; Solver Solver }\nvar none = Controller{Name: "x"}',
    'cmd/options.go': `package cmd
import ("example.com/c/internal/apis/config"; "github.com/spf13/pflag")
func bind(fs *pflag.FlagSet, c *config.Controller) { fs.BoolVar(&c.Safe, "safe", c.Safe, ""); fs.StringVar(&c.Solver.Image, "image", c.Solver.Image, "") }
func run(fs *pflag.FlagSet) { bind(fs, &config.Controller{}) }`,
  };
  expect(await listed('', files)).toEqual(['flag:image', 'flag:safe']);
});

test('finds a config file that is decoded into what its defaults give', async () => {
  const files = {
    'config/config.go':
      'package config\ntype Config struct { Risk string `json:"risk"` }\nfunc NewDefault() Config { return Config{Risk: "High"} }',
    'load/load.go': `package load
import ("encoding/json"; "example.com/c/config")
func Read(data []byte) { to := config.NewDefault(); json.Unmarshal(data, &to) }`,
  };
  expect(await listed('', files)).toEqual(['field:Config.risk=High']);
});

test('knows a gate that is locked to its default', async () => {
  const code =
    'var defaults = map[featuregate.Feature]featuregate.FeatureSpec{"A": {Default: true, LockToDefault: true}, "B": {Default: true}}';
  expect((await surface(code)).symbols.map(({ locked }) => locked)).toEqual([true, undefined]);
});
