import { deciding, get, inputsOf, keys } from '../../derive/controller.js';

describe('calls', () => {
  test.each([
    [
      'a table of functions',
      deciding(
        `for _, rule := range rules { if v := rule(svc); v != "" { return v } }; return ""`,
        `var rules = []func(*api.Service) string{first, func(svc *api.Service) string { return ${get('b')} }}
       func first(svc *api.Service) string { return ${get('a')} }`,
      ),
      keys('a', 'b'),
    ],
    [
      'a map of functions filled by init',
      deciding(
        `return rules[svc.Spec.Type](svc)`,
        `var rules = map[string]func(*api.Service) string{}
       func register(name string, f func(*api.Service) string) { rules[name] = f }
       func init() { register("x", func(svc *api.Service) string { return ${get('a')} }) }`,
      ),
      ['field:Service.spec.type[x]', ...keys('a')],
    ],
    [
      'a slice that init appends to',
      deciding(
        `for _, k := range all { if v, ok := svc.Annotations[k]; ok { return v } }; return ""`,
        `var all = []string{"a"}\nfunc init() { all = append(all, "b") }`,
      ),
      keys('a', 'b'),
    ],
    [
      'a deferred closure',
      `func decide(svc *api.Service) (v string) { defer func() { if v == "" { v = ${get('b')} } }(); return ${get('a')} }`,
      keys('a', 'b'),
    ],
    [
      'a method expression',
      deciding(
        `f := reader.read; return f(reader{"a"}, svc)`,
        `type reader struct{ key string }\nfunc (r reader) read(svc *api.Service) string { return svc.Annotations[r.key] }`,
      ),
      keys('a'),
    ],
    [
      'a function type that satisfies an interface',
      deciding(
        `var r rule = ruleFunc(first); return r.apply(svc)`,
        `type rule interface{ apply(*api.Service) string }\ntype ruleFunc func(*api.Service) string
       func (f ruleFunc) apply(s *api.Service) string { return f(s) }\nfunc first(svc *api.Service) string { return ${get('a')} }`,
      ),
      keys('a'),
    ],
    [
      'a generic type',
      deciding(
        `return box[string]{key: "a"}.get(svc)`,
        `type box[T any] struct{ key string }\nfunc (b box[T]) get(svc *api.Service) T { return T(svc.Annotations[b.key]) }`,
      ),
      keys('a'),
    ],
    [
      'an embedded interface',
      deciding(
        `var r rule = wrapper{inner{}}; return r.apply(svc)`,
        `type rule interface{ apply(*api.Service) string }\ntype wrapper struct{ rule }\ntype inner struct{}
       func (inner) apply(svc *api.Service) string { return ${get('a')} }`,
      ),
      keys('a'),
    ],
    [
      'every implementation, where nothing says which',
      `type rule interface{ apply(*api.Service) string }
       func decide(r rule, svc *api.Service) string { return r.apply(svc) }
       type one struct{}\nfunc (one) apply(svc *api.Service) string { return ${get('a')} }
       type two struct{}\nfunc (two) apply(svc *api.Service) string { return ${get('b')} }`,
      ['unresolved:c.decide.parameter1', ...keys('a', 'b')],
    ],
    [
      'functional options',
      deciding(
        `return read(svc, "a", func(o *options) { o.prefix = "p/" })`,
        `type options struct{ prefix string }
       func read(svc *api.Service, key string, opts ...func(*options)) string {
         o := options{prefix: "default/"}; for _, apply := range opts { apply(&o) }; return svc.Annotations[o.prefix+key] }`,
      ),
      keys('p/a'),
    ],
    [
      'a closure given to a library',
      deciding(`v := ""; outside.Retry(func() error { v = ${get('a')}; return nil }); return v`),
      keys('a'),
    ],
    [
      'a goroutine',
      deciding(`var v string; var wg sync.WaitGroup; go func() { v = ${get('a')}; wg.Done() }(); wg.Wait(); return v`),
      keys('a'),
    ],
    [
      'recursion',
      deciding(
        `return walk(svc, "a")`,
        `func walk(svc *api.Service, k string) string { if v, ok := svc.Annotations[k]; ok || k == "b" { return v }; return walk(svc, "b") }`,
      ),
      keys('a', 'b'),
    ],
    [
      'an iterator',
      deciding(
        `for k := range names { if v, ok := svc.Annotations[k]; ok { return v } }; return ""`,
        `func names(yield func(string) bool) { if !yield("a") { return }; yield("b") }`,
      ),
      keys('a', 'b'),
    ],
    [
      'a returned function',
      `func decide() func(*api.Service) bool { return func(svc *api.Service) bool { return ${get('a')} == "x" } }`,
      keys('a[x]'),
    ],
    [
      'the results of one call as the arguments of another',
      deciding(
        `return second(both(svc))`,
        `func both(svc *api.Service) (string, string) { return ${get('a')}, ${get('b')} }\nfunc second(_, b string) string { return b }`,
      ),
      keys('b'),
    ],
  ])('follows %s', async (_, code, expected) => expect(await inputsOf(code)).toEqual(expected));
});

describe('statements', () => {
  test.each([
    ['the last write first', `v := ${get('a')}; if b, ok := ${get('b')}; ok { v = b }; return v`, keys('b', 'a')],
    [
      'the last key of a loop first',
      `v := ""; for _, k := range []string{"a", "b"} { if x, ok := svc.Annotations[k]; ok { v = x } }; return v`,
      keys('b', 'a'),
    ],
    ['use before reading', `a, b := ${get('a')}, ${get('b')}; if b != "" { return b }; return a`, keys('b', 'a')],
    ['nothing of what is overwritten', `v := ${get('a')}; v = ${get('b')}; return v`, keys('b')],
    [
      'nothing of a branch that is never taken',
      `const old = false; if old { return ${get('a')} }; return ${get('b')}`,
      keys('b'),
    ],
    [
      'nothing of a field that is never used',
      `p := struct{ a, b string }{${get('a')}, ${get('b')}}; return p.b`,
      keys('b'),
    ],
    ['a shadowed variable', `v := ${get('a')}; { v := ${get('b')}; log.Print(v) }; return v`, keys('a')],
    ['a swap', `a, b := ${get('a')}, ${get('b')}; a, b = b, a; return a`, keys('b')],
    [
      'fallthrough',
      `v := ""; switch svc.Spec.Type { case "x": fallthrough; case "y": v = ${get('a')} }; return v`,
      ['field:Service.spec.type[x,y]', ...keys('a')],
    ],
    [
      'a labelled break',
      `v := ""\nouter: for _, k := range []string{"a", "b"} { for range svc.Spec.Ports { if svc.Annotations[k] == "x" { v = k; break outer } } }; return v`,
      ['field:Service.spec.ports', ...keys('a[x]', 'b[x]')],
    ],
    ['goto', `v := ${get('a')}; if v != "" { goto done }; v = ${get('b')}\ndone: return v`, keys('a', 'b')],
    [
      'a counter that only grows later',
      `n := 0; for range svc.Spec.Ports { n++; if n > 5 { return ${get('a')} } }; return ""`,
      ['field:Service.spec.ports', ...keys('a')],
    ],
    [
      'a value carried round a loop',
      `a, b := "", ""; for range svc.Spec.Ports { a = b; b = ${get('a')} }; return a`,
      ['field:Service.spec.ports', ...keys('a')],
    ],
    [
      'a loop by index',
      `all := []string{"a", "b", "c"}; for i := 0; i < len(all); i++ { if v := svc.Annotations[all[i]]; v != "" { return v } }; return ""`,
      keys('a', 'b', 'c'),
    ],
    [
      'a type switch',
      `var x any = svc; switch o := x.(type) { case *api.Service: return o.Annotations["a"] }; return ""`,
      keys('a'),
    ],
    ['a panic', `if ${get('a')} == "x" { panic("no") }; return "y"`, keys('a[x]')],
    [
      'new with a value',
      `p := new(${get('a')}); q := new("x"); r := new(string); if *new(true) { *r = "" }; *r = *p + *q; return *r`,
      keys('a'),
    ],
    [
      'elements of a slice',
      `for _, p := range svc.Spec.Ports { if p.Protocol == "UDP" && p.Number == 53 { return "dns" } }; return ""`,
      ['field:Service.spec.ports[].protocol[UDP]', 'field:Service.spec.ports[].port[53]'],
    ],
    [
      'a copy of a map',
      `m := map[string]string{}; for k, v := range svc.Annotations { m[k] = v }; return m["a"]`,
      keys('a'),
    ],
    [
      'a pointer inside a struct',
      `var v string; h := struct{ out *string }{&v}; *h.out = ${get('a')}; return v`,
      keys('a'),
    ],
    ['a field of an element', `r := []struct{ v string }{{"x"}}; r[0].v = ${get('a')}; return r[0].v`, keys('a')],
    [
      'a pointer to an element',
      `r := []struct{ v string }{{"x"}}; for i := range r { p := &r[i]; p.v = ${get('a')} }; for _, e := range r { return e.v }; return ""`,
      keys('a'),
    ],
    [
      'what a slice is sorted by',
      `r := []string{"a", "b"}; sort.Slice(r, func(i, j int) bool { return svc.Annotations[r[i]] < svc.Annotations[r[j]] }); return r[0]`,
      keys('b', 'a'),
    ],
    [
      'a field that is used whole beside one of its parts',
      `if svc.Spec.Type == "x" { return fmt.Sprint(svc.Spec) }; return ""`,
      ['field:Service.spec.type[x]', 'field:Service.spec'],
    ],
    [
      'what a library writes into a buffer',
      `var b strings.Builder; fmt.Fprintf(&b, "%s", ${get('a')}); return b.String()`,
      keys('a'),
    ],
    [
      'a range over a number',
      `all := []string{"a", "b"}; v := ""; for i := range 2 { v += svc.Annotations[all[i]] }; return v`,
      keys('a', 'b'),
    ],
    [
      'a string builder',
      `var b strings.Builder; b.WriteString("p/"); b.WriteString("a"); return svc.Annotations[b.String()]`,
      keys('p/a'),
    ],
    [
      'a value that a library type takes in',
      `var b json.Encoder; b.Encode(${get('a')}); return fmt.Sprint(b)`,
      keys('a'),
    ],
  ])('sees %s', async (_, body, expected) => expect(await inputsOf(deciding(body))).toEqual(expected));

  test('what a function writes through a pointer is its decision', async () => {
    const code = `type plan struct{ Mode string }\nfunc decide(svc *api.Service, p *plan) { p.Mode = ${get('a')} }`;
    expect(await inputsOf(code)).toEqual(keys('a'));
  });

  test('so is what it puts into a map that it is given', async () => {
    const code = `func decide(svc *api.Service, all map[string]bool) { all[${get('a')}] = true }\nfunc main() { decide(nil, map[string]bool{}) }`;
    expect(await inputsOf(code)).toEqual(keys('a'));
  });

  test('so is what it writes into the object', async () => {
    expect(await inputsOf(`func decide(svc *api.Service) { if ${get('a')} == "x" { svc.Labels["b"] = "y" } }`)).toEqual(
      keys('a[x]'),
    );
  });

  test('and, where it gives no answer, what it asks a client to do', async () => {
    const code = `func decide(ctx context.Context, c client.Client, svc *api.Service) { if ${get('a')} == "x" { c.Delete(ctx, nil) } }`;
    expect(await inputsOf(code)).toEqual(keys('a[x]'));
  });
});

test.each([
  [
    'a later key is used only if it is absent',
    `v := ${get('a')}; if o, ok := ${get('b')}; ok && v == "" { v = o }; return v`,
  ],
  [
    'a test for both comes first',
    `a, b := ${get('a')}, ${get('b')}; if b == "" && a == "" { return "x" }; if a != "" { return a }; return b`,
  ],
])('the key that wins is first when %s', async (_, body) =>
  expect(await inputsOf(deciding(body))).toEqual(keys('a', 'b')),
);
