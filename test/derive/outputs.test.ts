import { edited, inputsOf, QUIET } from './controller.js';

const HANDLER = `type R struct { updates chan string; out *Writer }
type Writer struct { updates chan<- string }
func (w *Writer) Send(name string) { select { case w.updates <- name: default: } }
var updates = make(chan string)`;
const WIRING = `func main() { c := make(chan string); r := &R{updates: c, out: &Writer{c}}; r.decide(nil, c) }`;

describe.each([
  ['a field', 'r.updates <- svc.Name', WIRING],
  ['a field that nothing is seen to set', 'r.updates <- svc.Name', ''],
  ['a parameter', 'c <- svc.Name', WIRING],
  ['a package-level variable', 'updates <- svc.Name', WIRING],
  ['a helper', 'r.out.Send(svc.Name)', WIRING],
])('an entry that only sends to a channel, through %s,', (_, send, wiring) => {
  const handler = (test) =>
    `${HANDLER}\nfunc (r *R) decide(svc *api.Service, c chan string) { if ${test} { ${send} } }\n${wiring}`;

  test('decides by whether and what it sends', async () => {
    expect(await inputsOf(handler('svc.Annotations["a"] == "on"'))).toEqual(
      expect.arrayContaining(['annotation:a[on]', 'field:Service.metadata.name']),
    );
  });

  test('changes its logic when the test is negated', async () => {
    expect((await edited(handler('svc.Annotations["a"] «==|!=» "on"'))).logic).not.toEqual([]);
  });
});

test('what an entry with an answer sends on the side is no part of the answer', async () => {
  const code = `${HANDLER}
func (r *R) decide(svc *api.Service, c chan string) string { r.updates <- svc.«Name|Namespace»; return svc.Annotations["a"] }
${WIRING}`;
  expect(await edited(code)).toEqual(QUIET);
});
