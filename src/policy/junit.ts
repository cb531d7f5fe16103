import type { Finding } from '../core/finding.js';
import { groupBy } from '../core/values.js';
import type { Row } from './row.js';

interface TestCase {
  file: string;
  line?: number;
  name: string;
  finding?: Finding;
}

/** A test suite for each file, and a test case for each row and for each finding that is no row's. */
export function renderJunit(rows: readonly Row[], findings: readonly Finding[]): string {
  const keyOf = ({ file, line, message }: Finding): string => JSON.stringify([file, line, message]);
  const onRows = new Set(rows.flatMap(({ finding }) => (finding ? [keyOf(finding)] : [])));
  const cases: TestCase[] = [
    ...rows.map((row) => ({
      ...row,
      name: [row.policy, row.rule, row.resource ?? row.expected].filter(Boolean).join(' '),
    })),
    ...findings
      .filter((finding) => !onRows.has(keyOf(finding)))
      .map((finding) => ({ file: finding.file ?? 'pinledger', line: finding.line, name: finding.code, finding })),
  ];
  const suites = [...groupBy(cases, ({ file }) => file)].flatMap(([file, own]) => [
    `  <testsuite name="${escaped(file)}" ${counts(own)}>`,
    ...own.map((each) => `    ${renderCase(each)}`),
    '  </testsuite>',
  ]);
  const root = `<testsuites name="pinledger test" ${counts(cases)}>`;
  return ['<?xml version="1.0" encoding="UTF-8"?>', root, ...suites, '</testsuites>'].join('\n');
}

function counts(cases: readonly TestCase[]): string {
  return `tests="${cases.length}" failures="${cases.filter(({ finding }) => finding?.severity === 'error').length}"`;
}

function renderCase({ file, line, name, finding }: TestCase): string {
  const place = `file="${escaped(file)}"${line === undefined ? '' : ` line="${line}"`}`;
  const start = `<testcase classname="${escaped(file)}" name="${escaped(name)}" ${place}`;
  if (!finding) return `${start}/>`;
  const { code, severity, message } = finding;
  const body =
    severity === 'error'
      ? `<failure type="${code}" message="${escaped(message.split('\n')[0] ?? '')}">${escaped(message)}</failure>`
      : `<system-out>${severity} ${code}: ${escaped(message)}</system-out>`;
  return `${start}>${body}</testcase>`;
}

/** XML cannot hold most control characters, not even as references. */
function escaped(text: string): string {
  return text
    .replace(/[^\P{Cc}\n\t]|[\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD')
    .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
