import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

// A folder of src/ may import only from those before it.
const layers = [
  ...['core', 'host', 'tree', 'yaml'],
  ...['source', 'decision', 'go', 'models', 'derive', 'surface', 'chart', 'pins', 'policy', 'ledger', 'config'],
  ...['impact', 'conform', 'gate', 'report', 'init'],
  ...['github', 'service', 'cli'],
];

const owners = [
  { regex: '^(probot|@octokit/)', folders: ['github', 'service'], message: 'GitHub stays in the fronts.' },
  { regex: '^node:child_process$', folders: ['host', 'service'], message: 'Run programs through the Host.' },
  { regex: '^(undici|node:https?)$', folders: ['host', 'github', 'service'], message: 'Fetch through the Host.' },
];

const pure = {
  regex: '^(?!\\./|(\\.\\./)+core/|\\.\\./(library/)?[\\w-]+\\.js$)',
  message: 'The decision language imports only core/.',
};
const IMPURE_GLOBALS = ['console', 'crypto', 'Date', 'fetch', 'globalThis', 'performance', 'process', 'setTimeout'];
const frontOfGo = { regex: '(^|/)go/(?!index\\.js$)', message: 'Import from go/index.js.' };

const importRules = layers.map((folder, index) => {
  const upwards = { regex: `^(\\.\\./)+(${layers.slice(index + 1).join('|')})/`, message: 'Imports point downwards.' };
  const foreign = owners
    .filter(({ folders }) => !folders.includes(folder))
    .map(({ regex, message }) => ({ regex, message }));
  const patterns = folder === 'decision' ? [pure] : [upwards, frontOfGo, ...foreign];
  return { files: [`src/${folder}/**/*.ts`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
});

export default defineConfig(
  { ignores: ['dist', 'coverage', 'reports', '**/fixtures'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['src/**/*.ts'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true, allowBoolean: true }],
    },
  },
  importRules,
  {
    files: ['src/decision/**/*.ts'],
    rules: {
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { allowDefaultCaseForExhaustiveSwitch: false }],
      'no-restricted-globals': ['error', ...IMPURE_GLOBALS],
      'no-restricted-properties': ['error', { object: 'Math', property: 'random' }],
      'no-restricted-syntax': ['error', { selector: 'ImportExpression', message: pure.message }],
    },
  },
  { files: ['test/**/*.ts'], extends: [typescript.configs.recommended], languageOptions: { globals: globals.jest } },
  {
    files: ['test/**/*.test.ts'],
    rules: {
      'no-restricted-imports': ['error', { name: 'nock', message: 'Import support/nock.js, which cleans up.' }],
    },
  },
);
