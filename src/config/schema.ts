import { Cron } from 'croner';
import * as z from 'zod';
import { assertionSchema } from '../chart/assertions.js';
import { testCodes } from '../policy/test-codes.js';
import { mirrorSchema } from './mirror-schema.js';

const text = z.string().min(1, 'it is empty');
const name = z
  .string()
  .regex(/^[A-Za-z][\w.-]{0,62}$/, 'start with a letter, and use up to 63 letters, digits, - _ or .');
const entry = z
  .string()
  .regex(/^[^:\s]*:[^.:\s]+(\.[^.:\s]+)?$/, 'write it as directory:Function or directory:Receiver.Method');
const path = text.refine(
  (pattern) => !/^!?(\/|(\.\/)*\.\.(\/|$))/.test(pattern),
  'paths start at the root of the repository, and stay inside it',
);

function isCron(pattern: string): boolean {
  try {
    return pattern.trim().split(/\s+/).length <= 5 && !pattern.includes(':') && new Cron(pattern).nextRun() !== null;
  } catch {
    return false;
  }
}

export const pointerSchema = z.strictObject({
  file: path.describe('The file that holds the version'),
  path: text.describe('Where in it, dotted, with [0] for a list item'),
  repository: text.optional().describe('The chart repository; without it the text is a tag of the source'),
  valueFiles: z.array(path).optional().describe('Values files for rendering, weakest first'),
});

export const watchSchema = z.strictObject({
  chart: text.optional().describe('The chart whose pins are watched; a preset may supply it'),
  preset: text.optional().describe('A known controller, in place of source and decisions'),
  source: text.optional().describe("The controller's git URL, or a local path"),
  decisions: z
    .record(name, entry)
    .optional()
    .describe("The deciding functions, by a name of your choice; without any, the policies' keys are watched"),
  opaque: z.array(entry).default([]).describe('Functions that the analysis does not enter'),
  tag: text
    .refine((template) => /\{(appVersion|version)\}/.test(template), 'it must contain {appVersion} or {version}')
    .optional()
    .describe('The git tag of a chart version, made from {appVersion} or {version}'),
  pins: z.array(pointerSchema).default([]).describe('Pins that no known format covers'),
  container: text.optional().describe("The controller's container, where it cannot be told by itself"),
  kubeVersion: text.optional().describe('The Kubernetes version to render for'),
  apiVersions: z.array(text).default([]).describe('API versions that the cluster has, for rendering'),
  values: z.record(z.string(), z.unknown()).default({}).describe('Chart values that only the cluster knows'),
  assert: z.array(assertionSchema).default([]).describe('Facts about the rendered chart that the policy relies on'),
  policies: z.array(path).default([]).describe('Policy files, folders or globs, a kustomization or a chart'),
  tests: z.array(path).default([]).describe('Folders or globs with kyverno-test.yaml files'),
  minTests: z.int().min(0, 'it is negative').default(1).describe('The fewest test rows that must really be evaluated'),
  prove: z.boolean().default(false).describe('Whether check also proves that each read input is tested'),
  mirrors: z.record(name, mirrorSchema).default({}).describe('What a policy should do for each outcome, for verify'),
});

export const waiverSchema = z.strictObject({
  id: text.describe('What the finding is about, such as flag:log-format; * stands for any text'),
  reason: text.describe('Why it does no harm here'),
  chart: text.optional().describe('Only for this chart'),
  files: z.array(path).optional().describe('Only in these files, folders or globs'),
});

export const configSchema = z.strictObject({
  version: z.literal(1).describe('The format of this file'),
  quietBumps: z.enum(['fail', 'pass']).default('fail').describe('Whether a bump that changes nothing needs a sync'),
  schedule: z
    .union([z.string().refine(isCron, 'write five cron fields, such as "0 6 * * *"'), z.literal(false)], {
      error: 'write five cron fields, such as "0 6 * * *", or false',
    })
    .optional()
    .describe('When the App re-derives, as cron in UTC; false turns it off'),
  kyverno: z
    .string()
    .regex(/^v?\d+\.\d+(\.\d+)?$/, 'write a version such as 1.17')
    .optional()
    .describe("The cluster's Kyverno version, which is installed and run"),
  exclude: z.array(path).default([]).describe('Files, folders or globs that install nothing, such as test fixtures'),
  warn: z.array(z.enum(testCodes)).default([]).describe('Policy test findings that only warn'),
  review: z
    .enum(['advise', 'fail', 'off'])
    .default('advise')
    .describe('What the review of a bump does to a pull request'),
  sources: z
    .record(text, text)
    .default({})
    .describe("By chart, the controller's git URL, where the chart does not tell"),
  waivers: z.array(waiverSchema).default([]).describe('Findings of a review or an audit that are let pass'),
  ledgers: z
    .record(name, watchSchema)
    .refine((ledgers) => Object.keys(ledgers).length > 0, 'it is empty, so nothing would be checked')
    .optional()
    .describe('One ledger for each chart and group of policies'),
});
