import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { derive, diff } from '../../src/derive/derive.js';
import { loadPresets } from '../../src/derive/presets.js';
import { serve } from '../support/loopback.js';
import { testHost } from '../support/scratch.js';
import { briefly, controller, deciding, edited, host, inputsOf, QUIET, sourceOf } from './controller.js';

const reading = (name, key) => `func ${name}(annotations map[string]string) string { return annotations["${key}"] }`;
const idsOf = async (source, entry, on = host) => briefly((await derive(on, source, [entry]))[0].symbols);

describe('entries', () => {
  const source = sourceOf({
    'go.mod': 'module m',
    'a/a.go': `package a\ntype T struct{}\n${reading('(T) Pick', 'a')}\n${reading('twice', 'a')}\nfunc fixed() bool { return true }`,
    'b/b.go': `package b\n${reading('Twice', 'b')}`,
    'vendor/x.example/v/v.go': `package v\n${reading('Pick', 'v')}`,
  });

  test('one function of the same name is followed, receiver and letter case aside', async () => {
    expect(await derive(host, source, ['old:pick'])).toMatchObject([{ entry: 'old:pick', movedTo: 'a:T.Pick' }]);
  });

  test.each([
    ['old:twice', 'entry-not-found', 'It could be a:twice and b:Twice'],
    ['a:absent', 'entry-not-found', 'Nor has it any function named absent'],
    ['a.Pick', 'usage', 'Write directory:Function'],
    ['a:fixed', 'derivation-failed', 'consults no object, setting or lookup'],
  ])('%s is refused', async (entry, code, words) => {
    await expect(derive(host, source, [entry])).rejects.toMatchObject({
      code,
      message: expect.stringContaining(words),
    });
  });

  test('a move alone is reported and is no change', async () => {
    const moved = sourceOf({ 'go.mod': 'module m/v2', 'c/c.go': `package c\n${reading('pick', 'a')}` });
    expect(await diff(host, source, moved, ['a:T.Pick'])).toEqual([
      { entry: 'a:T.Pick', movedTo: 'c:pick', added: [], removed: [], changed: [], logic: [] },
    ]);
  });

  test('says whether the entry is called, and who else reads its keys', async () => {
    const code = (more) =>
      controller(
        deciding('return svc.Annotations[prefix+suffix]', `const prefix = "p/"\nconst suffix = "mode"\n${more}`),
      );
    const others = `func main() { decide(nil) }\nfunc byConstant(s *api.Service) { _ = s.Annotations[prefix+suffix] }\n${reading('byLiteral', 'p/mode')}`;
    const [alone] = await derive(host, code(''), ['.:decide'], { readers: true });
    const [surrounded] = await derive(host, code(others), ['.:decide'], { readers: true });
    expect(alone).toMatchObject({ called: false, otherReaders: [] });
    expect(surrounded.called).toBe(true);
    expect(surrounded.otherReaders.map((reader) => reader.function).sort()).toEqual(['.:byConstant', '.:byLiteral']);
  });
});

test('only what a linux/amd64 build compiles counts', async () => {
  const variant = (header, key) => `${header}\n\npackage main\nconst key = "${key}"`;
  const files = {
    'a_windows.go': variant('', 'windows'),
    'b_arm64.go': variant('', 'arm'),
    'c.go': variant('//go:build !linux || (ignore && amd64)', 'constrained'),
    'd.go': variant('// +build darwin freebsd', 'old style'),
    '_e.go': variant('', 'hidden'),
    'f_test.go': variant('', 'test'),
    'z_linux.go': variant('//go:build unix && !tools', 'linux'),
  };
  expect(await inputsOf(deciding('return svc.Annotations[key]'), files)).toEqual(['annotation:linux']);
});

describe('other modules', () => {
  const keys = 'package keys\ntype Key struct{ Name string }\nvar Mode = Key{Name: "lib/mode"}';
  const main = `package main\nimport ("example.org/lib/keys"; "example.org/unused"; "log")
    func decide(annotations map[string]string) string { log.Print(unused.Name); return annotations[keys.Mode.Name] }`;
  const mod = (more = '') =>
    `module m\nrequire (\n\texample.org/lib v1.0.0 // indirect\n\texample.org/unused v1.0.0\n)\n${more}`;

  const nested = { 'lib/go.mod': 'module example.org/lib', 'lib/keys/k.go': keys };

  test.each([
    ['vendor/', { 'go.mod': mod(), 'vendor/example.org/lib/keys/k.go': keys }],
    [
      'a directory that replaces it',
      { 'go.mod': mod('replace example.org/lib => ./third_party/lib'), 'third_party/lib/keys/k.go': keys },
    ],
    ['a nested module that replaces it', { 'go.mod': mod('replace example.org/lib v1.0.0 => ./lib/'), ...nested }],
    ['a module of its workspace', { 'go.mod': mod(), 'go.work': 'go 1.23\nuse (\n\t.\n\t./lib\n)', ...nested }],
    [
      'a directory that another module of its workspace replaces it with',
      {
        'go.mod': mod(),
        'go.work': 'use .\nuse ./tool',
        'tool/go.mod': 'module tool\nreplace example.org/lib => ../lib',
        ...nested,
      },
    ],
  ])('a key is read from %s', async (_, files) => {
    expect(await idsOf(sourceOf({ 'main.go': main, ...files }), '.:decide')).toEqual(['annotation:lib/mode']);
  });

  test('only the module that is needed is fetched, as go.mod replaces it', async () => {
    const asked = [];
    const proxy = await serve((request, response) => {
      asked.push(request.url);
      response.end(zipSync({ 'example.org/fork@v1.1.0/keys/k.go': Buffer.from(keys) }));
    });
    const source = sourceOf({
      'main.go': main,
      'go.mod': mod('replace example.org/lib v1.0.0 => example.org/fork v1.1.0'),
    });
    expect(await idsOf(source, '.:decide', testHost({ env: { GOPROXY: proxy.url } }))).toEqual(['annotation:lib/mode']);
    expect(asked).toEqual(['/example.org/fork/@v/v1.1.0.zip']);
  });

  test.each([
    ['nothing replaces it', {}, 'v1.0.0'],
    [
      'it lies below the main module by name too',
      { 'go.mod': mod().replace('module m', 'module example.org') },
      'v1.0.0',
    ],
    ['only another version is replaced', { 'go.mod': mod('replace example.org/lib v0.9.0 => ./lib') }, 'v1.0.0'],
    ['the workspace leaves it out', { 'go.work': 'use .' }, 'v1.0.0'],
    ['the workspace leaves out the importer', { 'go.work': 'use ./lib' }, 'v1.0.0'],
    [
      'the workspace replaces it otherwise',
      {
        'go.mod': mod('replace example.org/lib => ./lib'),
        'go.work': 'use .\nreplace example.org/lib => example.org/lib v1.2.0',
      },
      'v1.2.0',
    ],
    [
      'another module of the workspace asks for a later one',
      { 'go.work': 'use .\nuse ./tool', 'tool/go.mod': 'module tool\nrequire example.org/lib v1.10.0' },
      'v1.10.0',
    ],
  ])('a nested module is read at its published version where %s', async (_, files, version) => {
    const proxy = await serve(({ url }, response) => {
      const [, asked] = /@v\/(.+)\.zip/.exec(url);
      response.end(zipSync({ [`example.org/lib@${asked}/keys/k.go`]: Buffer.from(keys.replace('mode', asked)) }));
    });
    const source = sourceOf({ 'main.go': main, 'go.mod': mod(), ...nested, ...files });
    const host = testHost({ env: { GOPROXY: proxy.url } });
    expect(await idsOf(source, '.:decide', host)).toEqual([`annotation:lib/${version}`]);
  });

  test('a needed module that cannot be fetched stops the derivation', async () => {
    await expect(idsOf(sourceOf({ 'main.go': main, 'go.mod': mod() }), '.:decide')).rejects.toThrow(
      'The decision needs example.org/lib/keys.Mode.',
    );
  });

  test('fields of an API type are named by its tags', async () => {
    const source = sourceOf({
      'go.mod': 'module m\nrequire k8s.io/api v0.1.0',
      'vendor/k8s.io/api/core/v1/types.go': `package v1\nimport meta "k8s.io/apimachinery/pkg/apis/meta/v1"
        type Pod struct { meta.TypeMeta; meta.ObjectMeta; Spec PodSpec \`json:"spec"\` }
        type PodSpec struct { DeprecatedAccount string \`json:"serviceAccount"\` }\nconst Default = "default"`,
      'main.go': `package main\nimport "k8s.io/api/core/v1"
        func decide(spec *v1.PodSpec, name string) bool { return spec.DeprecatedAccount == v1.Default || name == "" }
        func admit(pod *v1.Pod) { decide(&pod.Spec, pod.Name) }`,
    });
    expect(await idsOf(source, '.:decide')).toEqual([
      'field:Pod.spec.serviceAccount[default]',
      'field:Pod.metadata.name',
    ]);
  });
});

test('a repeat reads no source, and a damaged result is derived again', async () => {
  const own = testHost();
  const source = sourceOf({ 'main.go': `package main\n${reading('decide', 'a')}` }, 'commit');
  const first = await derive(own, source, ['.:decide']);
  expect(await derive(own, { ...source, paths: [] }, ['.:decide'])).toEqual(first);
  const stored = readdirSync(own.cacheDir, { recursive: true }).filter((name) => name.endsWith('.json'));
  expect(stored).toHaveLength(2);
  for (const name of stored) writeFileSync(join(own.cacheDir, name), '{');
  expect(await derive(own, source, ['.:decide'])).toEqual(first);
});

describe('limits', () => {
  const chain = (length, body) =>
    Array.from({ length }, (_, index) => `func f${index}(s *api.Service) string { return ${body(`f${index + 1}(s)`)} }`)
      .concat(`func f${length}(s *api.Service) string { return s.Annotations["a"] }`)
      .join('\n');

  test('types, constants and functions that refer to each other end', async () => {
    const code = `type node struct{ next *node; *node2 }\ntype node2 struct{ *node }\ntype A = B\ntype B = A\nvar x, y = y, x
      func (n *node) decide(s *api.Service) string { if n.next != nil { return n.next.decide(s) }; return ping(s) + x }
      func ping(s *api.Service) string { return pong(s) }\nfunc pong(s *api.Service) string { return ping(s) + s.Annotations["a"] }
      func link(n *node) *node { return &node{next: link(n.next)} }`;
    expect(await inputsOf(code)).toContain('annotation:a');
  });

  test('a call that is too deep is unresolved', async () => {
    expect(
      await inputsOf(
        deciding(
          'return f0(svc)',
          chain(200, (next) => next),
        ),
      ),
    ).toContain('unresolved:f60');
  });

  test.each([
    ['a function', '', 'return "«x|y»"'],
    ['a constant', 'const last = "«x|y»"', 'return last'],
    ['a method', 'type T struct{}\nfunc (T) last() string { return "«x|y»" }', 'return T{}.last()'],
    [
      'a method behind an interface',
      'type T struct{}\nfunc (T) last() string { return "«x|y»" }\nvar it interface{ last() string }',
      'return it.last()',
    ],
  ])('an edit of %s beyond the deepest call is a change', async (_, rest, last) => {
    const deep = chain(70, (next) => next).replace('return s.Annotations["a"]', last);
    const { logic } = await edited(deciding('return f0(svc)', `${deep}\n${rest}`));
    expect(logic).toMatchObject([{ diff: expect.stringContaining('"y"') }]);
  });

  test('an edit that the deepest call cannot reach is none', async () => {
    const rest = `${chain(70, (next) => next)}\nfunc other() string { return "«x|y»" }`;
    expect(await edited(deciding('return f0(svc)', rest))).toEqual(QUIET);
  });

  test('every key of a long table is found', async () => {
    const table = Array.from({ length: 400 }, (_, index) => `"k${index}"`);
    const body = `for _, k := range []string{${table}} { if v, ok := svc.Annotations[k]; ok { return v } }; return ""`;
    expect(await inputsOf(deciding(body))).toHaveLength(400);
  });
});

test('each preset names a repository and well-formed entries', () => {
  const presets = loadPresets();
  expect(presets.map(({ name }) => name)).toEqual([
    'antrea',
    'apiserver-flow-control',
    'aws-load-balancer-controller',
    'cert-manager',
    'external-dns',
    'ingress-gce',
    'ingress-nginx',
    'istio',
    'karpenter',
    'linkerd',
    'reloader',
  ]);
  for (const { source, decisions } of presets) {
    expect(source).toMatch(/^https:\/\//);
    for (const entry of Object.values(decisions)) expect(entry).toMatch(/^[\w/]+:(\w+\.)?\w+$/);
  }
});
