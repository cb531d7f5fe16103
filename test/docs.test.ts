import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { commands } from '../src/cli/commands.js';
import { configSchema, pointerSchema, waiverSchema, watchSchema } from '../src/config/schema.js';
import { assertionSchema } from '../src/chart/assertions.js';
import { codes } from '../src/core/codes.js';
import { packageFile } from '../src/core/package.js';
import { decisionSchema, ledgerSchema, symbolSchema, versionSchema } from '../src/ledger/schema.js';

const read = (path) => readFileSync(packageFile(path), 'utf8');
const keysOf = (...schemas) => schemas.flatMap(({ shape }) => Object.keys(shape));
const withoutRow = (names, page) => names.filter((name) => !read(page).includes(`\n| \`${name}\``));
const pages = readdirSync(packageFile('docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

test('every configuration key is documented', () => {
  expect(
    withoutRow(
      keysOf(configSchema, watchSchema, pointerSchema, assertionSchema, waiverSchema),
      'docs/configuration.md',
    ),
  ).toEqual([]);
});

test('every ledger key is documented', () => {
  expect(withoutRow(keysOf(ledgerSchema, versionSchema, decisionSchema, symbolSchema), 'docs/ledger.md')).toEqual([]);
});

test('every finding code is documented', () => {
  expect(withoutRow(Object.keys(codes), 'docs/findings.md')).toEqual([]);
});

test.each(commands.map((command) => [command.usage, command]))(
  '%s is documented with its options',
  (usage, { options = [] }) => {
    const section = read('docs/commands.md')
      .split('\n### ')
      .find((text) => text.startsWith(`\`${usage}\``));
    expect(section).toBeDefined();
    expect(options.map(({ flags }) => /--[\w-]+/.exec(flags)[0]).filter((flag) => !section.includes(flag))).toEqual([]);
  },
);

test('every setting is documented', () => {
  const sources = readdirSync(packageFile('src'), { recursive: true }).filter((name) => name.endsWith('.ts'));
  const settings = new Set(sources.flatMap((name) => read(`src/${name}`).match(/\bPINLEDGER_[A-Z_]+/g) ?? []));
  const manual = pages.map(read).join();
  expect([...settings].filter((setting) => !manual.includes(setting))).toEqual([]);
});

test('the README lists every page', () => {
  expect(pages.filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
});

test.each(['README.md', ...pages])('the links in %s lead somewhere', (page) => {
  const targets = [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) =>
    posix.join(posix.dirname(page), target),
  );
  expect(targets.filter((target) => !existsSync(packageFile(target)))).toEqual([]);
});
