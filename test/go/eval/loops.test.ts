import { answerOf } from '../../../src/decision/answer.js';
import { deciding, derived, edited, inputsOf, QUIET } from '../../derive/controller.js';

/** The outcomes for a Service with these ports. */
async function outcomes(body, numbers, rest = '') {
  const { variants } = await derived(deciding(body, rest));
  const ports = numbers.map((port) => ({ port, protocol: port < 100 ? 'TCP' : 'UDP' }));
  const object = { kind: 'Service', metadata: { annotations: { a: '1', b: '2', c: '3' } }, spec: { ports } };
  return answerOf(variants, { object }).outcomes;
}

const EACH = 'for i, p := range svc.Spec.Ports';
const NUMBERS = `var ns []int; ${EACH} { ns = append(ns, p.Number) }`;

test.each([
  ['counts', `n := 0; ${EACH} { if p.Number > 1 { n++ } }; return strconv.Itoa(n)`, [1, 2, 3, 4, 5], '4'],
  [
    'sets three flags',
    `var a, b, c bool; ${EACH} { switch p.Number { case 1: a = true; case 2: b = true; case 3: c = true } }; if a && b && c { return "all" }; return "some"`,
    [3, 9, 2, 1],
    'all',
  ],
  [
    'returns from a late round',
    `${EACH} { if p.Number == 7 { return strconv.Itoa(i) } }; return "none"`,
    [1, 2, 3, 7, 7],
    '3',
  ],
  ['runs out', `${EACH} { if p.Number == 7 { return "x" } }; return "none"`, [1, 2, 3], 'none'],
  [
    'is nested in another',
    `n := 0; ${EACH} { for _, q := range svc.Spec.Ports { if q.Number < p.Number { n++ } } }; return strconv.Itoa(n)`,
    [1, 2, 3, 4],
    '6',
  ],
  [
    'leaves an outer loop',
    `s := ""; outer: ${EACH} { for range svc.Spec.Ports { if p.Number == 3 { break outer }; s += "x" } }; return s`,
    [1, 2, 3],
    'xxxxxx',
  ],
  [
    'filters for another',
    `var kept []api.Port; ${EACH} { if p.Number > 1 { kept = append(kept, p) } }; s := ""; for _, p := range kept { s += p.Protocol }; return s`,
    [1, 2, 300, 4],
    'TCPUDPTCP',
  ],
  [
    'builds structs',
    `type r struct{ n int }; var rs []*r; ${EACH} { rs = append(rs, &r{p.Number}) }; t := 0; for _, e := range rs { t += e.n }; return strconv.Itoa(t)`,
    [1, 2, 3, 4],
    '10',
  ],
  [
    'keeps the best',
    `var best *api.Port; ${EACH} { if best == nil || p.Number > best.Number { best = &p } }; return best.Protocol`,
    [1, 2, 300, 4],
    'UDP',
  ],
  [
    'fills a set',
    `seen := map[int]bool{}; ${EACH} { if seen[p.Number] { return "twice" }; seen[p.Number] = true }; return strconv.Itoa(len(seen))`,
    [1, 2, 3, 2],
    'twice',
  ],
  [
    'makes its map when it first needs it',
    `var m map[string]int; ${EACH} { if p.Number > 1 { if m == nil { m = map[string]int{} }; m[p.Protocol]++ } }; return strconv.Itoa(m["TCP"])`,
    [1, 2, 3, 400, 5],
    '3',
  ],
  [
    'fills a slice by index',
    `ns := make([]int, len(svc.Spec.Ports)); ${EACH} { ns[i] = p.Number * 2 }; return strconv.Itoa(ns[len(ns)-1])`,
    [1, 2, 3, 4],
    '8',
  ],
  [
    'counts down',
    `s := ""; for i := len(svc.Spec.Ports) - 1; i >= 0; i-- { s += strconv.Itoa(svc.Spec.Ports[i].Number) }; return s`,
    [1, 2, 3, 4],
    '4321',
  ],
  [
    'goes backward',
    `s := ""; for i, p := range slices.Backward(svc.Spec.Ports) { s += strconv.Itoa(i*p.Number) }; return s`,
    [1, 2, 3],
    '620',
  ],
  [
    'goes over a known item and then a list',
    `${NUMBERS}; s := ""; for i, n := range append([]int{9}, ns...) { s += strconv.Itoa(i + n) }; return s`,
    [1, 2, 3],
    '9246',
  ],
  [
    'goes over part of a list',
    `${NUMBERS}; s := ""; for _, n := range ns[1:] { s += strconv.Itoa(n) }; return s`,
    [1, 2, 3],
    '23',
  ],
  ['goes over a copy', `${NUMBERS}; c := make([]int, len(ns)); copy(c, ns); return strconv.Itoa(c[2])`, [1, 2, 3], '3'],
  [
    'goes over the bytes of a string',
    `s, n := "é" + svc.Annotations["a"], 0; for i := 0; i < len(s); i++ { n++ }; return strconv.Itoa(n)`,
    [],
    '3',
  ],
  [
    'goes over a key that is set twice',
    `m := map[string]int{"1": 1}; m[svc.Annotations["a"]] = 5; t := 0; for _, n := range m { t += n }; return strconv.Itoa(t)`,
    [],
    '5',
  ],
  [
    'goes over the values of a map',
    `n := 0; for v := range maps.Values(svc.Annotations) { if v != "2" { n++ } }; return strconv.Itoa(n)`,
    [],
    '2',
  ],
  [
    'goes over many uncertain items',
    `var ns []int; for _, n := range []int{1, 2, 3, 4, 5, 6, 7, 8} { if n > len(svc.Spec.Ports) { ns = append(ns, n) } }; s := ""; for _, n := range ns { s += strconv.Itoa(n) }; return s`,
    [1, 2, 3],
    '45678',
  ],
  [
    'assigns a field',
    `var c struct{ n, m int }; ${EACH} { c.n += p.Number }; d := c; return strconv.Itoa(d.n + d.m)`,
    [1, 2, 3],
    '6',
  ],
])('a loop that %s gives the answer of Go', async (_, body, ports, expected) =>
  expect(await outcomes(body, ports)).toEqual([expected]),
);

test.each([
  [
    'an element that an earlier loop has changed',
    `for i := range svc.Spec.Ports { svc.Spec.Ports[i].Protocol = "X" }; s := ""; ${EACH} { s += p.Protocol }; return s`,
    'XXX',
  ],
  [
    'what is written through the pointer of the round before',
    `type r struct{ n int }; var first, last *r; ${EACH} { e := &r{}; if last == nil { first = e } else { last.n = p.Number }; last = e }; return strconv.Itoa(first.n)`,
    '2',
  ],
  [
    'a field that is set through a list of pointers',
    `type r struct{ n int }; var rs []*r; ${EACH} { rs = append(rs, &r{}) }; for _, e := range rs { e.n = 1 }; t := 0; for _, e := range rs { t += e.n }; return strconv.Itoa(t)`,
    '3',
  ],
])('%s is right or unknown', async (_, body, right) =>
  expect([[right], ['unknown']]).toContainEqual(await outcomes(body, [1, 2, 3])),
);

test('an edit that only a fourth round can show is a change', async () => {
  const code = deciding(`n := 0; ${EACH} { n++; if n == «4|5» { return "many" } }; return "few"`);
  expect((await edited(code)).logic).toHaveLength(1);
});

test('a search is the same with a flag and a break as with a return', async () => {
  const [returning, breaking] = [
    `${EACH} { if p.Number == 80 { return "x" } }; return ""`,
    `found := false; ${EACH} { if p.Number == 80 { found = true; break } }; if found { return "x" }; return ""`,
  ];
  expect(await edited(deciding(`«${returning}¦${breaking}»`))).toEqual(QUIET);
});

test('only the fields that are read from a list of structs are inputs', async () => {
  const body = `type r struct{ n int; s string }; var rs []r; ${EACH} { rs = append(rs, r{p.Number, svc.Name}) }
    for _, e := range rs { if e.n > 1 { return "x" } }; return ""`;
  expect(await inputsOf(deciding(body))).toEqual(['field:Service.spec.ports[].port']);
});

describe('a map that the source spells out', () => {
  const firstOf = (collection) =>
    `for _, key := range ${collection} { if v, ok := svc.Annotations[key]; ok { return v } }; return "none"`;

  test('may give any of its matches first', async () => {
    const found = await outcomes(firstOf('map[int]string{0: "a", 1: "b", 2: "c", 3: "absent"}'), []);
    expect(found).toEqual(['1', '2', '3', 'unknown']);
  });

  test('gives one answer where only one key matches', async () => {
    expect(await outcomes(firstOf('map[int]string{0: "x", 1: "b", 2: "y"}'), [])).toEqual(['2']);
  });

  test('is not the same as a list in the same order', async () => {
    const edit = firstOf('«[]string{"a", "b"}¦map[int]string{0: "a", 1: "b"}»');
    expect(await edited(deciding(edit))).not.toEqual(QUIET);
  });
});

test('a sorted list is gone through from its least item', async () => {
  const body = `${NUMBERS}; sort.Ints(ns); s := ""; for _, n := range ns { s += strconv.Itoa(n) }; return s`;
  expect(await outcomes(body, [2, 3, 1])).toEqual(['123']);
});
