import { holdingsOf, keysInLine } from '../../src/impact/holdings.js';
import { memoryTree } from '../../src/tree/memory-tree.js';
import { holdings, service } from './support.js';

const KEY = 'tollgate.example.com/mode';
const places = ({ uses }) => uses.map(({ key, file, line }) => `${key} ${file}:${line}`);

test.each([
  ['a policy pattern', `        +(${KEY}): public`],
  ['an expression', `key: '{{ request.object.metadata.annotations."${KEY}" }}'`],
  ['an escaped expression', `"key": "annotations.\\"${KEY}\\" || ''"`],
  ['CEL', `expression: object.metadata.annotations['${KEY}'] == 'x'`],
  ['a JSON pointer', '  path: /metadata/annotations/tollgate.example.com~1mode'],
  ['--set', String.raw`name = "service.annotations.tollgate\\.example\\.com/mode"`],
  ['a selector', `- --label-filter=${KEY}=public`],
  ['a list item', `- ${KEY} # why`],
])('finds a key in %s', (_, line) => {
  expect(keysInLine(line).map(({ key }) => key)).toEqual([KEY]);
});

test.each([
  ['a comment', `# ${KEY}: public`],
  ['prose', `description: Sets the ${KEY} annotation, or \`${KEY}\`, or ${KEY}.`],
  ['a URL', `url: https://${KEY}`],
  ['an API version', 'apiVersion: tollgate.example.com/v1beta1'],
])('finds none in %s', (_, line) => {
  expect(keysInLine(line)).toEqual([]);
});

test('finds keys in Pod templates, values and templates that are not YAML', async () => {
  const found = await holdings({
    'deployment.yaml': `apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: till, namespace: shop }\nspec:\n  template:\n    metadata:\n      labels:\n        tollgate-mode: open\n    spec: { containers: [] }\n`,
    'values.yaml': `podAnnotations:\n  ${KEY}: true\n`,
    'chart/templates/pod.yaml': `{{- if .Values.on }}\nannotations:\n  ${KEY}: {{ .Values.mode }}\n{{- end }}\n`,
  });
  expect(places(found)).toEqual([
    `${KEY} chart/templates/pod.yaml:3`,
    'tollgate-mode deployment.yaml:8',
    `${KEY} values.yaml:2`,
  ]);
  expect(found.objects.map(({ kind, keys, value }) => [kind, keys, value.metadata.namespace])).toEqual([
    ['Deployment', [], 'shop'],
    ['Pod', ['tollgate-mode'], 'shop'],
  ]);
});

test('places a key at itself, and not at the anchor of its value', async () => {
  const found = await holdings({ 'values.yaml': `host: &host till\nannotations:\n  ${KEY}: *host\n` });
  expect(found.uses).toMatchObject([{ line: 3, value: 'till' }]);
});

test('passes over definitions, documents and what is excluded', async () => {
  const text = service({ [KEY]: 'x' });
  const files = {
    'crd.yaml': `kind: CustomResourceDefinition\nx: ${KEY}\n---\n${text}`,
    'README.md': text,
    'old/a.yaml': text,
  };
  expect(places(await holdingsOf(memoryTree(files), ['old']))).toEqual([`${KEY} crd.yaml:9`]);
});

test.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['a byte order mark', (text) => `\uFEFF${text}`],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
])('reads a file with %s', async (_, saved) => {
  const { uses } = await holdings({ 'a.yaml': saved(service({ [KEY]: 'x' })) });
  expect(uses).toMatchObject([{ key: KEY, line: 6, value: 'x', object: { kind: 'Service' } }]);
});
