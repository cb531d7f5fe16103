import { deciding, edited, inputsOf, QUIET } from '../../derive/controller.js';

test.each([
  [
    'a value passed along in a loop',
    deciding(`a, b, c := "", "", ""; for svc.Name != a { a = b; b = c; c = svc.Annotations["«a|b»"] }; return a`),
  ],
  [
    'a value passed along in a range',
    deciding(`a, b, c := "", "", ""; for range svc.Spec.Ports { a = b; b = c; c = svc.Annotations["«a|b»"] }
      return a + svc.Spec.Type`),
  ],
  [
    'the fourth state of a machine',
    deciding(`s := 0; for { switch s { case 0: if svc.Spec.Type == "x" {return "x"}; s = 1; case 1: s = 2
      case 2: s = 3; case 3: return svc.Annotations["«a|b»"] } }`),
  ],
  [
    'a step between states',
    deciding(`s := 0; for { switch s { case 0: if svc.Spec.Type == "x" {return "x"}; s = 1; case 1: s = 2
      case 2: s = «3|4»; case 3: return svc.Annotations["a"]; case 4: return svc.Annotations["b"] } }`),
  ],
  [
    'a state that a function moves on',
    deciding(
      `s := "a"; for _, p := range svc.Spec.Ports { if s == "d" && p.Number == «1|2» { return "y" }
      s = next(s) }; return svc.Spec.Type`,
      `func next(s string) string { switch s { case "a": return "b"; case "b": return "c" }; return "d" }`,
    ),
  ],
  [
    'recursion that counts',
    deciding(
      `return walk(svc, 0)`,
      `func walk(svc *api.Service, n int) string { if n == 4 { return svc.Annotations["«a|b»"] }
      if svc.Spec.Type == "" { return "" }; return walk(svc, n+1) }`,
    ),
  ],
  [
    'recursion over a list of keys',
    deciding(
      `return first(svc, []string{"x", "y", "z", "«a|b»"})`,
      `func first(svc *api.Service, ks []string) string { if len(ks) == 0 { return "" }
      if v, ok := svc.Annotations[ks[0]]; ok { return v }; return first(svc, ks[1:]) }`,
    ),
  ],
  [
    'what a loop defers',
    `func decide(svc *api.Service) (r string) { for _, k := range []string{"«a|b»"} { defer func() { r = svc.Annotations[k] }() }; return svc.Spec.Type }`,
  ],
])('sees a change in %s', async (_, code) => expect(await edited(code)).not.toEqual(QUIET));

test.each([
  [
    'a callee assigns an element',
    deciding(
      `s := []string{svc.Spec.Type}; fill(s, svc); return s[0]`,
      `func fill(s []string, svc *api.Service) { s[0] = svc.Annotations["«a|b»"] }`,
    ),
  ],
  [
    'a callee fills what make gave',
    deciding(
      `s := make([]string, 1); fill(s, svc); return s[0] + svc.Spec.Type`,
      `func fill(s []string, svc *api.Service) { s[0] = svc.Annotations["«a|b»"] }`,
    ),
  ],
  [
    'a callee writes through the address of an element',
    deciding(
      `s := []string{svc.Spec.Type}; fill(&s[0], svc); return s[0]`,
      `func fill(s *string, svc *api.Service) { *s = svc.Annotations["«a|b»"] }`,
    ),
  ],
  [
    'a method changes an element',
    deciding(
      `s := []t{{svc.Spec.Type}}; s[0].fill(svc); return s[0].v`,
      `type t struct{v string}
      func (x *t) fill(svc *api.Service) { x.v = svc.Annotations["«a|b»"] }`,
    ),
  ],
  [
    'another slice of the same elements is assigned',
    deciding(`s := []string{svc.Spec.Type}; u := s; u[0] = svc.Annotations["«a|b»"]; return s[0]`),
  ],
  [
    'a callee copies into it',
    deciding(
      `s := []string{svc.Spec.Type}; fill(s, svc); return s[0]`,
      `func fill(s []string, svc *api.Service) { copy(s, []string{svc.Annotations["«a|b»"]}) }`,
    ),
  ],
])('follows a slice when %s', async (_, code) =>
  expect((await edited(code)).added).toMatchObject([{ id: 'annotation:b' }]),
);

test.each([
  [
    'a local slice',
    deciding(
      `s := []string{svc.Annotations["a"], svc.Annotations["b"]}; order(s); return s[0]`,
      `func order(s []string) { sort.Slice(s, func(i, j int) bool { return s[i] «<|>» s[j] }) }`,
    ),
  ],
  [
    'a field of the object',
    deciding(
      `s := svc.Spec.Ports; order(s); return s[0].Protocol`,
      `func order(s []api.Port) { sort.Slice(s, func(i, j int) bool { return s[i].Number «<|>» s[j].Number }) }`,
    ),
  ],
])('sees the order in which a callee sorts %s', async (_, code) =>
  expect((await edited(code)).logic).toMatchObject([{ function: '.:order' }]),
);

test.each([
  ['the object', deciding(`«|outside.Default(svc);» return svc.Annotations["a"]`)],
  ['a map', deciding(`m := map[string]string{"k": svc.Annotations["a"]}; «|outside.Merge(m);» return m["k"]`)],
  ['the annotations', deciding(`«|outside.Merge(svc.Annotations);» return svc.Annotations["a"]`)],
])('another module that may change %s is unresolved', async (_, code) => {
  const { added, removed } = await edited(code);
  expect({ added, removed }).toMatchObject({ added: [{ kind: 'unresolved' }], removed: [] });
});

test('another module that only reports on the object is left out', async () => {
  expect(await inputsOf(deciding('outside.RecordSeen(svc); return svc.Annotations["a"]'))).toEqual(['annotation:a']);
});

test('a setter changes what is read after it', async () => {
  expect(await inputsOf(deciding('svc.SetAnnotations(svc.Labels); return svc.Annotations["a"]'))).toContain('label:a');
});

test.each([
  [
    'what the decision puts into a context',
    deciding(
      `ctx := context.WithValue(context.Background(), key{}, svc.Annotations["«a|b»"])
      return ctx.Value(key{}).(string) + svc.Spec.Type`,
      `type key struct{}`,
    ),
  ],
  [
    'a flag that reaches it in a context',
    `type key struct{}
      var mode = flag.String("mode", "«a|b»", "")
      func main() { decide(context.WithValue(context.Background(), key{}, *mode), nil) }
      func decide(ctx context.Context, svc *api.Service) string { return ctx.Value(key{}).(string) + svc.Spec.Type }`,
  ],
  [
    'a method of a type argument',
    deciding(
      `return read[x](svc) + svc.Spec.Type`,
      `type x struct{}
      func (x) Key() string { return "«a|b»" }
      func read[T interface{Key() string}](svc *api.Service) string { var z T; return svc.Annotations[z.Key()] }`,
    ),
  ],
  [
    'which type argument is given',
    deciding(
      `return read[«x|y»](svc) + svc.Spec.Type`,
      `type x struct{}
      func (x) Key() string { return "a" }
      type y struct{}
      func (y) Key() string { return "b" }
      func read[T interface{Key() string}](svc *api.Service) string { var z T; return svc.Annotations[z.Key()] }`,
    ),
  ],
  [
    'the type argument of an assertion',
    deciding(
      `var v any; json.Unmarshal([]byte(svc.Annotations["a"]), &v); if is[«string|bool»](v) { return "x" }
      return ""`,
      `func is[T any](v any) bool { _, ok := v.(T); return ok }`,
    ),
  ],
  [
    'a conversion that cuts a number short',
    deciding(`if «int32|int8»(svc.Spec.Ports[0].Number) > 0 { return "x" }; return ""`),
  ],
])('sees a change in %s', async (_, code) => expect(await edited(code)).not.toEqual(QUIET));

test.each([
  [
    'a sum is reordered',
    deciding(
      `p := svc.Spec.Ports; if «p[0].Number + p[1].Number|p[1].Number + p[0].Number» > 3 { return "x" }; return ""`,
    ),
  ],
  [
    'CutPrefix replaces HasPrefix and TrimPrefix',
    deciding(
      `v := svc.Annotations["a"]; «if strings.HasPrefix(v, "p") { return strings.TrimPrefix(v, "p") }|if r, ok := strings.CutPrefix(v, "p"); ok { return r }»; return ""`,
    ),
  ],
  [
    'SplitSeq replaces Split',
    deciding(
      `for «_, v := range strings.Split|v := range strings.SplitSeq»(svc.Annotations["a"], ",") { if v == "x" { return "x" } }; return ""`,
    ),
  ],
  [
    'Contains replaces an index of 0 or more',
    deciding(
      `if «strings.Index(svc.Annotations["a"], "x") >= 0|strings.Contains(svc.Annotations["a"], "x")» { return "x" }; return ""`,
    ),
  ],
  [
    'Contains replaces an index other than -1',
    deciding(
      `if «strings.Index(svc.Annotations["a"], "x") != -1|strings.Contains(svc.Annotations["a"], "x")» { return "x" }; return ""`,
    ),
  ],
  [
    'ReplaceAll replaces Replace',
    deciding(
      `return «strings.Replace(svc.Annotations["a"], "a", "b", -1)|strings.ReplaceAll(svc.Annotations["a"], "a", "b")»`,
    ),
  ],
  [
    'min replaces an if',
    `func decide(svc *api.Service) int { n := svc.Spec.Ports[0].Number; «if n > 5 { n = 5 }|n = min(n, 5)»
      return n }`,
  ],
  [
    'Itoa replaces Sprintf',
    deciding(`return «fmt.Sprintf("%d", svc.Spec.Ports[0].Number)|strconv.Itoa(svc.Spec.Ports[0].Number)»`),
  ],
])('is quiet when %s', async (_, code) => expect(await edited(code)).toEqual(QUIET));

test.each([
  [
    'nil against a pointer to false',
    `import "k8s.io/utils/ptr"
      func decide(svc *api.Service) *bool { if svc.Annotations["a"] == "y" { return ptr.To(true) }
      return «nil|ptr.To(false)» }`,
  ],
  [
    'an array that a callee has only a copy of',
    deciding(
      `a := [2]string{svc.Annotations["«a|b»"], "x"}; n := mask(a); return a[0] + n + svc.Spec.Type`,
      `func mask(a [2]string) string { a[0] = "z"; return a[0] }`,
    ),
  ],
  [
    'what a short copy leaves',
    deciding(
      `s := []string{"x", svc.Annotations["«a|b»"]}; copy(s, []string{svc.Spec.Type}); return strings.Join(s, ",")`,
    ),
  ],
  [
    'a loop whose bound a callee changes',
    deciding(
      `q := &queue{n: 1}; r := svc.Spec.Type
      for i := 0; i < q.n; i++ { if i == 1 { r = svc.Annotations["«a|b»"] }; q.grow() }; return r`,
      `type queue struct{ n int }
      func (q *queue) grow() { if q.n < 2 { q.n++ } }`,
    ),
  ],
])('keeps sight of %s', async (_, code) => expect(await edited(code)).not.toEqual(QUIET));

test.each([
  [
    'a helper is taken out',
    `func decide(svc *api.Service) int { m := 0
      for _, p := range svc.Spec.Ports { «if p.Number > m { m = p.Number }|m = larger(m, p.Number)» }; return m }
      func larger(a, b int) int { if b > a { return b }; return a }`,
  ],
  [
    'state is added for the log',
    deciding(
      `r := ""; «|a, b := false, false;» for _, p := range svc.Spec.Ports { r += p.Protocol; «|if !a { log.Print("x"); a = true }; if !b { log.Print("y"); b = true }» }; return r`,
    ),
  ],
  [
    'its length is worked out before it',
    deciding(
      `«|n := len(svc.Spec.Ports);» for i := 0; i < «len(svc.Spec.Ports)|n»; i++ { if svc.Spec.Ports[i].Number == 80 { return "x" } }; return ""`,
    ),
  ],
])('a loop is as before when %s', async (_, code) => expect(await edited(code)).toEqual(QUIET));
