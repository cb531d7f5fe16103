import fc from 'fast-check';
import { deciding, differenceOf, QUIET } from './controller.js';

const A = 'svc.Annotations["a"]';
const B = 'svc.Annotations["b"]';
const anyPort = `for _, p := range svc.Spec.Ports { if p.Protocol == "UDP" { return "1" } }; return "2"`;
const inSlice = `for _, v := range strings.Split(${A}, ",") { if v == "x" { return "1" } }; return "2"`;

test.each([
  [
    'if and else trade places',
    `if ${A} == "x" { return "1" } else { return "2" }`,
    `if ${A} != "x" { return "2" }; return "1"`,
  ],
  [
    'De Morgan',
    `if !(${A} == "x" && ${B} == "y") { return "1" }; return "2"`,
    `if ${B} != "y" || "x" != ${A} { return "1" }; return "2"`,
  ],
  [
    'a switch becomes a table',
    `switch ${A} { case "x": return "1"; case "y": return "2" }; return ""`,
    `return map[string]string{"y": "2", "x": "1"}[${A}]`,
  ],
  [
    'returns become assignments',
    `if v, ok := ${A}; ok { return v }; return ${B}`,
    `r := ${B}; if v, ok := ${A}; ok { r = v }; return r`,
  ],
  [
    'a loop becomes slices.Contains',
    inSlice,
    `if slices.Contains(strings.Split(${A}, ","), "x") { return "1" }; return "2"`,
  ],
  [
    'a loop becomes a flag and a break',
    anyPort,
    `r := "2"; for _, p := range svc.Spec.Ports { if p.Protocol == "UDP" { r = "1"; break } }; return r`,
  ],
  [
    'a loop goes by index',
    anyPort,
    `for i := range svc.Spec.Ports { if svc.Spec.Ports[i].Protocol == "UDP" { return "1" } }; return "2"`,
  ],
  [
    'a loop counts',
    anyPort,
    `for i := 0; i < len(svc.Spec.Ports); i++ { if svc.Spec.Ports[i].Protocol == "UDP" { return "1" } }; return "2"`,
  ],
  [
    'a length stands for emptiness',
    `if ${A} == "" { return "1" }; return "2"`,
    `if len(${A}) > 0 { return "2" }; return "1"`,
  ],
  ['Sprintf stands for concatenation', `return "x-" + ${A}`, `return fmt.Sprintf("x-%s", ${A})`],
  [
    'a helper is extracted',
    `if ${A} == "x" { return "1" }; return "2"`,
    `is := func(v string) bool { return v == "x" }; if is(${A}) { return "1" }; return "2"`,
  ],
  [
    'something is logged and timed',
    `return ${A}`,
    `start := time.Now(); defer func() { log.Print(time.Since(start), ${B}) }(); return ${A}`,
  ],
])('is quiet when %s', async (_, before, after) => {
  expect(await differenceOf(deciding(before), deciding(after))).toEqual(QUIET);
});

test.each([
  [
    'presence stands for a value',
    `if ${A} != "" { return "1" }; return "2"`,
    `if _, ok := ${A}; ok { return "1" }; return "2"`,
  ],
  [
    'the last match wins instead of the first',
    `r := ""; for _, p := range svc.Spec.Ports { r = p.Protocol; break }; return r`,
    `r := ""; for _, p := range svc.Spec.Ports { r = p.Protocol }; return r`,
  ],
  [
    'any becomes all',
    anyPort,
    `for _, p := range svc.Spec.Ports { if p.Protocol != "UDP" { return "2" } }; return "1"`,
  ],
  [
    'letter case stops counting',
    `if ${A} == "x" { return "1" }; return "2"`,
    `if strings.ToLower(${A}) == "x" { return "1" }; return "2"`,
  ],
  [
    'a bound moves',
    `if len(svc.Spec.Ports) > 2 { return "1" }; return "2"`,
    `if len(svc.Spec.Ports) >= 2 { return "1" }; return "2"`,
  ],
  ['a fallback changes', `return cmp.Or(${A}, "x")`, `return cmp.Or(${A}, "y")`],
  ['arguments trade places', `return strings.TrimPrefix(${A}, ${B})`, `return strings.TrimPrefix(${B}, ${A})`],
])('reports logic when %s', async (_, before, after) => {
  const { logic, ...inputs } = await differenceOf(deciding(before), deciding(after));
  expect({ ...inputs, logic: [] }).toEqual(QUIET);
  expect(logic.map((change) => change.function)).toEqual(['.:decide']);
});

test('two objects of one type are told apart', async () => {
  const code = (first, second) =>
    `func decide(old, new *api.Service) bool { return ${first}.Labels["a"] == "x" && ${second}.Labels["a"] != "x" }`;
  expect((await differenceOf(code('old', 'new'), code('new', 'old'))).logic).toHaveLength(1);
});

test('failing is logic, and the wording of the error and the value that goes with it are not', async () => {
  const code = (result) =>
    `func decide(svc *api.Service) (string, error) { if ${A} == "x" { return ${result} }; return "1", nil }`;
  const failing = code('"", errors.New("no")');
  expect(await differenceOf(failing, code(`"2", fmt.Errorf("not %s", ${B})`))).toEqual(QUIET);
  expect((await differenceOf(failing, code('"", nil'))).logic).toHaveLength(1);
});

test('shows only the functions that matter, at their lines', async () => {
  const code = (operator, message) =>
    deciding(
      `log.Print("${message}"); if isSet(svc) { return "1" }; return "2"`,
      `func isSet(svc *api.Service) bool {\n\treturn ${A} ${operator} "x"\n}`,
    );
  const [change, ...others] = (await differenceOf(code('==', 'one'), code('!=', 'two'))).logic;
  expect(others).toEqual([]);
  expect(change.function).toBe('.:isSet');
  expect(change.diff.split('\n')).toEqual([
    `@@ -${change.at.line},3 +${change.at.line},3 @@`,
    ' func isSet(svc *api.Service) bool {',
    `-\treturn ${A} == "x"`,
    `+\treturn ${A} != "x"`,
    ' }',
  ]);
});

test('lays a changed outcome at the constant that changed', async () => {
  const code = (value) => deciding(`return cmp.Or(${A}, fallback)`, `const fallback = "${value}"`);
  expect((await differenceOf(code('x'), code('y'))).logic.map((change) => change.function)).toEqual(['.:fallback']);
});

test('a new flag is shown in the function that decides by it, not in those that carry it', async () => {
  const code = (result, given) => `type ctrl struct{ mode string }\nfunc main() { _ = ctrl{${given}} }
    func (c ctrl) decide(svc *api.Service) string { return cmp.Or(${A}, ${result}) }`;
  const { added, logic } = await differenceOf(code('"x"', '""'), code('c.mode', '*flag.String("mode", "x", "")'));
  expect([...added.map(({ id }) => id), ...logic.map((change) => change.function)]).toEqual([
    'flag:mode',
    '.:ctrl.decide',
  ]);
});

test.each([
  [
    'the type behind an interface',
    (word) =>
      deciding(
        `var r rule = by${word}("k"); return r.get(svc)`,
        `type rule interface{ get(*api.Service) string }\ntype byA string\ntype byB string
    func (k byA) get(s *api.Service) string { return s.Annotations[string(k)] }\nfunc (k byB) get(s *api.Service) string { return s.Labels[string(k)] }`,
      ),
    'added',
  ],
  [
    'a key that a String method spells',
    (word) =>
      deciding(
        `return svc.Annotations[fmt.Sprintf("p/%s", key(1))]`,
        `type key int\nfunc (key) String() string { return "${word}" }`,
      ),
    'added',
  ],
  [
    'the default of a variable that a callback sets',
    (word) =>
      deciding(
        'return mode',
        `var mode = "${word}"\nfunc main() { flag.Func("mode", "", func(v string) error { mode = v; return nil }) }`,
      ),
    'logic',
  ],
  [
    'the default of a config field',
    (word) => `type conf struct{ Mode string \`json:"mode"\` }\nfunc decide(c *conf) string { return c.Mode }
    func main() { c := &conf{Mode: "${word}"}; json.Unmarshal(nil, c); decide(c) }`,
    'changed',
  ],
])('sees a change of %s', async (_, code, part) =>
  expect((await differenceOf(code('A'), code('B')))[part]).toHaveLength(1),
);

describe('for generated decisions', () => {
  const rule = fc.record({
    key: fc.constantFrom('a', 'b', 'c', 'd'),
    value: fc.constantFrom('x', 'y'),
    negated: fc.boolean(),
  });
  const rules = fc.uniqueArray(rule, { minLength: 2, maxLength: 4, selector: ({ key }) => key });
  const style = fc.record({
    names: fc.uniqueArray(fc.stringMatching(/^v[A-Z][a-z]{1,5}$/), { minLength: 8, maxLength: 8 }),
    shape: fc.constantFrom('returns', 'switch', 'overrides'),
    order: fc.shuffledSubarray([0, 1, 2, 3, 4], { minLength: 5 }),
  });

  /** The first rule that matches gives the outcome. The style picks names, statements and the order of declarations. */
  function program(list, { names: [type, field, helper, prefix, object, self, key, result], shape, order }) {
    const cases = list.map((each) => [
      `${self}.${helper}(${object}, "${each.key}") ${each.negated ? '!=' : '=='} "${each.value}"`,
      `"by-${each.key}"`,
    ]);
    const bodies = {
      returns: `${cases.map(([when, outcome]) => `if ${when} { return ${outcome} }`).join('\n')}\nreturn ""`,
      switch: `switch {\n${cases.map(([when, outcome]) => `case ${when}: return ${outcome}`).join('\n')}\n}\nreturn ""`,
      overrides: `${result} := ""\n${cases
        .map(([when, outcome]) => `if ${when} { ${result} = ${outcome} }`)
        .reverse()
        .join('\n')}\nreturn ${result}`,
    };
    const declarations = [
      `type ${type} struct{ ${field} string }`,
      `const ${prefix} = "p/"`,
      `func main() { _ = &${type}{${field}: ${prefix}} }`,
      `func (${self} *${type}) ${helper}(${object} *api.Service, ${key} string) string { return ${object}.Annotations[${self}.${field}+${key}] }`,
      `func (${self} *${type}) decide(${object} *api.Service) string {\n${bodies[shape]}\n}`,
    ];
    return order.map((index) => declarations[index]).join('\n');
  }

  test('renames, reorderings and rewrites change nothing', async () => {
    const property = fc.asyncProperty(rules, style, style, async (list, one, other) => {
      expect(await differenceOf(program(list, one), program(list, other))).toEqual(QUIET);
    });
    await fc.assert(property, { seed: 3, numRuns: 60 });
  });

  test('a swap of two rules is seen through them', async () => {
    const property = fc.asyncProperty(rules, style, style, async ([first, second, ...rest], one, other) => {
      const difference = await differenceOf(
        program([first, second, ...rest], one),
        program([second, first, ...rest], other),
      );
      expect(difference.logic).not.toEqual([]);
    });
    await fc.assert(property, { seed: 4, numRuns: 60 });
  });
});
