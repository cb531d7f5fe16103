import { posix } from 'node:path';
import { listed } from '../core/words.js';
import { ledgerPath } from '../ledger/file.js';
import { emitYaml } from '../yaml/emit.js';
import type { Draft, Proposal } from './draft.js';

const HEADER = `# Each ledger ties policies to the controller decisions that they mirror.
# \`pinledger check\` fails when a chart bump changes what those decisions read.
version: 1
ledgers:
`;

export function configText(drafts: readonly Draft[]): string {
  return HEADER + drafts.map((draft) => indented(ledgerLines(draft)).join('\n') + '\n').join('\n');
}

function ledgerLines(draft: Draft): string[] {
  const { name, chart, preset, source, proposals, values, policies, tests, rows } = draft;
  const lines = [
    ...yaml({ chart }),
    ...(preset
      ? [`# Watches ${listed(Object.keys(preset.decisions), Infinity)}.`, ...yaml({ preset: preset.name })]
      : []),
    ...(source === undefined ? [] : yaml({ source })),
    ...(preset ? [] : decisionLines(proposals)),
    ...(policies.length === 0 ? ['# Name the policies that mirror these decisions.'] : []),
    ...yaml({ policies }),
    ...(tests.length === 0 ? ['# Name the folders with their kyverno-test.yaml files.'] : []),
    ...yaml({ tests }),
    `# The fewest test rows that must really be evaluated. ${rows ? 'There are this many now' : 'Raise it to what `pinledger check` counts'}.`,
    ...yaml({ minTests: rows ?? 1 }),
    ...(Object.keys(values).length === 0
      ? []
      : ['# Stand-ins for what the chart requires and the repository does not hold.', ...yaml({ values })]),
  ];
  return [`# Kept in ${ledgerPath(name)}.`, `${name}:`, ...indented(lines)];
}

function decisionLines(proposals: readonly Proposal[]): string[] {
  const linesOf = ({ name, entry, keys }: Proposal): string[] => [
    `# Decides with ${listed(
      keys.map((key) => posix.basename(key)),
      3,
    )}.`,
    ...yaml({ [name]: entry }),
  ];
  const others = proposals.filter(({ chosen }) => !chosen);
  return [
    '# Proposed from the keys that the policies mention, likeliest first. Keep those that they mirror.',
    'decisions:',
    ...indented([
      ...proposals.filter(({ chosen }) => chosen).flatMap(linesOf),
      ...(others.length === 0 ? [] : ['', '# Less likely:']),
      ...others.flatMap(({ name, entry }) => yaml({ [name]: entry })).map((line) => `# ${line}`),
    ]),
  ];
}

function yaml(value: object): string[] {
  return emitYaml(value).trimEnd().split('\n');
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}
