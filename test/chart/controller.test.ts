import { findController } from '../../src/chart/controller.js';

/** Containers are written `name=image`. */
function workload(name, containers, { kind = 'Deployment', annotations = {}, podAnnotations = {} } = {}) {
  const specs = containers.map((text) => ({ name: text.split('=')[0], image: text.split('=')[1] }));
  const template = { metadata: { annotations: podAnnotations }, spec: { containers: specs } };
  return { kind, metadata: { name, annotations }, spec: { template } };
}

function chosen(manifests, hints) {
  const controller = findController(manifests, hints);
  return controller && `${controller.workload}/${controller.container}`;
}

test.each([
  ['the only container', 'mesh', [workload('meshd', ['discovery=r/pilot:1'])], 'meshd/discovery'],
  ['not a sidecar', 'db', [workload('x', ['kube-rbac-proxy=r/kube-rbac-proxy:1', 'manager=r/main:1'])], 'x/manager'],
  [
    'not an exporter named for the chart',
    'db',
    [workload('x', ['db-exporter=r/db-exporter:1', 'main=r/main:1'])],
    'x/main',
  ],
  [
    'not the agent',
    'net',
    [
      workload('net-agent', ['net-agent=r/net:1', 'ovs=r/net:1'], { kind: 'DaemonSet' }),
      workload('net-controller', ['net-controller=r/net:1']),
    ],
    'net-controller/net-controller',
  ],
  [
    'not the webhook of a chart called manager',
    'key-manager',
    [workload('a-key-manager-webhook', ['key-manager=r/hook:1']), workload('a-key-manager', ['key-manager=r/main:1'])],
    'a-key-manager/key-manager',
  ],
  [
    "the pod's default",
    'db',
    [workload('x', ['a=r/a:1', 'b=r/b:1'], { podAnnotations: { 'kubectl.kubernetes.io/default-container': 'b' } })],
    'x/b',
  ],
  ['one of several alike', 'db', [workload('east', ['a=r/a:1']), workload('west', ['a=r/a:1'])], 'east/a'],
  [
    'no hook or job',
    'db',
    [
      workload('x', ['a=r/a:1'], { annotations: { 'helm.sh/hook': 'pre-install' } }),
      workload('y', ['a=r/a:1'], { kind: 'Job' }),
    ],
    undefined,
  ],
])('the controller is %s', (_, chart, manifests, expected) => {
  expect(chosen(manifests, { chart })).toBe(expected);
});

describe('among several controllers', () => {
  const manifests = [workload('one', ['controller=r/a:1']), workload('two', ['controller=r/b:1', 'proxy=r/p:1'])];

  test('there is no guessing', () => {
    expect(() => chosen(manifests, { chart: 'db' })).toThrow(
      'any of one/controller and two/controller. Set `container`',
    );
  });

  test('configuration chooses', () => {
    expect(['proxy', 'two/controller'].map((container) => chosen(manifests, { chart: 'db', container }))).toEqual([
      'two/proxy',
      'two/controller',
    ]);
    expect(() => chosen(manifests, { chart: 'db', container: 'gone' })).toThrow('renders no container gone');
  });
});

test.each([
  ['r:5000/a:v1@sha256:ab', 'v1', 'sha256:ab'],
  ['r:5000/a', undefined, undefined],
  ['a@sha256:ab', undefined, 'sha256:ab'],
])('the image %s has the tag %s', (image, tag, digest) => {
  expect(findController([workload('x', [`a=${image}`])], { chart: 'a' })).toMatchObject({ image, tag, digest });
});

test('a CronJob is the controller only where nothing keeps running', () => {
  const { spec, ...rest } = workload('nightly', ['sweeper=r/sweeper:1'], { kind: 'CronJob' });
  const cronJob = { ...rest, spec: { jobTemplate: { spec } } };
  expect(chosen([cronJob], { chart: 'sweeper' })).toBe('nightly/sweeper');
  expect(chosen([cronJob, workload('x', ['a=r/a:1'])], { chart: 'sweeper' })).toBe('x/a');
});
