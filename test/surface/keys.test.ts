import { listed, surface } from './surfaces.js';

const reading = (body, rest = '') => `func sync(svc *api.Service) { ${body} }\n${rest}`;

test.each([
  ['a literal', reading('use(svc.Annotations["x.io/a"])'), ['annotation:x.io/a']],
  ['a label with no domain', reading('use(svc.Labels["tier"])'), ['label:tier']],
  ['a getter, through a variable', reading('m := svc.GetAnnotations(); use(m["x.io/a"])'), ['annotation:x.io/a']],
  [
    'a prefix that a setter may replace',
    reading(
      'use(svc.Annotations[key])',
      'var prefix = "x.io/"\nvar key = prefix + "a"\nfunc set(p string) { key = p + "a" }',
    ),
    ['annotation:x.io/a'],
  ],
  [
    'a helper that knows nothing of annotations',
    reading(
      'use(find(svc.Annotations, "a"), find(svc.Labels, "b"))',
      'func find(m map[string]string, k string) string { return m[fmt.Sprintf("%s/%s", "x.io", k)] }',
    ),
    ['annotation:x.io/a', 'label:x.io/b'],
  ],
  [
    'a local function',
    reading('get := func(k string) string { return svc.Annotations["x.io/"+k] }; use(get("a"), get("b"))'),
    ['annotation:x.io/a', 'annotation:x.io/b'],
  ],
  [
    'a list of keys',
    reading('for _, k := range known { use(svc.Annotations[k]) }', 'var known = []string{"x.io/a", "x.io/b"}'),
    ['annotation:x.io/a', 'annotation:x.io/b'],
  ],
  ['a family', reading('use(svc.Annotations["x.io/action."+svc.Name])'), ['annotation:x.io/action.*']],
  [
    'a scan',
    reading(
      `for k := range svc.Annotations {
      switch { case k == "x.io/a", strings.HasPrefix(k, "x.io/tag-"): use(k) }
      if table[k] { use(k) }
    }`,
      'var table = map[string]bool{"x.io/c": true}',
    ),
    ['annotation:x.io/a', 'annotation:x.io/c', 'annotation:x.io/tag-*'],
  ],
  ['a selector', 'func list() { use(client.MatchingLabels{"x.io/owner": "me"}) }', ['label:x.io/owner']],
  ['a library', reading('use(outside.HasAnnotation(svc.ObjectMeta, "x.io/a"))'), ['annotation:x.io/a']],
  ['a struct tag', 'type options struct { A string `annotation:"x.io/a"` }', ['annotation:x.io/a']],
  [
    'options that could also come from a file',
    `type Options struct { Key string \`json:"key"\` }
func defaults() *Options { o := &Options{}; o.Key = "x.io/a"; return o }
func sync(svc *api.Service, o *Options) { use(svc.Annotations[o.Key]) }`,
    ['annotation:x.io/a'],
  ],
])('finds a key behind %s', async (_, code, expected) => {
  expect(await listed(code)).toEqual(expected);
});

test('keeps the keys of two parsers apart, each with its own prefix', async () => {
  const code = `type Parser interface { Get(suffix string, annotations map[string]string) string }
type parser struct { prefix string }
func (p *parser) Get(suffix string, annotations map[string]string) string { return annotations[p.prefix+"/"+suffix] }
func NewParser(prefix string) Parser { return &parser{prefix: prefix} }
type Services struct { parser Parser }
type Namespaces struct { parser Parser }
func (s *Services) sync(svc *api.Service) { use(s.parser.Get("a", svc.Annotations)) }
func (n *Namespaces) sync(ns *api.Namespace) { use(n.parser.Get("b", ns.Annotations)) }
func main() { use(&Services{parser: NewParser("svc.io")}, &Namespaces{parser: NewParser("ns.io")}) }`;
  expect((await surface(code)).symbols).toMatchObject([
    { id: 'annotation:ns.io/b', objects: ['Namespace'], readers: ['.:Namespaces.sync'] },
    { id: 'annotation:svc.io/a', objects: ['Service'], readers: ['.:Services.sync'] },
  ]);
});

test('tells a key that is only written from one that is read too', async () => {
  const code = reading(`svc.Annotations["x.io/a"] = "1"; svc.Annotations["x.io/b"] = svc.Annotations["x.io/b"] + "1"
    delete(svc.Labels, "x.io/c"); use(api.ObjectMeta{Labels: map[string]string{"x.io/d": ""}})`);
  expect(await listed(code)).toEqual([
    'annotation:x.io/a (written)',
    'annotation:x.io/b',
    'label:x.io/c (written)',
    'label:x.io/d (written)',
  ]);
});

test('takes no finalizer or cloud tag for a key', async () => {
  const code = reading(
    'use(svc.Annotations["x.io/a"], tags["x.io/role"], "x.io/finalizer")',
    'var tags map[string]string',
  );
  expect(await listed(code)).toEqual(['annotation:x.io/a']);
});

test('says what is done with a value, and which flag moves the key', async () => {
  const code = reading(
    'v := strings.ToLower(svc.Annotations[prefix+"a"]); if v == on { return }; check(v)',
    `const on = "on"
var prefix = "x.io/"
func check(text string) { use(strconv.ParseBool(text)) }
func main() { flag.StringVar(&prefix, "prefix", "x.io/", "") }`,
  );
  expect((await surface(code)).symbols[0]).toMatchObject({
    id: 'annotation:x.io/a',
    values: ['on'],
    parsers: ['strconv.ParseBool', 'strings.ToLower'],
    prefix: { setting: 'flag:prefix', default: 'x.io/' },
  });
});
