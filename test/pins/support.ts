import { dump } from 'js-yaml';
import { findPins } from '../../src/pins/find-pins.js';
import { memoryTree } from '../../src/tree/memory-tree.js';

export const CHARTS = 'https://charts.example.com';

/** Takes the indentation of the test's source off a file's text. */
export function text([first, ...rest], ...values) {
  const whole = rest.reduce((sum, part, index) => sum + values[index] + part, first);
  const margin = /^\n( *)/.exec(whole)[1];
  return whole.replaceAll(`\n${margin}`, '\n').slice(1).replace(/ *$/, '');
}

export function yaml(...documents) {
  return documents.map((document) => dump(document, { lineWidth: -1, skipInvalid: true, noRefs: true })).join('---\n');
}

/** A file is a text, an object, or a list of documents. */
export function treeOf(files) {
  const saved = (content) =>
    typeof content === 'string' || Buffer.isBuffer(content) ? content : yaml(...[content].flat());
  return memoryTree(Object.fromEntries(Object.entries(files).map(([path, content]) => [path, saved(content)])));
}

/** Each pin with its values, and with `written`, the line that it points at. */
export async function scan(files, options = { charts: ['tollgate'] }) {
  const tree = treeOf(files);
  const { pins, findings } = await findPins(tree, options);
  const described = [];
  for (const pin of pins) {
    const written = (await tree.read(pin.file)).toString().split('\n')[pin.line - 1].trim();
    described.push({ ...pin, ...(await pin.values()), written });
  }
  return { pins: described, findings };
}

/** The pins by environment, where none is unreadable. */
export async function environments(files) {
  const { pins, findings } = await scan(files);
  expect(findings).toEqual([]);
  const byName = Object.fromEntries(pins.map((pin) => [pin.environment, pin]));
  expect(Object.keys(byName)).toHaveLength(pins.length);
  return byName;
}

export async function versions(files) {
  return Object.fromEntries(Object.entries(await environments(files)).map(([name, { version }]) => [name, version]));
}

export async function onlyPin(files) {
  const pins = Object.values(await environments(files));
  expect(pins).toHaveLength(1);
  return pins[0];
}

export async function onlyFinding(files) {
  const { findings } = await scan(files);
  expect(findings).toEqual([
    expect.objectContaining({ code: 'unreadable-pin', severity: 'error', line: expect.any(Number) }),
  ]);
  return findings[0];
}

export const tollgate = (more = {}) => ({ repoURL: CHARTS, chart: 'tollgate', targetRevision: '1.0.0', ...more });

export function application(source = tollgate(), name = 'edge') {
  const sources = Array.isArray(source) ? { sources: source } : { source };
  const spec = { ...sources, destination: { namespace: 'gateways' } };
  return { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata: { name }, spec };
}

export const object = (apiVersion, kind, name, spec, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  spec,
});

export const helmRepository = object('source.toolkit.fluxcd.io/v1', 'HelmRepository', 'example', { url: CHARTS });

export function helmRelease(version = '1.0.0', more = {}, name = 'edge') {
  const spec = { chart: 'tollgate', version, sourceRef: { kind: 'HelmRepository', name: 'example' } };
  return object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', name, { chart: { spec }, ...more });
}

export const fluxSync = (path, more = {}, name = 'apps') =>
  object('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', name, { path, ...more });
