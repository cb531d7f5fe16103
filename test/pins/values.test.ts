import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { scratch } from '../support/scratch.js';
import { application, onlyPin, tollgate } from './support.js';

/** What the real helm makes of the arguments, in a chart that has `defaults`. */
function helmValues(files, args, defaults = '') {
  const chart = {
    'chart/Chart.yaml': 'apiVersion: v2\nname: echo\nversion: 1.0.0',
    'chart/values.yaml': defaults,
    'chart/templates/echo.yaml': '# {{ toJson .Values }}\nkind: Echo',
  };
  const cwd = scratch({ ...chart, ...files });
  const output = execFileSync('helm', ['template', join(cwd, 'chart'), ...args], { cwd, encoding: 'utf8' });
  return JSON.parse(/^# (\{.*)/m.exec(output)[1]);
}

async function ourValues(files, helm) {
  const valueFiles = Object.keys(files).map((name) => `$fleet/${name}`);
  return (await onlyPin({ ...files, 'app.yaml': application(tollgate({ helm: { valueFiles, ...helm } })) })).values;
}

test('scalars mean what they mean to helm', async () => {
  const scalars = [
    ...'yes No ON off y N true "yes" tRue 1.10 "1.10" 1e3 1_000 0755 0o17 0x1F 0b11 089 -5 +7 .5 1. 1.2.3'.split(' '),
    ...'12:30 2024-01-02 2024-01-02T10:00:00Z 123456789012 12e4567 v1 -- 0.0.0.0/0'.split(' '),
    '!!str 10',
  ];
  const files = {
    'v.yaml': `${scalars.map((scalar, index) => `k${index}: ${scalar}`).join('\n')}\non: key\n8080: key\nk0: again`,
  };
  expect(await ourValues(files)).toEqual(helmValues(files, ['-f', 'v.yaml']));
});

test('parameters mean what --set means to helm', async () => {
  const settings = Object.entries({
    'a.b': 'true',
    'a.c': 'FALSE',
    'a.d': '10',
    'a.e': '010',
    'a.f': '1.5',
    'a.g': '-3',
    'a.h': '',
    'a.i': 'yes',
    'dotted\\.key/x': 'a\\,b',
    list: '{a,1,true}',
    'items[1].name': 'second',
    'grid[0][1]': '0',
    'kept[0].extra': 'x',
  });
  const files = { 'v.yaml': 'kept: [{ name: first }]' };
  const ours = await ourValues(files, { parameters: settings.map(([name, value]) => ({ name, value })) });
  expect(ours).toEqual(
    helmValues(files, ['-f', 'v.yaml', ...settings.map(([name, value]) => `--set=${name}=${value}`)]),
  );
});

test('merged values render as the separate files do, so a null still deletes a default', async () => {
  const defaults = 'probe: { http: /, delay: 1 }\nargs: [a]\nlimits: { cpu: 1 }';
  const files = {
    'a.yaml': 'probe: { http: /a, exec: x }\nargs: [b, c]\nlimits: null',
    'b.yaml': 'base: &base { exec: y }\n---\nprobe: { http: null }\nargs: [d]',
  };
  const merged = { 'merged.json': JSON.stringify(await ourValues(files)) };
  const expected = helmValues(files, ['-f', 'a.yaml', '-f', 'b.yaml'], defaults);
  expect(expected.probe).toEqual({ delay: 1, exec: 'x' });
  expect(helmValues(merged, ['-f', 'merged.json'], defaults)).toEqual(expected);
});

test('an index beyond the limit is refused', async () => {
  await expect(ourValues({}, { parameters: [{ name: 'a[999999999]', value: '1' }] })).rejects.toMatchObject({
    code: 'limit-exceeded',
    file: 'app.yaml',
  });
});
