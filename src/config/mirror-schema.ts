import * as z from 'zod';
import { querySchema } from '../core/query.js';

const text = z.string().min(1, 'it is empty');
const mapping = z.record(z.string(), z.unknown());
const outcome = z.union([z.string(), z.boolean(), z.number()]);

const scope = {
  when: z
    .record(z.string(), z.union([outcome, z.array(outcome).min(1)], { error: 'write an outcome, or a list of them' }))
    .default({})
    .describe('By decision, its outcome or a list of them'),
  object: querySchema.optional().describe('JMESPath that must be true of the object'),
};

export const expectationSchema = z
  .strictObject({
    ...scope,
    result: z.enum(['allow', 'deny', 'unchanged', 'any']).optional().describe('What the policy does'),
    sets: z.record(querySchema, z.unknown()).optional().describe('By JMESPath, what the mutated object holds'),
  })
  .refine(
    ({ result, sets = {} }) => (result === undefined) === Object.keys(sets).length > 0,
    'give it either `result` or `sets`',
  );

const waiverSchema = z
  .strictObject({ ...scope, reason: z.string().trim().min(1, 'it is empty').describe('Why it is let pass') })
  .refine(({ when, object }) => object !== undefined || Object.keys(when).length > 0, 'give it `when` or `object`');

export const mirrorSchema = z.strictObject({
  policy: text.describe("The policy's name"),
  rule: text.optional().describe('Only this rule of it'),
  environments: z.array(text).min(1, 'it is empty').optional().describe('Only under the settings of these'),
  given: mapping.default({}).describe('By id, the inputs that are not on the object; null is absent'),
  base: mapping.default({}).describe('What every generated object starts with'),
  values: mapping.default({}).describe("Kyverno's global values, for the policy's context"),
  resources: z.array(mapping).default([]).describe('Objects that a CEL policy looks up, or takes as parameters'),
  namespaceLabels: z.record(z.string(), z.string()).default({}).describe("The labels of the objects' namespace"),
  expect: z.array(expectationSchema).min(1, 'it is empty').describe('The first row that fits applies'),
  waive: z.array(waiverSchema).default([]).describe('Known disagreements'),
  maxObjects: z
    .int()
    .min(1, 'it must be at least 1')
    .max(20_000, 'it must be at most 20000')
    .default(2000)
    .describe('The most objects to generate for one set of settings'),
});
