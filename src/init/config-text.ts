import { posix } from 'node:path';
import { listed } from '../core/words.js';
import { ledgerPath } from '../ledger/file.js';
import { emitYaml } from '../yaml/emit.js';
import type { Draft, Proposal } from './draft.js';

const HEADER = `version: 1
# What the review of a chart bump does to a pull request: advise, fail or off.
review: advise
`;
const LEDGERS = `# Each ledger ties policies to what a controller reads. \`pinledger check\` fails when a chart bump changes that.
ledgers:`;

export function configText(drafts: readonly Draft[]): string {
  if (drafts.length === 0) return HEADER;
  const isStuck = drafts.every(({ obstacle }) => obstacle !== undefined);
  const ledgers = drafts.map((draft) =>
    indented(draft.obstacle === undefined ? ledgerLines(draft) : unfinishedLines(draft)).join('\n'),
  );
  return `${HEADER}${isStuck ? LEDGERS.replace('\n', '\n# ') : LEDGERS}\n${ledgers.join('\n\n')}\n`;
}

/** The prose has two marks, so that it is still a comment once the whole block has lost one. */
function unfinishedLines({
  name,
  chart,
  preset,
  source,
  tag,
  policies,
  tests,
  values,
  obstacle = '',
}: Draft): string[] {
  const origin = preset
    ? { preset: preset.name, source, tag }
    : { source: source ?? `https://github.com/OWNER/${chart}`, tag: tag ?? '{appVersion}' };
  const given = { chart, ...origin, policies, ...(tests.length > 0 && { tests }), values };
  return [
    ...comment(
      `${obstacle}\nThen take "# " off the lines below and any off \`ledgers:\`, and run \`pinledger sync\`.`,
    ).map((line) => `#${line}`),
    ...yaml({ [name]: given }).map((line) => `# ${line}`),
  ];
}

function ledgerLines(draft: Draft): string[] {
  const { name, chart, preset, source, tag, proposals, opaque = [], values, policies, tests, rows } = draft;
  const lines = [
    ...yaml({ chart }),
    ...(preset
      ? [
          `# Watches ${listed(Object.keys(preset.decisions), Infinity) || 'the keys that the policies use'}.`,
          ...yaml({ preset: preset.name }),
        ]
      : []),
    ...(source === undefined ? [] : yaml({ source })),
    ...(tag === undefined ? [] : yaml({ tag })),
    ...containerLines(draft),
    ...(preset ? [] : decisionLines(proposals)),
    ...(opaque.length === 0
      ? []
      : [
          '# Too large to follow, and not about what the policies use. A change in them goes unseen.',
          ...yaml({ opaque }),
        ]),
    ...(policies.length === 0 ? ['# Name the policies that mirror these decisions.'] : []),
    ...yaml({ policies }),
    ...(tests.length === 0 ? ['# Name the folders with their kyverno-test.yaml files.'] : []),
    ...yaml({ tests }),
    `# The fewest test rows that must really be evaluated. ${rows === undefined ? 'Raise it once there are tests' : 'There are this many now'}.`,
    ...yaml({ minTests: rows ?? Math.min(tests.length, 1) }),
    ...(Object.keys(values).length === 0
      ? []
      : ['# Stand-ins for what the chart requires and the repository does not hold.', ...yaml({ values })]),
  ];
  return [`# Kept in ${ledgerPath(name)}.`, `${name}:`, ...indented(lines)];
}

function containerLines({ containers: [container, ...others] = [] }: Draft): string[] {
  if (container === undefined) return [];
  return [...comment(`A guess. Flags are read from it, and not from ${listed(others, 8)}.`), ...yaml({ container })];
}

function decisionLines(proposals: readonly Proposal[]): string[] {
  const linesOf = ({ name, entry, keys }: Proposal): string[] => [
    ...comment(
      `Decides with ${listed(
        keys.map((key) => posix.basename(key)),
        3,
      )}.`,
    ),
    ...yaml({ [name]: entry }),
  ];
  if (proposals.length === 0) return ['# With no `decisions`, it watches the keys that the policies use.'];
  const others = proposals.filter(({ chosen }) => !chosen);
  return [
    '# Proposed from what the policies use. If they only set or forbid a key, delete `decisions` to watch the keys alone.',
    'decisions:',
    ...indented([
      ...proposals.filter(({ chosen }) => chosen).flatMap(linesOf),
      ...(others.length === 0 ? [] : ['', '# Less likely:']),
      ...others.flatMap(({ name, entry }) => yaml({ [name]: entry })).map((line) => `# ${line}`),
    ]),
  ];
}

/** For text that others wrote. YAML takes no control character, even in a comment. */
function comment(text: string): string[] {
  return text.split(/[\n\r\u0085\u2028\u2029]+/).map((line) => `# ${line.replace(/[\p{Cc}\p{Cs}\p{Cn}]/gu, ' ')}`);
}

function yaml(value: object): string[] {
  return emitYaml(value).trimEnd().split('\n');
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}
