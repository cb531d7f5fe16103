import fc from 'fast-check';
import { CannotRun } from '../../src/core/cannot-run.js';
import { mapping, Scalar, toPlain } from '../../src/pins/data/data.js';
import { fileLocator } from '../../src/pins/data/yaml.js';
import { Files } from '../../src/pins/files.js';
import { findPins } from '../../src/pins/find-pins.js';
import { functions as hclFunctions } from '../../src/pins/languages/hcl/functions.js';
import { literalsOf } from '../../src/pins/languages/hcl/literals.js';
import { hcl } from '../../src/pins/languages/hcl/parser.js';
import { functions as templateFunctions } from '../../src/pins/languages/template/functions.js';
import { parseTemplate } from '../../src/pins/languages/template/parse.js';
import { render } from '../../src/pins/languages/template/render.js';
import { Values } from '../../src/pins/values.js';
import { memoryTree } from '../../src/tree/memory-tree.js';
import { treeOf } from './support.js';

const RUNS = { seed: Number(process.env.FUZZ_SEED ?? 14), numRuns: Number(process.env.FUZZ_RUNS ?? 500) };

const oneOf = (words) => fc.constantFrom(...words.split(' '));
const joined = (piece, separator = '') => fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(separator));
const shaped = (parts, shape) => fc.tuple(...parts).map((values) => shape(...values));

/** Well-formed text reaches the evaluator, and text with a piece cut out or put in reaches the parser's corners. */
function orDamaged(sound, noise) {
  const damage = [sound, fc.nat(200), fc.nat(4), fc.oneof(noise, fc.string({ unit: 'binary', maxLength: 2 }))];
  return fc.oneof(
    sound,
    shaped(
      damage,
      (text, at, cut, put) => text.slice(0, at % (text.length + 1)) + put + text.slice((at % (text.length + 1)) + cut),
    ),
  );
}

/** Both a result and a refusal must occur, or the inputs test too little. */
function givesResultOrRefusal(inputs, work) {
  const outcomes = new Set();
  const run = (input) => {
    try {
      work(input);
      outcomes.add('result');
    } catch (error) {
      if (!(error instanceof CannotRun)) throw error;
      outcomes.add('refusal');
    }
  };
  fc.assert(fc.property(inputs, run), RUNS);
  expect([...outcomes].sort()).toEqual(['refusal', 'result']);
}

const dot = mapping({ text: 'a.b', list: [1, 'x', null], map: { a: { b: true } }, far: '⟦cluster name⟧' });
const rendered = (text) => render(parseTemplate(text, fileLocator('t.yaml', text)), dot);

test('Go templates', () => {
  const names = fc.constantFrom(
    ...Object.keys(templateFunctions),
    'default',
    'ternary',
    'tpl',
    'include',
    'constructor',
  );
  const atom = oneOf(
    '. $ $v .text .list .map .map.a.b .far .none .__proto__ nil true -1 0 99999999999 1e9 "" "t" "(" "{{.}}" `%s%9d`',
  );
  const { body } = fc.letrec((tie) => ({
    term: fc.oneof(
      { maxDepth: 3 },
      atom,
      tie('call').map((call) => `(${call})`),
    ),
    call: shaped([names, fc.array(tie('term'), { maxLength: 3 })], (name, terms) => [name, ...terms].join(' ')),
    node: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('a: ', '\n', '- ', '{{ break }}', '{{/* c */}}'),
      shaped([tie('term'), tie('call')], (term, call) => `{{- ${term} | ${call} }}`),
      tie('call').map((call) => `{{ $v := ${call} }}{{ $v }}`),
      shaped(
        [oneOf('if with range'), tie('term'), tie('body'), tie('body')],
        (word, term, yes, no) => `{{ ${word} ${term} }}${yes}{{ else }}${no}{{ end }}`,
      ),
      tie('body').map((inner) => `{{ define "t" }}${inner}{{ end }}{{ template "t" . }}`),
    ),
    body: joined(tie('node')),
  }));
  givesResultOrRefusal(orDamaged(body, oneOf('{{ }} " ` ( ) | {{end}} {{else}} /*')), (text) =>
    rendered(text).documents(),
  );
});

test.each(['{{/* }}', '{{- /* }}', '{{ if 0 }}{{ else else }}{{ end }}'])('%s is refused, as Go refuses it', (text) => {
  expect(() => rendered(text)).toThrow('not a valid template');
});

test('values that outgrow the stack are refused', async () => {
  const { pins } = await findPins(
    treeOf({
      'helmfile.yaml': { releases: [{ name: 'a', chart: 'oci://r.example.com/tollgate', values: ['a.gotmpl'] }] },
      'a.gotmpl': `{{ list ${'1 '.repeat(500_000)}}}`,
    }),
  );
  await expect(pins[0].values()).rejects.toMatchObject({ code: 'limit-exceeded' });
});

test('HCL', () => {
  const names = fc.constantFrom(
    ...Object.keys(hclFunctions).filter((name) => /^\w/.test(name)),
    'try',
    'can',
    'constructor',
  );
  const atom = oneOf('1 -1 0 1e9 true null v var.x "" "a.b" "\\u00e9$${x}" [] {} [1,"x"] {a={b=1}}');
  const { expression } = fc.letrec((tie) => {
    const any = tie('expression');
    return {
      expression: fc.oneof(
        { maxDepth: 3 },
        atom,
        shaped(
          [names, fc.array(any, { maxLength: 3 }), fc.constantFrom('', '', '...')],
          (name, args, dots) => `${name}(${args.join()}${dots})`,
        ),
        shaped([any, oneOf('+ - * / % == != && || <'), any], (a, sign, b) => `(${a} ${sign} ${b})`),
        shaped([any, any, any], (a, b, c) => `(${a} ? ${b} : ${c})`),
        shaped([any, oneOf('.a .0 [0] [*].a .*.a ["b"]')], (a, step) => `(${a})${step}`),
        shaped([any, any, any], (a, b, c) => `{for k, v in ${a} : ${b} => ${c} if k != 1}`),
        shaped([any, any], (a, b) => `"x\${~${a}} %{ if ${b} }y%{ else }z%{ endif ~}"`),
        shaped([any], (a) => `[<<-E\n  %{ for v in ${a} ~}\n  \${v}\n  %{ endfor }\n  E\n]`),
      ),
    };
  });
  const file = expression.map((text) => `block "label" {\n  a = ${text}\n}\n`);
  givesResultOrRefusal(orDamaged(file, oneOf('${ %{ } " ( ] <<E \n # /*')), (text) =>
    toPlain(literalsOf(hcl.parseFile(text, 'main.tf'))),
  );
});

describe('--set', () => {
  function afterSetting(name, value, options) {
    const values = new Values(new Files(memoryTree({}), []));
    values.set(name, new Scalar(value), options);
    return values.result().values;
  }

  test('any text', () => {
    const text = joined(oneOf('a . [ ] [0] [3] [-1] [99999] \\ , = { } null 007 __proto__ ⟦x⟧'));
    givesResultOrRefusal(fc.tuple(text, text), ([name, value]) => afterSetting(name, value));
  });

  test('an escaped key and value come back as they were', () => {
    const escaped = (text) => text.replace(/[.[\]\\,{}=]/g, '\\$&');
    const word = fc.string({ minLength: 1, maxLength: 8 });
    const roundTrip = (keys, value) =>
      expect(afterSetting(keys.map(escaped).join('.'), escaped(value), { asString: true })).toEqual(
        keys.reduceRight((inner, key) => ({ [key]: inner }), value),
      );
    fc.assert(fc.property(fc.array(word, { minLength: 1, maxLength: 4 }), word, roundTrip), RUNS);
  });
});
