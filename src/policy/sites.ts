import { isRecord, stringAt } from '../core/values.js';
import type { Path } from '../yaml/nodes.js';
import { textOf } from './manifests.js';
import type { Policy } from './policy.js';

/** A key or scalar of a policy that the engine evaluates. */
export interface Site {
  path: Path;
  /** `key` is a key in a piece of an object, such as a pattern. `text` may hold JMESPath. */
  language: 'cel' | 'text' | 'key';
  /** As written. */
  text: string;
  /** The same with its comments blanked, so that offsets carry over. */
  code: string;
  /** For a key: the keys that lead to it inside the pattern, and itself, without their anchors. */
  keys: readonly string[];
  /** Whether it is part of what the policy writes: a patch, or a generated object. */
  output: boolean;
  rule: string | undefined;
}

/** Words for people, labels of the policy's own parts, and settings that judge no object. */
const NOT_EVALUATED = new Set([
  ...['message', 'messageExpression', 'description', 'reason', 'auditAnnotations', 'reportProperties'],
  ...['validationFailureAction', 'validationFailureActionOverrides', 'failureAction', 'failureActionOverrides'],
  ...['validationActions', 'failurePolicy', 'evaluation', 'autogen', 'reinvocationPolicy', 'patchType', 'schedule'],
  ...['admission', 'background', 'schemaValidation', 'emitWarning', 'applyRules', 'useServerSideApply'],
  ...['skipBackgroundRequests', 'allowExistingViolations', 'mutateExistingOnPolicyUpdate', 'generateExisting'],
  ...['synchronize', 'orphanDownstreamOnPolicyDelete', 'webhookTimeoutSeconds', 'timeoutSeconds'],
]);
/** Lists whose entries have a `name` that is only a label. */
const LABELLED_LISTS = new Set(['rules', 'context', 'variables', 'matchConditions', 'celPreconditions', 'conditions']);
/** Below these, keys are the judged object's and no longer Kyverno's. */
const OBJECT_PIECES = new Set([
  ...['pattern', 'anyPattern', 'assert', 'patchStrategicMerge', 'data'],
  ...['matchLabels', 'annotations', 'value', 'default'],
]);
const OUTPUTS = new Set(['patchStrategicMerge', 'patchesJson6902', 'data', 'applyConfiguration', 'jsonPatch']);

/** Strings are matched so as to be passed over. One that is never closed runs to the end, which keeps this linear. */
const CEL_COMMENT = /\b[rR]('{3}|"{3}|['"])[^]*?(?:\1|$)|('{3}|"{3}|['"])(?:\\[^]?|[^\\])*?(?:\2|$)|\/\/.*/g;
/** A JSON patch is YAML inside a string, comments and all. */
const YAML_COMMENT = /\{\{[^{}]*\}\}|(?<=^|[\s[{,])(?:'[^']*'|"(?:\\.|[^"\\])*")|(?<=^|\s)#.*/g;

export const ANCHOR = /^([+=<^X]?)\((.*)\)$/s;

interface Position {
  path: Path;
  /** Defined inside a piece of an object. */
  keys?: readonly string[];
  output: boolean;
}

/** The policy's document, with each site replaced by what `edit` makes of it. */
export function editSites({ document: { value } }: Policy, edit: (site: Site) => string): unknown {
  function siteAt({ path, keys = [], output }: Position, language: Site['language'], text: string): Site {
    const comments = language === 'cel' ? CEL_COMMENT : path.at(-1) === 'patchesJson6902' ? YAML_COMMENT : undefined;
    const blank = (match: string): string => (/^[#/]/.test(match) ? ' '.repeat(match.length) : match);
    const rule = path[1] === 'rules' ? stringAt(value, ...path.slice(0, 3), 'name') : undefined;
    return { path, language, text, code: comments ? text.replace(comments, blank) : text, keys, output, rule };
  }

  function visitEntry(key: string, child: unknown, { path, keys, output }: Position): [string, unknown] {
    const at = { path: [...path, key], output };
    if (keys) {
      const inside = { ...at, keys: [...keys, ANCHOR.exec(key)?.[2] ?? key] };
      return [edit(siteAt(inside, 'key', key)), visit(child, inside)];
    }
    if (NOT_EVALUATED.has(key) || (key === 'name' && LABELLED_LISTS.has(String(path.at(-2))))) return [key, child];
    return [
      key,
      visit(child, { ...at, keys: OBJECT_PIECES.has(key) ? [] : undefined, output: output || OUTPUTS.has(key) }),
    ];
  }

  function visit(node: unknown, at: Position): unknown {
    if (Array.isArray(node)) return node.map((item, index) => visit(item, { ...at, path: [...at.path, index] }));
    if (isRecord(node)) return Object.fromEntries(Object.entries(node).map(([key, v]) => visitEntry(key, v, at)));
    if (node === null || node === undefined) return node;
    const text = textOf(node);
    const edited = edit(siteAt(at, !at.keys && at.path.at(-1) === 'expression' ? 'cel' : 'text', text));
    if (edited === text) return node;
    if (typeof node === 'string') return edited;
    return typeof node === 'boolean' ? edited === 'true' : Number(edited);
  }

  return isRecord(value) ? { ...value, spec: visit(value.spec, { path: ['spec'], output: false }) } : value;
}

export function sitesOf(policy: Policy): Site[] {
  const sites: Site[] = [];
  editSites(policy, (site) => {
    sites.push(site);
    return site.text;
  });
  return sites;
}
