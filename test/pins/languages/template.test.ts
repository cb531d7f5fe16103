import { execFileSync } from 'node:child_process';
import { toData } from '../../../src/pins/data/data.js';
import { fileLocator } from '../../../src/pins/data/yaml.js';
import { parseTemplate } from '../../../src/pins/languages/template/parse.js';
import { render } from '../../../src/pins/languages/template/render.js';
import { scratch } from '../../support/scratch.js';

const Values = { name: 'Edge', none: '', count: 2, list: ['a', 'b'], map: { z: 1, a: { b: 'deep' } } };
const run = (text) => render(parseTemplate(text, fileLocator('t.tpl', text)), toData({ Values })).text;

const TEMPLATES = [
  'a  {{- .Values.name -}}  b {{/* }} */}} c {{- /* x */ -}} d',
  '{{ "}}" }} {{ `{{ raw }}` }} {{ "a\\"b" }} {{ -3 }}',
  '{{ if .Values.none }}a{{ else if eq .Values.name "x" "Edge" }}b{{ else }}c{{ end }}d',
  '{{ with .Values.map.a }}{{ .b }}{{ $.Values.name }}{{ end }}{{ with .Values.none }}x{{ else }}y{{ end }}',
  '{{ range $k, $v := .Values.map }}{{ $k }},{{ end }}{{ range $i, $v := .Values.list }}{{ $i }}{{ . }}{{ end }}',
  '{{ range .Values.list }}{{ if eq . "a" }}{{ continue }}{{ end }}{{ . }}{{ break }}{{ end }}{{ range list }}x{{ else }}y{{ end }}',
  '{{ $x := 1 }}{{ if true }}{{ $x = 2 }}{{ end }}{{ if true }}{{ $x := 3 }}{{ end }}{{ $x }}',
  '{{ define "t" }}<{{ . }}>{{ end }}{{ template "t" 1 }}{{ include "t" .Values.name | lower }}{{ tpl "{{ .Values.name }}" . }}',
  '{{ .Values.none | default "d" | upper | quote }} {{ coalesce .Values.none "c" }} {{ ternary "y" "n" (not .Values.none) }}',
  '{{ (index .Values.map "a").b }} {{ dig "a" "x" "fallback" .Values.map }} {{ get .Values.map "z" }} {{ hasKey .Values.map "q" }}',
  '{{ and 1 "" }}|{{ or "" "b" }}|{{ has "a" .Values.list }}|{{ len .Values.list }}|{{ gt 2 1 }}|{{ empty .Values.list }}',
  '{{ printf "%s-%v %q" "a" 1 "b" }} {{ trimPrefix "v" "v1" }} {{ replace "." "-" "a.b" }} {{ trunc 2 "abc" }} {{ base "a/b" }}',
  '{{ splitList "/" "a/b" | last }} {{ (split "/" "a/b")._0 }} {{ join "+" (concat .Values.list (list "c")) }}',
  '{{ merge (dict "a" 1) (dict "a" 2 "b" 3) | toJson }} {{ (fromYaml "a: b").a }}{{ toYaml .Values.map.a | nindent 2 }}',
];

test('templates render as they do in helm', () => {
  const directory = scratch({
    'Chart.yaml': 'apiVersion: v2\nname: echo\nversion: 1.0.0',
    'values.yaml': JSON.stringify({ ...Values, templates: TEMPLATES }),
    'templates/echo.yaml': '{{ range .Values.templates }}\n#= {{ tpl . $ | toJson }}{{ end }}\nkind: Echo',
  });
  const output = execFileSync('helm', ['template', directory], { encoding: 'utf8' });
  expect(TEMPLATES.map(run)).toEqual(Array.from(output.matchAll(/^#= (.*)/gm), ([, json]) => JSON.parse(json)));
});

test('a function that is not known gives an unknown, never a guess', () => {
  expect(run('{{ now | date "2006" }} {{ constructor 1 }}')).toBe('⟦the result of now⟧ ⟦the result of constructor⟧');
});

test.each([
  ['a\n{{ .x', 'an action is not closed'],
  ['a\n{{ end }}', 'an end closes nothing'],
  ['a\n{{ else }}', 'an else has no if'],
  ['a\n{{ (.x }}', 'parentheses do not match'],
])('%j is refused with its line', (text, words) => {
  expect(() => run(text)).toThrow(expect.objectContaining({ line: 2, message: expect.stringContaining(words) }));
});

test.each([
  ['recursion', '{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}'],
  ['doubling', `{{ $x := "x" }}${'{{ $x = print $x $x }}'.repeat(40)}`],
  ['doubling by reference', `{{ $x := list 1 }}${'{{ $x = list $x $x }}'.repeat(40)}{{ toJson $x }}`],
  ['nested loops', `${'{{ range $.Values.list }}'.repeat(40)}${'{{ end }}'.repeat(40)}`],
])('%s meets a limit', (_, text) => {
  expect(() => run(text)).toThrow(expect.objectContaining({ code: 'limit-exceeded' }));
});
