import { isRecord, stringAt, unique, valueAt } from '../core/values.js';
import type { Path } from '../yaml/nodes.js';

// Kyverno strips empty maps and lists from both objects before it compares them. Yet `ingress: [{}]` admits
// everything where no `ingress` admits nothing, and `namespaceSelector: {}` selects every namespace.

/** Kubernetes' own groups, whose objects are stored as Go types. A custom resource is stored as it is written. */
const BUILT_IN =
  /^(?:v1$|(?:apps|batch|autoscaling|policy|extensions|(?:networking|rbac\.authorization|storage|scheduling|discovery|coordination|node|certificates|admissionregistration)\.k8s\.io)\/)/;
/** The fields of those types that cannot tell empty from absent: Go maps, and structs that are no pointers. */
const EMPTY_BY_DEFAULT = new Set([
  ...['labels', 'annotations', 'matchLabels', 'nodeSelector', 'data', 'stringData', 'binaryData'],
  ...['limits', 'requests', 'hard', 'parameters'],
  ...['metadata', 'spec', 'resources', 'strategy', 'updateStrategy'],
]);

export interface Difference {
  path: Path;
  expected: unknown;
  actual: unknown;
}

/** Where two objects that Kyverno takes for equal would be stored differently. */
export function differenceInEmptyValues(expected: unknown, actual: unknown): Difference | undefined {
  const isBuiltIn = BUILT_IN.test(stringAt(actual, 'apiVersion') ?? '');
  const isAsAbsent = (value: unknown, path: Path): boolean => {
    if (value === undefined || value === null) return true;
    if (!isHollow(value)) return false;
    if (path[0] === 'status') return true;
    if (!isBuiltIn) return false;
    if (!isRecord(value)) return Array.isArray(value) && value.length === 0;
    // Of pod selectors, only a NetworkPolicy's own is no pointer. A peer's is.
    const isDefault = EMPTY_BY_DEFAULT.has(String(path.at(-1))) || path.join('.') === 'spec.podSelector';
    return isDefault && Object.entries(value).every(([key, child]) => isAsAbsent(child, [...path, key]));
  };

  function compare(wanted: unknown, found: unknown, path: Path): Difference | undefined {
    // Nothing empty means anything here, and Kyverno adds labels and a namespace.
    if (path[0] === 'metadata') return undefined;
    const sameLength = Array.isArray(wanted) && Array.isArray(found) && wanted.length === found.length;
    if (sameLength || (isRecord(wanted) && isRecord(found))) {
      const steps = sameLength ? [...wanted.keys()] : unique([...Object.keys(wanted), ...Object.keys(found as object)]);
      return steps.map((at) => compare(valueAt(wanted, at), valueAt(found, at), [...path, at])).find(Boolean);
    }
    // Kyverno has compared the scalars.
    const areScalars = [wanted, found].every((value) => typeof value !== 'object' && value !== undefined);
    if (areScalars) return undefined;
    return isAsAbsent(wanted, path) && isAsAbsent(found, path) ? undefined : { path, expected: wanted, actual: found };
  }
  return compare(expected, actual, []);
}

function isHollow(value: unknown): boolean {
  return typeof value === 'object' && Object.values(value ?? {}).every(isHollow);
}
