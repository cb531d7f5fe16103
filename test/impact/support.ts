import { containersIn } from '../../src/chart/controller.js';
import { holdingsOf } from '../../src/impact/holdings.js';
import { moveOf } from '../../src/impact/reading.js';
import { surfaceDifference } from '../../src/surface/difference.js';
import { memoryTree } from '../../src/tree/memory-tree.js';

export function symbol(id, more = {}) {
  const [, kind, name] = /^(\w+):(.*)$/.exec(id);
  return { id, kind, name, at: [{ file: 'main.go', line: 7 }], ...more };
}

/** An installation whose values spell each argument and variable on a line of their own, unless the chart `adds` it. */
export function install({ args = [], env = {}, config = undefined, adds = [] } = {}) {
  const container = {
    name: 'tollgate',
    args: [...adds, ...args],
    env: Object.entries(env).map(([name, value]) => ({ name, value })),
  };
  const manifests = [
    { kind: 'Deployment', spec: { template: { spec: { containers: [container] } } } },
    ...(config ? [{ kind: 'ConfigMap', data: config }] : []),
  ];
  const written = [
    ...args.map((text, index) => ({ path: ['args', index], text })),
    ...Object.entries({ ...env, ...config }).map(([name, text]) => ({ path: ['settings', name], text })),
  ].map((value, index) => ({ ...value, place: { file: 'values.yaml', line: index + 1 } }));
  const pin = { file: 'pin.yaml', line: 3, environment: 'production' };
  return { pin, written, manifests, containers: containersIn(manifests, 'tollgate') };
}

export function version(ref, symbols, { installs = [install()], gaps = [] } = {}) {
  const surface = {
    symbols: symbols.map((each) => (typeof each === 'string' ? symbol(each) : each)),
    gaps,
    strays: [],
  };
  return { chart: 'tollgate', source: 'https://github.com/example/tollgate', ref, commit: ref, surface, installs };
}

export function move(was, is, options = {}, olderOptions = { installs: options.installs }) {
  const [before, after] = [version('v1', was, olderOptions), version('v2', is, options)];
  return moveOf(before, after, surfaceDifference(before.surface, after.surface));
}

export const holdings = (files) => holdingsOf(memoryTree(files));

export const service = (annotations) =>
  `apiVersion: v1\nkind: Service\nmetadata:\n  name: till\n  annotations:\n${Object.entries(annotations)
    .map(([key, value]) => `    ${key}: '${value}'\n`)
    .join('')}`;

export const brief = (findings) =>
  findings.map(({ severity, code, file, line }) => `${severity} ${code} ${file}:${line}`);
