// Functions that pinledger once answered wrongly. The real Go supplies the answers.
import { answerOf } from '../../src/decision/answer.js';
import { logics } from '../../src/derive/derive.js';
import { host } from '../derive/controller.js';
import { runGo } from './generated/go.js';
import { judgeAnswers } from './generated/judge.js';

const OBJECT = {
  kind: 'Service',
  metadata: { name: 'web', labels: { a: 'b' } },
  spec: { className: 'a', hosts: ['a', 'b', 'c', 'd'], ports: [1, 2, 3].map((port) => ({ port })) },
};
const HOSTS = 'x := slices.Clone(svc.Spec.Hosts); seen := ""';

const LAST_PORT = 'var last *api.Port; for i := range svc.Spec.Ports { last = &svc.Spec.Ports[i] }';

/** A loop that does `work` for each host, and `turn` after the second. */
const turning = (work, turn) => `n := 0; for _, h := range svc.Spec.Hosts { ${work}; if n++; n == 2 { ${turn} } }`;

const CASES = [
  [
    'a number and a Boolean that are absent are printed',
    'exact',
    'return fmt.Sprintf("%d %v", svc.Spec.Weight, svc.Spec.Paused)',
  ],
  [
    'a loop writes ahead in its slice',
    'exact',
    `${HOSTS}; for _, s := range x { x[len(x)-1] = s; seen += s }; return seen`,
  ],
  [
    'a loop writes where it stands',
    'exact',
    `${HOSTS}; for i, s := range x { x[i] = s + s }; return seen + strings.Join(x, "")`,
  ],
  [
    'a loop writes ahead and cuts its slice',
    'unknown',
    `${HOSTS}; for _, s := range x { x[len(x)-1] = s; x = x[1:]; seen += s }; return seen`,
  ],
  [
    'a loop reads an element that an earlier round wrote',
    'unknown',
    'seen := "."; for i := range svc.Spec.Ports { seen += svc.Spec.Ports[1].Name; svc.Spec.Ports[i].Name = "x" }; return seen',
  ],
  [
    'a string in a clone is written through a pointer',
    'exact',
    `${HOSTS}; p := &x[1]; *p = "z"; return seen + strings.Join(x, "")`,
  ],
  [
    'a part of a split is written through a pointer',
    'exact',
    'x := strings.Split(svc.Name, "e"); p := &x[1]; *p = "z"; return strings.Join(x, "")',
  ],
  [
    'each host is written through a pointer',
    'exact',
    'for i := range svc.Spec.Hosts { p := &svc.Spec.Hosts[i]; *p += "z" }; return strings.Join(svc.Spec.Hosts, "")',
  ],
  [
    'each round takes the same address',
    'exact',
    'var a, b string; p := &a; for _, h := range svc.Spec.Hosts { *p += h; p = &b }; return a + "," + b',
  ],
  ['a loop turns to another variable', 'exact', `var a, b string; p := &a; ${turning('*p += h', 'p = &b')}; return b`],
  [
    'a loop turns to another field',
    'exact',
    `var a, b options; p := &a.mode; ${turning('*p += h', 'p = &b.mode')}; return b.mode`,
  ],
  [
    'a loop turns to another struct',
    'exact',
    `a, b := &options{}, &options{}; p := a; ${turning('p.mode += h', 'p = b')}; return b.mode`,
  ],
  [
    'a loop turns to another map',
    'exact',
    `a, b := map[string]bool{}, map[string]bool{}; m := a; ${turning('m[h] = true', 'm = b')}; return strconv.Itoa(len(b))`,
  ],
  [
    'the element that a loop chose is written through its pointer',
    'unknown',
    `${LAST_PORT}; last.Name = "x"; return svc.Spec.Ports[2].Name`,
  ],
  [
    'the element that a loop chose is written by its index',
    'unknown',
    `${LAST_PORT}; svc.Spec.Ports[2].Name = "x"; return last.Name`,
  ],
  [
    'another field of that element is written',
    'exact',
    `${LAST_PORT}; last.Name = "x"; return strconv.Itoa(svc.Spec.Ports[2].Port)`,
  ],
  [
    'a round writes through the pointer of the round before',
    'unknown',
    'x := slices.Clone(svc.Spec.Ports); var last *api.Port; for i := range x { if last != nil { last.Name = "x" }; last = &x[i] }; return x[1].Name',
  ],
  [
    'a list shares what a loop points to',
    'unknown',
    `var all []*options; var last *options
    for _, h := range svc.Spec.Hosts { if last != nil { last.mode += h }; last = &options{}; all = append(all, last) }
    return all[1].mode`,
  ],
  [
    'a loop gathers pointers that another writes through',
    'unknown',
    `var kept []*api.Port; for i := range svc.Spec.Ports { kept = append(kept, &svc.Spec.Ports[i]) }
    for _, p := range kept { p.Name = "x" }; return svc.Spec.Ports[2].Name`,
  ],
  [
    'a loop fills a map of the object, and makes it if there is none',
    'exact',
    `n := 0; for range svc.Spec.Hosts { if svc.Labels["k"] != "" { n++ }
    if svc.Labels == nil { svc.Labels = map[string]string{} }; svc.Labels["k"] = "v" }; return strconv.Itoa(n)`,
  ],
  ['an absent list is cut', 'exact', 'return strconv.FormatBool(svc.Finalizers[min(1, len(svc.Finalizers)):] == nil)'],
  [
    'a list that nothing was added to is cut',
    'exact',
    'var x []string; x = append(x, svc.Finalizers...); return strconv.FormatBool(x[min(1, len(x)):] == nil)',
  ],
  [
    'an inner field is written after a loop has assigned the struct',
    'exact',
    'o := options{}; for range svc.Spec.Hosts { o = o.withMode("m") }; o.limits.class = "a"; return o.describe()',
  ],
  [
    'a loop adds nothing to a nil list',
    'exact',
    'var x []string; for range svc.Spec.Hosts { x = append(x, svc.Finalizers...) }; return strconv.FormatBool(x == nil)',
  ],
  ['a constant stands before a fraction', 'exact', 'return strconv.FormatBool(100*float64(len(svc.Name))/8 > 37.2)'],
  ['a literal is a fraction by its spelling', 'exact', 'x := 1.0; return strconv.FormatBool(x/2 > 0) + svc.Name'],
  ['such a literal divides a whole number', 'exact', 'return strconv.FormatBool(7.0/len(svc.Name) > 2)'],
  ['text is cut by characters', 'exact', 'r := []rune("é" + svc.Name); return string(r[:2]) + strconv.Itoa(len(r))'],
  ['a duration is printed', 'unknown', 'return fmt.Sprint(time.Duration(len(svc.Name)) * time.Second)'],
  [
    'an error holds a nil pointer',
    'exact',
    'var p *strconv.NumError; var err error = p; return strconv.FormatBool(err != nil) + svc.Name',
  ],
  [
    'a loop goes over the bytes of a text',
    'exact',
    'n := 0; for i, b := range []byte("é" + svc.Name) { n += i + int(b) }; return strconv.Itoa(n)',
  ],
  [
    'a loop counts the bytes of a text',
    'exact',
    'b := []byte("é" + svc.Name); n := 0; for i := 0; i < len(b); i++ { n++ }; return strconv.Itoa(n)',
  ],
  [
    'a named string is no string',
    'exact',
    'type mode string; var v any = mode(svc.Name); if _, ok := v.(string); ok { return "plain" }; return svc.Name',
  ],
  [
    'a named constant is no string',
    'exact',
    'type mode string; var v any = mode("a"); switch v.(type) { case string: return "plain"; case mode: return svc.Name }; return ""',
  ],
  ['an unsigned number goes below zero', 'unknown', 'return strconv.FormatBool(uint(len(svc.Name))-4 > 9)'],
  ['an unsigned number stays above zero', 'exact', 'return strconv.FormatBool(uint(len(svc.Name))-2 > 9)'],
  ['a negative number is made unsigned', 'unknown', 'return strconv.FormatBool(uint32(len(svc.Name)-4) > 9)'],
  ['an optional field is written through', 'exact', '*svc.Spec.Class += svc.Name; return *svc.Spec.Class'],
].map(([name, verdict, body]) => ({ name, verdict, source: `func decide(svc *api.Service) string {\n${body}\n}` }));

let answers;
beforeAll(() => {
  answers = runGo(CASES.map(({ source }) => ({ source, objects: [OBJECT] })));
});

test.each(CASES)('$verdict where $name', async (each) => {
  const program = { tree: { parts: [each.source] }, objects: [OBJECT], before: answers[CASES.indexOf(each)] };
  expect(await judgeAnswers({ host, logics, answerOf }, program)).toMatchObject([{ verdict: each.verdict }]);
});
