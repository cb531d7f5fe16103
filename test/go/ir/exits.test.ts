import { deciding, edited, get, inputsOf, QUIET } from '../../derive/controller.js';

const after = (call: string, rest = ''): string =>
  deciding(`if ${get('a')} == "x" { ${call}; return «"one"|"two"» }; return "none"`, rest);

test.each([
  ['panic', 'panic("no")', ''],
  ['os.Exit', 'os.Exit(1)', ''],
  ['log.Fatalf', 'log.Fatalf("no")', ''],
  ['a function that always exits', 'fatal()', 'func fatal() { log.Print("no"); os.Exit(1) }'],
])('nothing runs after %s', async (_, call, rest) => expect(await edited(after(call, rest))).toEqual(QUIET));

test.each([
  [
    'a method that only counts',
    't.Fatal()',
    'type tally struct{ n int }\nfunc (t *tally) Fatal() { t.n++ }\nvar t tally',
  ],
  ['a function that may exit', 'fatal(svc.Name)', 'func fatal(name string) { if name == "" { os.Exit(1) } }'],
  ['a function that recovers', 'fatal()', 'func fatal() { defer func() { recover() }(); panic("no") }'],
  ['a function of an unknown library', 'outside.Fatal("no")', ''],
])('code may run after %s', async (_, call, rest) => {
  expect((await edited(after(call, rest))).logic).toHaveLength(1);
});

test('a variable that is named like an error may be nil', async () => {
  const code = deciding(
    'mode, err := read(svc); if err != nil { return "" }; return mode',
    `func read(svc *api.Service) (string, error) {
      var err error
      if svc.Spec.Type == "x" { return ${get('a')}, err }
      return "", errors.New("no")
    }`,
  );
  expect(await inputsOf(code)).toContain('annotation:a');
});
