import { zipSync } from 'fflate';
import { surfaceOf } from '../../src/surface/surface.js';
import { sourceOf } from '../derive/controller.js';
import { serve } from '../support/loopback.js';
import { testHost } from '../support/scratch.js';
import { ids, surface } from './surfaces.js';

const CORE = {
  'go.mod': 'module example.org/scaler\n',
  'keys/keys.go': 'package keys\nconst Pool = "scaler.io/pool"',
  'controllers/evict.go': `package controllers
import corev1 "k8s.io/api/core/v1"
func Start(pod *corev1.Pod) bool { return pod.Annotations["scaler.io/keep"] != "" }`,
};

const provider = sourceOf(
  {
    'go.mod': 'module example.com/acme/scaler-provider\nrequire example.org/scaler v1.0.0\n',
    'main.go': `package main
import ("example.org/scaler/controllers"; "example.org/scaler/keys"; corev1 "k8s.io/api/core/v1")
func run(pod *corev1.Pod) { controllers.Start(pod); use(pod.Labels[keys.Pool]) }`,
  },
  'a'.repeat(40),
);

test('follows the module that holds the logic, also where that could not be fetched before', async () => {
  const files = Object.entries(CORE).map(([path, text]) => [`example.org/scaler@v1.0.0/${path}`, Buffer.from(text)]);
  let isPublished = false;
  const { url } = await serve((_, response) =>
    isPublished ? response.end(zipSync(Object.fromEntries(files))) : response.writeHead(404).end(),
  );
  const host = testHost({ env: { GOPROXY: url, GOPRIVATE: '', GONOPROXY: '' } });

  const without = await surfaceOf(host, provider);
  expect(without.symbols).toEqual([]);
  expect(without.gaps.map(({ name }) => name)).toEqual(['example.org/scaler/keys.Pool', 'example.org/scaler@v1.0.0']);

  isPublished = true;
  const { symbols, gaps } = await surfaceOf(host, provider);
  expect([ids(symbols), gaps]).toEqual([['annotation:scaler.io/keep', 'label:scaler.io/pool'], []]);
  expect(symbols[0]).toMatchObject({
    module: 'example.org/scaler@v1.0.0',
    at: [{ file: 'controllers/evict.go', line: 3 }],
  });
});

test('leaves out a package that only a command-line tool imports', async () => {
  const reader = (name) =>
    `package ${name}\nimport "os"\nfunc F() string { return os.Getenv("${name.toUpperCase()}") }`;
  const program = (...names) => `package main\n${names.map((name) => `import _ "example.com/c/${name}"\n`).join('')}`;
  const files = {
    'shared/f.go': reader('shared'),
    'checker/f.go': reader('checker'),
    'unused/f.go': reader('unused'),
    'cmd/tollctl/main.go': program('shared', 'checker'),
    'cmd/toll/main.go': program('shared'),
  };
  expect(ids((await surface('', files)).symbols)).toEqual(['env:SHARED', 'env:UNUSED']);
});
