import { groupBy, uniqueBy } from '../core/values.js';
import { idOf } from './expected-objects.js';
import { objectsIn } from './manifests.js';
import { hasRules } from './policy.js';
import type { Row } from './row.js';
import { pathIn, type Suite } from './suites.js';
import { PAYLOAD_FIELDS } from './test-file.js';

/** The fields of a test that, with the resource, decide a rule's result. */
const CONTEXT_FIELDS = ['variables', 'userinfo', 'context', 'exceptions', 'paramResources', 'clusterResources'];
const SUBJECT_FIELDS = ['resources', 'targetResources'];

export function withRepeatsMarked(rows: readonly [Row, Suite][]): Row[] {
  const evaluated = rows.filter(([row]) => row.evaluated);
  // Only rows that look alike are worth reading their resources for.
  const groups = [...groupBy(evaluated, questionOf).values()];
  const firsts = new Set(groups.flatMap((alike) => (alike.length > 1 ? uniqueBy(alike, inputsOf) : alike)));
  return rows.map((entry) => (entry[0].evaluated && !firsts.has(entry) ? { ...entry[0], repeat: true } : entry[0]));
}

function questionOf([{ policy, policyFile, rule = '', resource, line }, suite]: [Row, Suite]): string {
  // The CEL policy types ignore the rule's name, and a rule answers for a controller under either name.
  const isNamed = suite.policies.some((each) => each.name === policy && hasRules(each));
  const check = suite.checks.find((each) => each.line === line && resource === undefined)?.fields;
  return JSON.stringify([policyFile, policy, isNamed && rule.replace(/^autogen-(?:cronjob-)?/, ''), resource, check]);
}

function inputsOf([{ resource }, suite]: [Row, Suite]): string {
  const objectsOf = (fields: readonly string[]): unknown[] =>
    suite.references
      .filter(({ field }) => fields.includes(field))
      .map(({ path }) => pathIn(suite, path))
      .flatMap((path) => [...suite.files].filter(([file]) => file === path || file.startsWith(`${path}/`)))
      .flatMap(([, content]) => objectsIn(content));
  const subjects = objectsOf(SUBJECT_FIELDS);
  const own = subjects.find((object) => idOf(object).endsWith(`/${resource ?? ''}`));
  return JSON.stringify([
    own ?? objectsOf([...SUBJECT_FIELDS, ...PAYLOAD_FIELDS]),
    objectsOf(CONTEXT_FIELDS),
    suite.fields.values,
  ]);
}
