import * as z from 'zod';

export const LEDGER_FORMAT = 1;

export const statuses = ['read', 'unread', 'plumbing', 'undecided'] as const;
export type Status = (typeof statuses)[number];

const kinds = ['annotation', 'label', 'field', 'flag', 'env', 'gate', 'lookup', 'unresolved'] as const;

const truth = z.preprocess(
  (text) => (typeof text === 'string' && /^(true|false)$/i.test(text) ? text.toLowerCase() === 'true' : text),
  z.boolean(),
);
const texts = z.array(z.string());
const commit = z.string().regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/, 'a commit is written in full, in hexadecimal');

/** One value where all agree; otherwise a value for each version, or for each environment. */
function varying<T extends z.ZodType>(fact: T): z.ZodUnion<[T, z.ZodRecord<z.ZodString, T>]> {
  return z.union([fact, z.record(z.string(), fact)]);
}

export const symbolSchema = z.strictObject({
  status: z.enum(statuses).describe('How the policy accounts for this input'),
  reason: z.string().optional().describe('Why it is unread, or only plumbing'),
  evidence: z.string().optional().describe('A string in the policy that shows it is read'),
  policy: z.string().optional().describe('The policy that must hold the evidence'),
  rule: z.string().optional().describe('The rule that must hold the evidence'),
  excused: z.record(z.string(), z.string()).optional().describe('Compared values that the policy lacks, and why'),
  keptBecause: z.string().optional().describe('Why the policy reads it though the controller has dropped it'),
  retired: truth.optional().describe('No pinned version consults it'),
  replacedBy: z.string().optional().describe('The input that took the place of a retired one'),
  only: texts.optional().describe('The versions that consult it, where not all do'),
  object: varying(z.string()).optional().describe('The kind of object that the key is read from'),
  why: varying(z.string()).optional().describe('What stopped the analysis'),
  values: varying(texts).optional().describe('The literals that the controller compares it with'),
  default: varying(z.string()).optional().describe('Its default in the Go source'),
  value: varying(z.string()).optional().describe('Its value as rendered, by environment where they differ'),
  acceptedValues: varying(texts).optional().describe('The last reviewed value, while another waits for `accept`'),
  rollbackValues: z
    .record(z.string(), varying(texts))
    .optional()
    .describe('By version, the value that each environment gave up with it'),
});

const changeSchema = z.strictObject({
  code: z.enum(['symbol-removed', 'symbol-changed', 'logic-changed', 'entry-unused']),
  subject: z.string(),
  detail: z.string(),
});

export const decisionSchema = z.strictObject({
  entry: z.string().describe('The deciding function, as configured'),
  retired: truth.optional().describe('The configuration no longer has this decision'),
  movedTo: varying(z.string()).optional().describe('Where the function was found instead'),
  accepted: z
    .array(z.strictObject({ ref: z.string(), commit, entry: z.string().optional() }))
    .describe('The commits at which its logic was reviewed'),
  unreviewed: z
    .array(z.strictObject({ commit, since: commit, changes: z.array(changeSchema) }))
    .optional()
    .describe('What `accept` is waiting for'),
  order: z.record(z.string(), texts).optional().describe('The order of the inputs, for versions that differ'),
  symbols: z
    .record(z.string().regex(new RegExp(`^(${kinds.join('|')}):.`), 'an id is written kind:name'), symbolSchema)
    .describe('Its inputs, strongest first'),
});

export const versionSchema = z.strictObject({
  pinnedAs: texts.optional().describe('The pins that resolve to this version, where they are written otherwise'),
  environments: texts.optional().describe('Where it is pinned, if several versions are'),
  digest: z.string().optional().describe("The chart's digest"),
  ref: z.string().describe('The git tag of the source'),
  commit,
});

export const ledgerSchema = z.strictObject({
  version: z.coerce.number().pipe(z.literal(LEDGER_FORMAT)).describe('The format of this file'),
  analyser: z.coerce.number().int().describe('The revision of the analysis that wrote it'),
  chart: z.string(),
  preset: z.string().optional().describe('The preset that it was derived with, and its fingerprint'),
  versions: z.record(z.string(), versionSchema).describe('Every pinned version of the chart'),
  decisions: z.record(z.string(), decisionSchema),
});

export type Ledger = z.infer<typeof ledgerSchema>;
export type LedgerVersion = z.infer<typeof versionSchema>;
export type LedgerDecision = z.infer<typeof decisionSchema>;
export type LedgerSymbol = z.infer<typeof symbolSchema>;
export type Acceptance = LedgerDecision['accepted'][number];
export type UnreviewedChange = z.infer<typeof changeSchema>;
