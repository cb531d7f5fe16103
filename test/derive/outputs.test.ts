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

describe('an entry without an answer', () => {
  const acting = (
    statement,
    first = 'if svc.Labels["l"] == "" { r.bus.Kick(svc.Name) }',
  ) => `type Notifier interface { Tell(string) }
type Index struct { names []string; runs int }
type R struct { notifier Notifier; bus *outside.Bus; changed func(string); seen map[string]bool; index *Index }
var seen, loggers = map[string]bool{}, map[string]*log.Logger{}
func (r *R) decide(svc *api.Service) {
	${first}
	if svc.Annotations["a"] «==|!=» "on" { ${statement} }
}
func main() {
	r := &R{outside.Notifier(), outside.NewBus(), outside.Callback(), map[string]bool{}, &Index{}}
	r.decide(nil)
}`;

  test.each([
    ['a method of an interface that no source implements', 'r.notifier.Tell(svc.Name)'],
    ["another module's method", 'r.bus.Publish(svc.Name)'],
    ['a method that only begins like a report', 'r.bus.Include(svc.Name)'],
    ["another module's function", 'outside.Kick(svc.Name)'],
    ['a function value that is not known', 'r.changed(svc.Name)'],
    ['a map in its receiver', 'r.seen[svc.Name] = true'],
    ['a package-level map', 'seen[svc.Name] = true'],
    ['a struct behind its receiver', 'r.index.names = append(r.index.names, svc.Name)'],
  ])('decides by what it does through %s', async (_, statement) => {
    expect((await edited(acting(statement))).logic).not.toEqual([]);
  });

  test.each([
    ['keeps a logger', 'loggers[svc.Name] = log.Default()'],
    ['counts', 'r.index.runs++'],
    ['reports', 'outside.RecordSkipped(svc.Name)'],
    ['hands on an error', 'outside.HandleError(errors.New("x"))'],
    ['cleans up', 'outside.Flush()'],
  ])('does not decide where it only %s', async (_, statement) => {
    expect(await edited(acting(statement))).toEqual(QUIET);
  });

  test.each([
    ['a map', 'r.seen[svc.Name] = true'],
    ['a call to another module', 'outside.Timing("sync", svc.Name)'],
  ])('that asks a client to act keeps %s for bookkeeping', async (_, statement) => {
    expect(await edited(acting(statement, 'r.bus.Create(svc.Name)'))).toEqual(QUIET);
  });
});
