import { findController } from '../../src/chart/controller.js';
import { settingOf } from '../../src/chart/settings.js';

const rendered = [
  { kind: 'ConfigMap', metadata: { name: 'other', namespace: 'elsewhere' }, data: { MODE: 'foreign' } },
  {
    kind: 'ConfigMap',
    metadata: { name: 'config' },
    data: { MODE: 'mapped', 'a.conf': 'featureGates: { G: true }', 'b.conf': 'featureGates: { G: false }' },
  },
  { kind: 'Secret', metadata: { name: 'keys' }, data: { KEY: btoa('secret') } },
];

function read(container, kind, name, pod = {}) {
  const containers = [
    { name: 'proxy', args: ['--a=sidecar'] },
    { name: 'controller', ...container },
  ];
  const deployment = {
    kind: 'Deployment',
    metadata: { name: 'x', namespace: 'own' },
    spec: { template: { spec: { containers, ...pod } } },
  };
  return settingOf(findController([deployment, ...rendered], { chart: 'x' }), kind, name);
}

const setting = (expected) => (typeof expected === 'string' ? { value: expected } : expected);
const fromMap = (name, key) => ({ configMapKeyRef: { name, key } });
const env = [
  { name: 'MODE', value: 'fast' },
  { name: 'MORE', value: '--b --a=spread' },
  { name: 'HIDDEN', valueFrom: { secretKeyRef: { name: 'vault', key: 'k' } } },
];
const hidden = { unknown: 'Secret vault' };

describe('a flag', () => {
  test.each([
    [['--a=b=c'], 'b=c'],
    [['--a', 'b'], 'b'],
    [['-a', -1], '-1'],
    [['-a=b'], 'b'],
    [['--a'], 'true'],
    [['--a', '--b'], 'true'],
    [['--no-a'], 'false'],
    [['--a='], ''],
    [['--a=first', '--a', 'last'], 'last (after first)'],
    [['--a=x', '--a=y', '--a=x'], 'x (after x, y)'],
    [['--a=same', '--a=same'], 'same'],
    [['--a', '--a=false'], 'false'],
    [['--a=$(HIDDEN)', '--a=last'], hidden],
    [['--ab=c', '--b=--a', 'a'], undefined],
    [['--a=$(MODE)-$(UNSET)-$$(MODE)'], 'fast-$(UNSET)-$(MODE)'],
    [['--a=x-$(HIDDEN)'], hidden],
    [['--b=$(HIDDEN)', '--c', '$(HIDDEN)'], undefined],
    [['--b=1', '$(HIDDEN)'], hidden],
  ])('in %j is %j', (args, expected) => {
    expect(read({ args, env }, 'flag', 'a')).toEqual(setting(expected));
  });

  test('may be in the command, behind a wrapper', () => {
    expect(read({ command: ['tini', '--', 'run', '--a'], args: ['b'] }, 'flag', 'a')).toEqual({ value: 'b' });
  });

  test.each([
    ['exec run --a "b c" --d', 'b c'],
    ["# Start it.\nrun \\\n  --b \\\n  --a='$MODE'\n", '$MODE'],
    ['run --a=${MODE} # --a=old', 'fast'],
    ['run --a=${UNSET:-slow}', 'slow'],
    ['run --a && echo done', 'true'],
    ['run --a\necho done', 'true'],
    ['run --a=*.example.com', '*.example.com'],
    ['run $MORE', 'spread'],
    ['run --a=$HIDDEN', hidden],
    ['run --a=$(cat /etc/mode)', { unknown: "the container's start-up script" }],
    ['MODE=`pick`; run --a=$MODE', { unknown: "the container's start-up script" }],
    ['run --b', undefined],
  ])('in the script %j is %j', (script, expected) => {
    expect(read({ command: ['/bin/sh', '-ec'], args: [script], env }, 'flag', 'a')).toEqual(setting(expected));
  });
});

describe('a feature gate', () => {
  test.each([
    [['--feature-gates=F=false, G=True'], 'true'],
    [['--feature-gates', 'G=false', '--feature-gates=F=true'], 'false'],
    [['--feature-gates=G=false', '--feature-gates=G=1'], 'true'],
    [['--feature-gates=+F,-G'], 'false'],
    [['--feature-gates=GG=true'], undefined],
    [['--feature-gates=F=$(HIDDEN)'], undefined],
    [['--feature-gates=G=$(HIDDEN)'], hidden],
    [['--feature-gates=$(HIDDEN)'], hidden],
  ])('in %j is %j', (args, expected) => {
    expect(read({ args, env }, 'gate', 'G')).toEqual(setting(expected));
  });

  test('may be in FEATURE_GATES, which an imported Secret is not presumed to hold', () => {
    expect(read({ env: [{ name: 'FEATURE_GATES', value: 'G=true' }] }, 'gate', 'G')).toEqual({ value: 'true' });
    expect(read({ envFrom: [{ secretRef: { name: 'vault' } }] }, 'gate', 'G')).toBeUndefined();
  });

  test.each([
    [{ mountPath: '/etc/x' }, '/etc/x/a.conf', 'true'],
    [{ mountPath: '/etc/x.conf', subPath: 'b.conf' }, '/etc/x.conf', 'false'],
    [{ mountPath: '/etc/x' }, '/etc/other.conf', undefined],
  ])('with the mount %j and --config=%s is %s', (mount, path, expected) => {
    const container = { args: [`--config=${path}`], volumeMounts: [{ name: 'v', ...mount }] };
    expect(read(container, 'gate', 'G', { volumes: [{ name: 'v', configMap: { name: 'config' } }] })).toEqual(
      setting(expected),
    );
  });
});

describe('a variable', () => {
  test.each([
    [{ env: [{ name: 'MODE', value: true }] }, 'true'],
    [{ env: [{ name: 'MODE' }] }, ''],
    [
      {
        env: [
          { name: 'A', value: 'a' },
          { name: 'MODE', value: '$(A)$(B)' },
          { name: 'B', value: 'b' },
        ],
      },
      'a$(B)',
    ],
    [{ env: [{ name: 'MODE', valueFrom: fromMap('config', 'MODE') }] }, 'mapped'],
    [{ env: [{ name: 'MODE', valueFrom: fromMap('config', 'absent') }] }, undefined],
    [{ env: [{ name: 'MODE', valueFrom: fromMap('other', 'MODE') }] }, { unknown: 'ConfigMap other' }],
    [
      { env: [{ name: 'MODE', valueFrom: { secretKeyRef: { name: 'keys', key: 'KEY' } } }] },
      { unknown: 'Secret keys' },
    ],
    [{ env: [{ name: 'MODE', valueFrom: { fieldRef: { fieldPath: 'metadata.namespace' } } }] }, 'own'],
    [
      { env: [{ name: 'MODE', valueFrom: { fieldRef: { fieldPath: 'spec.nodeName' } } }] },
      { unknown: "the pod's spec.nodeName" },
    ],
    [{ envFrom: [{ configMapRef: { name: 'config' } }, { secretRef: { name: 'keys' } }] }, 'mapped'],
    [{ envFrom: [{ configMapRef: { name: 'config' } }, { secretRef: { name: 'vault' } }] }, hidden],
    [{ envFrom: [{ secretRef: { name: 'vault' } }], env }, 'fast'],
    [{ envFrom: [{ prefix: 'APP_', secretRef: { name: 'vault' } }] }, undefined],
  ])('in %j is %j', (container, expected) => {
    expect(read(container, 'env', 'MODE')).toEqual(setting(expected));
  });

  test('cannot grow without end by referring to itself', () => {
    const doubling = [{ name: 'A', value: 'x' }, ...Array(60).fill({ name: 'A', value: '$(A)$(A)' })];
    expect(() => read({ env: doubling }, 'env', 'A')).toThrow('longer than');
  });
});

describe('a variable that is named after the program and a flag', () => {
  const container = { image: 'example.com/toll-gate:1', env: [{ name: 'TOLL_GATE_DRY_RUN', value: 'true' }] };

  test('makes the flag unknown, in a way that changes with its value', () => {
    expect(read(container, 'flag', 'dry-run')).toEqual({
      unknown: 'TOLL_GATE_DRY_RUN=true',
      variable: { name: 'TOLL_GATE_DRY_RUN', value: 'true' },
    });
  });

  test('gives way to the flag itself', () => {
    expect(read({ ...container, args: ['--dry-run=false'] }, 'flag', 'dry-run')).toEqual({ value: 'false' });
  });

  test('is not suspected in every imported Secret', () => {
    expect(read({ ...container, envFrom: [{ secretRef: { name: 'outside' } }] }, 'flag', 'mode')).toBeUndefined();
  });
});
