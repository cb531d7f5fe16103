import { deciding, edited, inputsOf, QUIET } from '../derive/controller.js';

const GATES = `const G featuregate.Feature = "G"
var gates = featuregate.NewFeatureGate()`;

test.each([
  [
    'flag.Set',
    deciding(
      `return *mode + svc.Annotations["a"]`,
      `var mode = flag.String("mode", "x", "")
      func main() { flag.Set("mode", "«a|b»"); flag.Parse() }`,
    ),
  ],
  [
    'the Set of a flag that is looked up',
    deciding(
      `return *mode + svc.Annotations["a"]`,
      `var mode = flag.String("mode", "x", "")
      func main() { flag.Lookup("mode").Value.Set("«a|b»"); flag.Parse() }`,
    ),
  ],
  [
    'NoOptDefVal',
    deciding(
      `return *mode + svc.Annotations["a"]`,
      `var mode = pflag.String("mode", "x", "")
      func main() { pflag.Lookup("mode").NoOptDefVal = "«a|b»" }`,
    ),
  ],
  [
    'os.Setenv',
    deciding(`return os.Getenv("MODE") + svc.Annotations["a"]`, `func main() { os.Setenv("MODE", "«a|b»") }`),
  ],
  [
    'the callback of flag.Func',
    deciding(
      `return mode + svc.Annotations["a"]`,
      `var mode = "x"
      func main() { flag.Func("mode", "", func(s string) error { mode = «s|strings.ToLower(s)»; return nil }) }`,
    ),
  ],
  [
    'SetFromMap',
    deciding(
      `if gates.Enabled(G) { return svc.Annotations["a"] }; return ""`,
      `${GATES}
      var table = map[featuregate.Feature]featuregate.FeatureSpec{G: {Default: false}}
      func init() { gates.Add(table); gates.SetFromMap(map[string]bool{string(G): «false|true»}) }`,
    ),
  ],
  [
    'a gate that is set by text',
    deciding(
      `if gates.Enabled(G) { return svc.Annotations["a"] }; return ""`,
      `${GATES}
      var table = map[featuregate.Feature]featuregate.FeatureSpec{G: {Default: false}}
      func init() { gates.Add(table); gates.Set("G=«false|true»") }`,
    ),
  ],
  [
    'a gate that is set by Sprintf',
    deciding(
      `if gates.Enabled(G) { return svc.Annotations["a"] }; return ""`,
      `${GATES}
      var table = map[featuregate.Feature]featuregate.FeatureSpec{G: {Default: false}}
      func init() { gates.Add(table); gates.Set(fmt.Sprintf("%s=«false|true»", G)) }`,
    ),
  ],
  [
    'LockToDefault',
    deciding(
      `if gates.Enabled(G) { return svc.Annotations["a"] }; return ""`,
      `${GATES}
      var table = map[featuregate.Feature]featuregate.FeatureSpec{G: {Default: true«|, LockToDefault: true»}}
      func init() { gates.Add(table) }`,
    ),
  ],
  [
    'an Enable method of the source',
    deciding(
      `if gates.Enabled(G) { return svc.Annotations["a"] }; return ""`,
      `type Feature string
      const G Feature = "G"
      type featureGates struct{ m map[Feature]bool }
      func (g *featureGates) Enabled(f Feature) bool { return g.m[f] }
      func (g *featureGates) Enable(f Feature) { g.m[f] = true }
      var gates = &featureGates{map[Feature]bool{G: false}}
      func main() { «|gates.Enable(G)» }`,
    ),
  ],
  [
    'an Enabled method of the source',
    deciding(
      `if gates.Enabled(G) { return svc.Annotations["a"] }; return ""`,
      `type Feature string
      const G Feature = "G"
      type featureGates struct{ m map[Feature]bool }
      func (g *featureGates) Enabled(f Feature) bool { v, ok := g.m[f]; if !ok { return false }; return «v|!v» }
      var gates = &featureGates{map[Feature]bool{G: false}}`,
    ),
  ],
])('sees a change in %s', async (_, code) => expect((await edited(code)).logic).not.toEqual([]));

test('is quiet when the same call switches another gate', async () => {
  const code = deciding(
    'if gates.Enabled(G) { return "x" }; return ""',
    `${GATES}
    func init() { gates.Set("G=true,H=«false|true»") }`,
  );
  expect(await edited(code)).toEqual(QUIET);
});

test('is quiet when something other than a flag is set under the same name', async () => {
  const code = deciding(
    'return *mode',
    `var mode = flag.String("mode", "x", "")
    func main() { outside.Header().Set("mode", "«a|b»") }`,
  );
  expect(await edited(code)).toEqual(QUIET);
});

test('flag.Func defines a flag', async () => {
  const code = deciding(
    'return mode',
    `var mode string
    func main() { flag.Func("mode", "", func(s string) error { mode = s; return nil }) }`,
  );
  expect(await inputsOf(code)).toEqual(['flag:mode']);
});
