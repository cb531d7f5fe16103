import { deciding, edited, inputsOf, QUIET } from '../../derive/controller.js';

const BY_KEY = 'func decide(svc *api.Service, key string) string { return svc.Annotations[key] }';

test('a key comes through a queue, whether or not a flag sets it', async () => {
  const code = `${BY_KEY}
  var red, blue = "example.com/red", "example.com/blue"
  type Task struct{ Colour string }
  func (t Task) key() string { if t.Colour == "red" { return red }; return blue }
  func main() {
    flag.StringVar(&red, "red-key", "example.com/red", "")
    item, _ := outside.Queue().Get()
    decide(nil, item.(Task).key())
  }`;
  expect(await inputsOf(code)).toEqual(
    expect.arrayContaining(['annotation:example.com/red', 'annotation:example.com/blue']),
  );
});

test.each(['name == key', 'key == name'])('a key from a flag is picked out of a scan by %s', async (same) => {
  const code = deciding(
    `for name, text := range svc.Annotations { if ${same} { return text } }; return ""`,
    `var key string
    func main() { prefix := flag.String("prefix", "example.com/", ""); key = *prefix + "zone" }`,
  );
  expect(await inputsOf(code)).toContain('annotation:example.com/zone');
});

test('an edit elsewhere in a caller is no change', async () => {
  const code = `func decide(svc *api.Service, resolve bool) string { if resolve { return svc.Name }; return "" }
  type source struct{ resolve, publish bool }
  func (s *source) targets(svc *api.Service, inside bool) string {
    switch svc.Spec.Type {
    case "a": if inside { return "" }; return decide(svc, s.resolve)
    case "b": if «¦inside || »s.publish { return "b" }
    }
    return ""
  }
  func main() {
    s := &source{}
    flag.BoolVar(&s.resolve, "resolve", false, ""); flag.BoolVar(&s.publish, "publish", false, "")
    s.targets(nil, false); s.targets(nil, true)
  }`;
  expect(await edited(code)).toEqual(QUIET);
});

test('a new caller that passes a constant in place of the flag is a change', async () => {
  const code = `func decide(svc *api.Service, resolve bool) string { if resolve { return svc.Name }; return "" }
  func main() { decide(nil, *flag.Bool("resolve", false, "")) }
  «¦func other() { decide(nil, true) }»`;
  expect((await edited(code)).logic).toMatchObject([{ function: '.:other' }]);
});

describe('with more callers than are followed', () => {
  const callers = (argument: string): string =>
    Array.from({ length: 70 }, (_, at) => `func use${at}(key string) { decide(nil, ${argument}) }`).join('\n');
  const SPELT_OUT = 'const on = "example.com/on"\nfunc first() { decide(nil, on) }';

  test('keys that are spelt out are all that there is', async () => {
    expect(await inputsOf([BY_KEY, SPELT_OUT, callers('on')].join('\n'))).toEqual(['annotation:example.com/on']);
  });

  test('they stay beside the callers that are not traced', async () => {
    expect(await inputsOf([BY_KEY, SPELT_OUT, callers('key')].join('\n'))).toEqual(
      expect.arrayContaining(['annotation:example.com/on', expect.stringMatching(/^unresolved:.*parameter2/)]),
    );
  });
});
