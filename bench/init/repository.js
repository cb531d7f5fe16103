// The repository of a new user: one pin, and one policy.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** `pattern` is what the policy demands of an object of that kind. */
export function writeRepository(directory, site, { chart, version, values = {}, kind, pattern }) {
  const source = { repoURL: `http://${site}`, chart, targetRevision: version, helm: { valuesObject: values } };
  const rule = { name: 'demand', match: { any: [{ resources: { kinds: [kind] } }] }, validate: { pattern } };
  const files = {
    apps: { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata: { name: chart }, spec: { source } },
    policies: {
      apiVersion: 'kyverno.io/v1',
      kind: 'ClusterPolicy',
      metadata: { name: chart },
      spec: { rules: [rule] },
    },
  };
  for (const [folder, document] of Object.entries(files)) {
    mkdirSync(join(directory, folder), { recursive: true });
    writeFileSync(join(directory, folder, `${chart}.yaml`), JSON.stringify(document, null, 2));
  }
}
