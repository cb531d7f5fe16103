import { createHash } from 'node:crypto';
import { dump } from 'js-yaml';
import { create } from 'tar';
import { serve } from './loopback.js';
import { scratch } from './scratch.js';

export const sha256 = (content) => createHash('sha256').update(content).digest('hex');

const controllerChart = (name) => ({
  'values.yaml': dump({ image: { repository: `example.com/${name}`, tag: '' }, args: [], env: [] }),
  'templates/deployment.yaml': `apiVersion: apps/v1
kind: Deployment
metadata: { name: {{ .Release.Name }}, namespace: {{ .Release.Namespace }} }
spec:
  template:
    spec:
      containers:
        - name: controller
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          args: {{ toJson .Values.args }}
          env: {{ toJson .Values.env }}
`,
});

/** A chart's .tgz. Without `files` it has one controller, set by the values `image.tag`, `args` and `env`. */
export function packChart({ name, files = controllerChart(name), ...metadata }) {
  const all = { 'Chart.yaml': dump({ apiVersion: 'v2', name, ...metadata }), ...files };
  const paths = Object.fromEntries(Object.entries(all).map(([path, content]) => [`${name}/${path}`, content]));
  const options = { cwd: scratch(paths), gzip: true, sync: true, portable: true, noMtime: true };
  return create(options, Object.keys(paths)).read();
}

/**
 * A chart repository on loopback, with charts such as `{ name, version, appVersion, files? }`.
 * `publish` adds or replaces a version. `files` is what is served, by path. Set `down` for an outage.
 */
export async function chartRepository(charts = [], { login = undefined } = {}) {
  const files = new Map();
  const entries = {};
  const { url, requests } = await serve(({ url: path, headers }, response) => {
    const content = files.get(path);
    if (repository.down) return response.writeHead(503).end();
    if (login && headers.authorization !== `Basic ${btoa(login)}`) return response.writeHead(401).end();
    if (content === undefined) return response.writeHead(404).end();
    const etag = `"${sha256(content)}"`;
    return headers['if-none-match'] === etag
      ? response.writeHead(304).end()
      : response.writeHead(200, { etag }).end(content);
  });

  /** `listing` overrides fields of the entry in the index. Returns the archive's digest. */
  function publish(chart, listing = {}) {
    const { name, version, appVersion } = chart;
    const archive = packChart(chart);
    const file = `${name}-${version}.tgz`;
    const entry = { name, version, appVersion, digest: sha256(archive), urls: [file], ...listing };
    entries[name] = [...(entries[name] ?? []).filter((other) => other.version !== version), entry];
    files.set(`/${file}`, archive);
    files.set('/index.yaml', dump(JSON.parse(JSON.stringify({ apiVersion: 'v1', entries }))));
    return `sha256:${sha256(archive)}`;
  }

  const repository = { url, requests, files, publish, down: false };
  charts.forEach((chart) => publish(chart));
  return repository;
}
