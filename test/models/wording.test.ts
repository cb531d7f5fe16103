import { edited, get, QUIET } from '../derive/controller.js';

const calledBy = (body: string, rest = ''): string => `func decide(svc *api.Service) (bool, string) {
  if ${get('a')} == "x" { return true, «"app in (a)"|"app notin (a)"» }
  return false, ""
}
func handle(svc *api.Service) error { ok, text := decide(svc); if ok { ${body} }; return nil }
${rest}`;

const PASSED_UP = 'func inner(svc *api.Service) string { _, text := decide(svc); return text }';

test.each([
  ['logs', 'log.Print(fmt.Sprintf("no: %s", text))', ''],
  ['puts into an error', 'return fmt.Errorf("no: %s", text)', ''],
  ['passes up to be logged', '', `${PASSED_UP}\nfunc outer() { log.Print(inner(nil)) }`],
])('a sentence that the caller %s is wording', async (_, body, rest) => {
  expect(await edited(calledBy(body, rest))).toEqual(QUIET);
});

test.each([
  ['stores', 'svc.Labels["selector"] = text', ''],
  ['stores under another name', 'trimmed := strings.TrimSpace(text); svc.Name = trimmed', ''],
  ['tests', 'if text == "app in (a)" { svc.Name = "" }', ''],
  ['hands on', 'outside.Select(outside.Query{Text: text})', ''],
  ['passes up to be stored', '', `${PASSED_UP}\nfunc outer(svc *api.Service) { svc.Name = inner(svc) }`],
])('a result with a space that the caller %s is data', async (_, body, rest) => {
  expect((await edited(calledBy(body, rest))).logic).toHaveLength(1);
});
