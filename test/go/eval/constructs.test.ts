import { deciding, edited, inputsOf, QUIET } from '../../derive/controller.js';

const A = 'svc.Annotations["a"]';
const B = 'svc.Annotations["b"]';
const FIRST_SET = '{ if v, ok := svc.Annotations[k]; ok { return v } }; return ""';
const BY_PORT = `type byPort []api.Port
func (b byPort) Less(i, j int) bool { return b[i].Number «<|>» b[j].Number }`;

test.each([
  ['a channel', deciding(`ch := make(chan string); go func() { ch <- ${A} }(); return <-ch`)],
  [
    'a range over a channel',
    deciding(`ch := make(chan string, 1); ch <- "a"; close(ch); for k := range ch ${FIRST_SET}`),
  ],
  ['WaitGroup.Go', deciding(`var wg sync.WaitGroup; r := ""; wg.Go(func() { r = ${A} }); wg.Wait(); return r`)],
  ['maps.Keys', deciding(`for k := range maps.Keys(map[string]int{"a": 1}) ${FIRST_SET}`)],
  ['slices.Values', deciding(`for k := range slices.Values([]string{"a"}) ${FIRST_SET}`)],
  ['slices.Backward', deciding(`for _, k := range slices.Backward([]string{"a"}) ${FIRST_SET}`)],
  ['slices.Insert', deciding(`for _, k := range slices.Insert([]string{"b"}, 0, "a") ${FIRST_SET}`)],
  [
    'a chain of objects',
    deciding(
      'return (&link{"x", &link{"y", &link{"a", nil}}}).get(svc)',
      `type link struct{ key string; next *link }
      func (l *link) get(svc *api.Service) string {
        if l == nil { return "" }; if v, ok := svc.Annotations[l.key]; ok { return v }; return l.next.get(svc)
      }`,
    ),
  ],
  [
    'a chain of closures',
    deciding(
      'return or("x", or("y", or("a", func(*api.Service) string { return "" })))(svc)',
      `func or(k string, next func(*api.Service) string) func(*api.Service) string {
        return func(svc *api.Service) string { if v, ok := svc.Annotations[k]; ok { return v }; return next(svc) }
      }`,
    ),
  ],
])('finds a key through %s', async (_, code) => expect(await inputsOf(code)).toContain('annotation:a'));

test.each(['i := range 3', 'i := 0; i < 3; i++'])('names the keys that `for %s` builds', async (header) => {
  const code = deciding(
    `for ${header} { if v, ok := svc.Annotations[fmt.Sprintf("r%d", i)]; ok { return v } }; return ""`,
  );
  expect(await inputsOf(code)).toEqual(['annotation:r0', 'annotation:r1', 'annotation:r2']);
});

test('a value from a context is unresolved', async () => {
  const code = 'func decide(ctx context.Context) any { return ctx.Value("mode") }';
  expect(await inputsOf(code)).toEqual(['unresolved:context.Value']);
});

test('kingpin takes several defaults', async () => {
  const code = deciding('return (*zones)[0]', 'var zones = kingpin.Flag("zone", "").Default("a", "b").Strings()');
  expect(await inputsOf(code)).toEqual(['flag:zone=a,b']);
});

test.each([
  [
    'what follows a second lookup of one name',
    deciding(`a, _ := os.ReadFile("a"); b, _ := os.ReadFile("b")
      if len(a) > 0 { return "1" }; if len(b) > 0 { return «"2"|"3"» }; return ""`),
  ],
  [
    'the second arm of a select',
    deciding('select { case <-a: return "1"; case <-b: return «"2"|"3"»; default: return "" }', 'var a, b chan int'),
  ],
  [
    'which unexported field gets which value',
    `type answer struct{ public, owned bool }
    func decide(svc *api.Service) answer { return answer{«public|owned»: ${A} == "x", «owned|public»: ${B} == "x"} }`,
  ],
  [
    'which unexported field is assigned which value',
    `type task struct{ a, b string }
    func (t *task) decide(svc *api.Service) { t.«a|b» = ${A}; t.«b|a» = ${B} }`,
  ],
  [
    'the answer after a panic',
    `func decide(svc *api.Service) (r string) { defer func() { if recover() != nil { r = «"1"|"2"» } }(); return ${A} }`,
  ],
  [
    'how a gate is tested',
    deciding(
      'if gates.Enabled("Fast") { return "1" }; return "2"',
      `type Feature string
      type Gates map[Feature]bool
      var gates = Gates{"Fast": true}
      func (g Gates) Enabled(f Feature) bool { return «|!»g[f] }`,
    ),
  ],
  ['a Less method', deciding('ports := svc.Spec.Ports; sort.Sort(byPort(ports)); return ports[0].Protocol', BY_PORT)],
  ['whether a list is sorted', deciding(`x := strings.Split(${A}, ","); «|sort.Strings(x);» return x[0]`)],
  [
    'whether a list is reversed',
    deciding(`x := []string{"a", "b"}; «|slices.Reverse(x);» for _, k := range x ${FIRST_SET}`),
  ],
  ['the format of a scan', deciding(`var n string; fmt.Sscanf(${A}, «"%s"|"v%s"», &n); return n`)],
  [
    'a default that decoding leaves in place',
    deciding(
      `c := options{Mode: «"1"|"2"»}; json.Unmarshal([]byte(${A}), &c); return c.Mode`,
      'type options struct{ Mode string }',
    ),
  ],
  [
    'whether an error is wrapped',
    deciding(
      `if errors.Is(fmt.Errorf(«"%w"|"%v"», errGone), errGone) { return ${A} + ${B} }; return ${B} + ${A}`,
      'var errGone error = errors.New("gone")',
    ),
  ],
])('reports a change of %s', async (_, code) => expect((await edited(code)).logic).not.toEqual([]));

test.each([
  ['a needless test of presence goes', deciding(`if v«, ok|» := ${A}; «ok && |»v == "x" { return "1" }; return ""`)],
  ['an absent key is spelled out', deciding(`«return ${A}|if v, ok := ${A}; ok { return v }; return ""»`)],
  ['a nil map is guarded against', deciding(`«|if svc.Annotations == nil { return "" };» return ${A}`)],
  ['a bound is written another way', deciding('if len(svc.Spec.Ports) «> 1|>= 2» { return "1" }; return ""')],
  [
    'a loop ranges over a length',
    deciding('for i := range «svc.Spec.Ports|len(svc.Spec.Ports)» { return svc.Spec.Ports[i].Protocol }; return ""'),
  ],
  [
    'a copy is edited for the log',
    deciding(`«|m := maps.Clone(svc.Annotations); delete(m, "a"); log.Print(m);» return ${A}`),
  ],
  [
    'an unexported field is renamed',
    `type answer struct{ «pub|public», owned bool }
    func decide(svc *api.Service) answer { return answer{«pub|public»: ${A} == "x", owned: ${B} == "x"} }`,
  ],
  [
    'calls are counted',
    `type task struct{ calls int }
    func (t *task) decide(svc *api.Service) string { «|t.calls++;» return ${A} }`,
  ],
  [
    'the results of a library are taken apart',
    `func decide(svc *api.Service) (bool, error) {
      «return strconv.ParseBool(${A})|b, err := strconv.ParseBool(${A}); if err != nil { return false, err }; return b, nil»
    }`,
  ],
])('is quiet when %s', async (_, code) => expect(await edited(code)).toEqual(QUIET));

test.each([
  ['a result', `mode, ok := svc.Annotations["a"]; _ = ok; return`, ['annotation:a']],
  [
    'a result above a label',
    `mode, ok := svc.Annotations["a"]; if ok { goto end }; mode = "x"\nend:\nreturn`,
    ['annotation:a'],
  ],
  [
    'nothing from an inner block',
    `mode = svc.Labels["l"]; { mode, ok := svc.Annotations["a"]; _, _ = mode, ok }; return`,
    ['label:l'],
  ],
  [
    'nothing from a closure',
    `mode = svc.Labels["l"]; func() { mode, ok := svc.Annotations["a"]; _, _ = mode, ok }(); return`,
    ['label:l'],
  ],
])(':= in the body of a function assigns %s', async (_, body, inputs) => {
  expect(await inputsOf(`func decide(svc *api.Service) (mode string) { ${body} }`)).toEqual(inputs);
});
