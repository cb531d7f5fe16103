import { posix } from 'node:path';
import { CannotRun } from '../core/cannot-run.js';
import type { Finding } from '../core/finding.js';
import { groupBy, unique, valueAt } from '../core/values.js';
import type { Host } from '../host/host.js';

import { loadPolicies } from '../policy/policies.js';
import { isPolicy, mayHoldPolicies, type Policy } from '../policy/policy.js';
import { DEFAULT_TEST_FILE, loadSuites, type Suite } from '../policy/suites.js';
import { memoryTree } from '../tree/memory-tree.js';
import { decodeText, type Tree } from '../tree/tree.js';
import type { Draft } from './draft.js';

const MAX_LISTED_FILES = 3;

export interface Catalog {
  policies: Policy[];
  suites: Suite[];
  findings: Finding[];
}

/** Every policy and policy test in the repository. A file that cannot be loaded is a warning, and the rest go on. */
export async function findCatalog(tree: Tree, host: Host): Promise<Catalog> {
  const paths = await tree.list();
  const policies: Policy[] = [];
  const findings: Finding[] = [];
  for await (const [file, content] of tree.readMany(paths.filter((path) => /\.ya?ml$/.test(path)))) {
    if (content instanceof CannotRun || !mayHoldPolicies(decodeText(content))) continue;
    try {
      // A template needs its chart around it. Any other file is spared a search of the whole tree.
      const around = file.includes('templates/') ? tree : memoryTree({ [file]: content });
      policies.push(...(await loadPolicies(around, host, [file])));
    } catch (error) {
      if (!(error instanceof CannotRun)) throw error;
      findings.push({ ...error.toFinding(), severity: 'warning', file: error.file ?? file });
    }
  }
  const { suites } = await loadSuites(tree, ['.'], DEFAULT_TEST_FILE);
  // One without a spec is a test's assertion about a policy.
  return { policies: policies.filter(({ document }) => valueAt(document.value, 'spec')), suites, findings };
}

/** The `policies` and `tests` of a ledger that is about `chosen`. */
export function patternsFor(chosen: readonly Policy[], { suites }: Catalog): Pick<Draft, 'policies' | 'tests'> {
  const tested = suites.filter((suite) =>
    suite.policies.some(({ name, file }) => chosen.some((policy) => isPolicy(policy, name, file))),
  );
  const byFolder = groupBy(unique(chosen.map(({ file }) => file)).sort(), (file) => posix.dirname(file));
  return {
    policies: [...byFolder].flatMap(([folder, files]) =>
      files.length > MAX_LISTED_FILES
        ? unique(files.map((file) => posix.join(folder, `*${posix.extname(file)}`)))
        : files,
    ),
    tests: unique(tested.map(({ file }) => posix.dirname(file))).sort(),
  };
}
