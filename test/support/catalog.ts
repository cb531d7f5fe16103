import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { catalogFiles as filesOf, startUpstream } from '../../examples/demo/upstream.js';
import { decide } from '../../src/gate/use-cases/decide.js';
import { sync } from '../../src/gate/use-cases/sync.js';
import { memoryTree } from '../../src/tree/memory-tree.js';
import { pinledger } from './cli.js';
import { scratch, testHost, writeFiles } from './scratch.js';

export const PIN = 'apps/tollgate.yaml';
export const CONFIG = '.github/pinledger.yml';
export const LEDGER = '.github/pinledger/exposure.yml';
export const POLICY = 'policies/public-needs-owner.yaml';

export const EXPOSURE = 'annotation:tollgate.example/exposure';
export const DEFAULT_EXPOSURE = 'flag:default-exposure';
export const CDN_ORIGIN = 'annotation:tollgate.example/cdn-origin';

/**
 * The demo's controller and chart repository. After 1.0.0, 1.0.1 changes nothing, 1.1.0 adds CDN_ORIGIN, and 1.2.0
 * changes only the logic. `source` is a local git repository.
 */
export function startTollgate() {
  return startUpstream(scratch());
}

/** The demo's catalog by path, with its policy written as a ClusterPolicy. It has no ledger yet. */
export function catalogFiles(upstream) {
  const clusterPolicy = fileURLToPath(new URL('fixtures/tollgate-cluster-policy', import.meta.url));
  return { ...filesOf(upstream), ...filesOf(upstream, clusterPolicy) };
}

/** That catalog, green at 1.0.0. `source` may name another place that serves the same repository. */
export async function greenCatalogFiles(upstream, source = upstream.source) {
  const files = catalogFiles(upstream);
  const apply = ({ report, edits }) => {
    if (report.conclusion === 'error') throw new Error(report.findings[0].message);
    for (const { path, after } of edits) files[path] = after;
  };
  apply(await sync(memoryTree(files), testHost()));
  for (const id of [EXPOSURE, DEFAULT_EXPOSURE]) apply(await decide(memoryTree(files), { id, status: 'read' }));
  return { ...files, [CONFIG]: files[CONFIG].replace(upstream.source, source) };
}

/** The text of PIN at another version, with other values, or under another name. */
export function pinned(text, version, { values = {}, name = 'tollgate' } = {}) {
  return text
    .replace(/targetRevision: .*/, `targetRevision: '${version}'`)
    .replace(/valuesObject: .*/, `valuesObject: ${JSON.stringify(values)}`)
    .replace(/ {2}name: .*/, `  name: ${name}`);
}

/** A working directory with `files`, and the command line pointed at it. */
export function checkout(files) {
  const directory = scratch(files);
  const read = (path) => readFileSync(join(directory, path), 'utf8');
  const write = (path, text) => writeFiles(directory, { [path]: text });
  return {
    directory,
    read,
    write,
    edit: (path, change) => write(path, change(read(path))),
    pin: (version, { file = PIN, ...options } = {}) => write(file, pinned(files[PIN], version, options)),
    /** The JSON report, with the exit code and the codes of its errors and warnings. */
    async run(...args) {
      const { exit, json } = await pinledger(directory, [...args, '--format', 'json']);
      const codes = (severity) => json.findings?.filter((each) => each.severity === severity).map(({ code }) => code);
      return { ...json, exit, errors: codes('error'), warnings: codes('warning') };
    },
  };
}

/** To append to CONFIG. The demo's policy meets it up to 1.0.1. */
export const MIRROR = `    mirrors:
      owner:
        policy: public-needs-owner
        expect:
          - { object: metadata.labels.owner, result: allow }
          - { when: { service-exposure: public }, result: deny }
          - { when: { service-exposure: private }, result: allow }
`;
