import { isRecord, remembered, stringAt } from '../core/values.js';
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
  /** What goes by its value, if it defines a variable or the list of a `foreach`. */
  defines: Variable | undefined;
}

export interface Variable {
  /** How expressions name it: `variables.ports` in CEL, `ports` or `element` in JMESPath. */
  reference: string;
  /** The part of the policy that can. */
  scope: Path;
}

/** Where in a site's text something is mentioned. For a field path: its last name. */
export interface Span {
  start: number;
  end: number;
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

/** The annotation or label that a site is the key of, without its anchor. */
export function metadataKeyAt({ language, keys, path }: Site): string | undefined {
  const parent = String(keys.at(-2) ?? path.at(-2));
  return language === 'key' && /^(?:annotations|labels|matchLabels)$/.test(parent) ? keys.at(-1) : undefined;
}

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
    return {
      path,
      language,
      text,
      code: comments ? text.replace(comments, blank) : text,
      keys,
      output,
      rule,
      defines: variableAt(value, path),
    };
  }

  function visitEntry(key: string, child: unknown, { path, keys, output }: Position): [string, unknown] {
    const at = { path: [...path, key], output };
    if (keys) {
      const [, anchor, name = key] = ANCHOR.exec(key) ?? [];
      const inside = { ...at, keys: [...keys, name] };
      // What stands under a condition is compared, and not written.
      const isCondition = anchor === '' || anchor === '<';
      return [edit(siteAt(inside, 'key', key)), visit(child, { ...inside, output: output && !isCondition })];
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

function variableAt(policy: unknown, path: Path): Variable | undefined {
  const named = (prefix: string, depth: number): Variable | undefined => {
    const name = stringAt(policy, ...path.slice(0, -depth), 'name') ?? '';
    return /^[\w-]+$/.test(name) ? { reference: prefix + name, scope: path.slice(0, -depth - 2) } : undefined;
  };
  if (path.at(-3) === 'foreach' && path.at(-1) === 'list') return { reference: 'element', scope: path.slice(0, -1) };
  if (path.at(-3) === 'variables' && path.at(-1) === 'expression') return named('variables.', 1);
  return path.at(-4) === 'context' && path.at(-2) === 'variable' ? named('', 2) : undefined;
}

export function isInScope({ scope }: Variable, { path }: Site): boolean {
  return scope.every((step, index) => path[index] === step);
}

/** Whether the text at `offset` is part of a JMESPath expression. */
export function isJmesPath({ language, path, code }: Site, offset: number): boolean {
  const needsNoBraces = language === 'text' && (path.at(-1) === 'jmesPath' || path.at(-1) === 'list');
  return needsNoBraces || code.lastIndexOf('{{', offset) > code.lastIndexOf('}}', offset);
}

/** Each input of each ledger is sought in every policy. */
const knownSites = new WeakMap<Policy, Site[]>();

export function sitesOf(policy: Policy): readonly Site[] {
  return remembered(knownSites, policy, () => {
    const sites: Site[] = [];
    editSites(policy, (site) => {
      sites.push(site);
      return site.text;
    });
    return sites;
  });
}
