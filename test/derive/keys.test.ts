import { deciding, get, inputsOf, keys } from './controller.js';

describe('keys and values', () => {
  test.each([
    [
      'a prefix scan',
      `for k, v := range svc.Annotations { if strings.HasPrefix(k, "p/") && v == "x" { return k } }; return ""`,
      keys('p/*[x]'),
    ],
    [
      'a scan that skips the others',
      `for k, v := range svc.Annotations { if !strings.HasPrefix(k, "p/") { continue }; return v }; return ""`,
      keys('p/*'),
    ],
    [
      'a scan by CutPrefix',
      `for k := range svc.Annotations { if rest, ok := strings.CutPrefix(k, "p/"); ok { return rest } }; return ""`,
      keys('p/*'),
    ],
    [
      'a scan of all but a prefix',
      `for k, v := range svc.Annotations { if !strings.HasPrefix(k, "p/") { return v } }; return ""`,
      keys('*', 'p/*'),
    ],
    ['a whole map', `return fmt.Sprint(svc.Labels)`, ['label:*']],
    ['whether a map is empty', `if len(svc.Labels) == 0 { return "none" }; return ""`, ['label:*']],
    [
      'no scan in a guard against a nil map',
      `if svc == nil || svc.Annotations == nil { return "" }; return ${get('a')}`,
      keys('a'),
    ],
    [
      'a key that ends in data',
      `return svc.Annotations["p/"+svc.Name]`,
      [...keys('p/*'), 'field:Service.metadata.name'],
    ],
    [
      'a key by Join and ToLower',
      `return svc.Annotations[strings.ToLower(strings.Join([]string{"P", "a"}, "/"))]`,
      keys('p/a'),
    ],
    ['values in a set', `if sets.New("x", "y").Has(${get('a')}) { return "1" }; return ""`, keys('a[x,y]')],
    [
      'values in a slice',
      `if slices.Contains([]string{"x", "y"}, strings.ToLower(${get('a')})) { return "1" }; return ""`,
      keys('a[x,y]'),
    ],
    ['values in a table', `return map[string]string{"x": "1", "y": "2"}[${get('a')}]`, keys('a[x,y]')],
    [
      'values in a list annotation',
      `for _, p := range strings.Split(${get('a')}, ",") { if p == "x" { return "1" } }; return ""`,
      keys('a[x]'),
    ],
    [
      'no value in a pattern',
      `if regexp.MustCompile("^x").MatchString(${get('a')}) { return "1" }; return ""`,
      keys('a'),
    ],
    ['the first that is set', `return cmp.Or(${get('a')}, svc.Labels["b"], "x")`, [...keys('a'), 'label:b']],
  ])('names %s', async (_, body, expected) => expect(await inputsOf(deciding(body))).toEqual(expected));

  test('one key on two kinds of object is two symbols', async () => {
    const code = `func decide(svc *api.Service, ns *api.Namespace) string { return cmp.Or(${get('a')}, ns.Annotations["a"]) }`;
    expect(await inputsOf(code)).toEqual(keys('a@Service', 'a@Namespace'));
  });

  test('the fields of JSON in an annotation are inputs', async () => {
    const code = deciding(
      `var o opts; json.Unmarshal([]byte(${get('a')}), &o); return o.Mode`,
      'type opts struct{ Mode string `json:"mode"`; Other int }',
    );
    expect(await inputsOf(code)).toEqual(['field:opts.mode', ...keys('a')]);
  });
});

test.each([
  [
    'an event',
    `func decide(e event.UpdateEvent) bool { return e.ObjectOld.(*api.Service).Labels["a"] != e.ObjectNew.(*api.Service).Labels["a"] }`,
  ],
  [
    'two maps',
    `func decide(a, b map[string]string) bool { return a["a"] != b["a"] }\nfunc update(old, new *api.Service) { decide(old.Labels, new.Labels) }`,
  ],
  [
    'two values',
    `func decide(a, b string) bool { return a != b }\nfunc update(old, new *api.Service) { decide(old.Labels["a"], new.Labels["a"]) }`,
  ],
])('an old and a new object stay apart in %s', async (_, code) => expect(await inputsOf(code)).toEqual(['label:a']));

test('a field of an unstructured object is named by its path', async () => {
  const code = `func decide(u *unstructured.Unstructured) bool { v, _, _ := unstructured.NestedString(u.Object, "spec", "mode"); return v == "x" }`;
  expect(await inputsOf(code)).toEqual(['field:Object.spec.mode[x]']);
});

describe('what cannot be followed is said', () => {
  test.each([
    ['a call into another module', `return outside.Pick(svc)`, 'unresolved:outside.Pick'],
    ['what such a call writes', `var v string; outside.Fill(&v); return v`, 'unresolved:outside.Fill'],
    ['a switch in another module', `if outside.Enabled { return "a" }; return "b"`, 'unresolved:outside.Enabled'],
    ['a channel', `c := make(chan string); return <-c`, 'unresolved:channel receive'],
    ['a function that no file declares', `return missing(svc)`, 'unresolved:missing'],
    ['a jump backwards', `again: v := ${get('a')}; if v == "" { goto again }; return v`, 'unresolved:decide'],
    ['a syntax error', `v := ${get('a')} +* ; return v`, 'unresolved:decide'],
    ['reflection', `return reflect.ValueOf(svc).Elem().Field(0).String()`, 'unresolved:reflect.ValueOf'],
  ])('%s', async (_, body, id) => expect(await inputsOf(deciding(body))).toContain(id));

  test('a function that is marked as opaque', async () => {
    const code = deciding(`return pick(svc.Spec.Type)`, `func pick(t string) string { return t + os.Getenv("X") }`);
    expect(await inputsOf(code, {}, { opaque: ['.:pick'] })).toEqual(['unresolved:c.pick', 'field:Service.spec.type']);
  });
});

test.each([
  ['a conversion', `return svc.Annotations["a" + string(slash) + "b"]`],
  ['%c', `return svc.Annotations[fmt.Sprintf("a%cb", slash)]`],
  [
    'a builder',
    `var b strings.Builder; b.WriteRune('a'); b.WriteByte(slash); b.WriteString("b"); return svc.Annotations[b.String()]`,
  ],
])('a rune that joins a key by %s is its character', async (_, body) => {
  expect(await inputsOf(deciding(body, `const slash = '/'`))).toEqual(['annotation:a/b']);
});

test('the byte that a text is compared with is not one of its values', async () => {
  const code = deciding(`v := ${get('a')}; if v == "on" || (len(v) > 0 && v[0] == ',') { return "x" }; return "y"`);
  expect(await inputsOf(code)).toEqual(['annotation:a[on]']);
});
