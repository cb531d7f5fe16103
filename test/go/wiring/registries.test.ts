import { deciding, edited, inputsOf } from '../../derive/controller.js';

const REGISTRY = `type Var struct{ Name, Fallback string }
var all = map[string]Var{}
func register(v Var) { if _, ok := all[v.Name]; !ok { all[v.Name] = v } }
func text(name, fallback string) Var { register(Var{name, fallback}); return all[name] }
func variable[T any](name string, fallback T) Var {
  switch d := any(fallback).(type) {
  case float64: return text(name+"_FLOAT", "")
  case int: return text(name, strconv.Itoa(d))
  case string: return text(name, d)
  }
  return Var{}
}
func (v Var) Get() string { if s, ok := os.LookupEnv(v.Name); ok { return s }; return v.Fallback }
var other = variable("OTHER", "x").Get()`;

const reading = (fallback: string): string =>
  deciding('return mode', `var mode = variable("MODE", ${fallback}).Get()\n${REGISTRY}`);

test.each([
  ['"open"', /^env:MODE(?:=|$)/],
  ['3', /^env:MODE(?:=|$)/],
  ['3.0', /^env:MODE_FLOAT(?:=|$)/],
])('a variable registered with %s is the only one read', async (fallback, id) => {
  expect(await inputsOf(reading(fallback))).toEqual([expect.stringMatching(id)]);
});

test('another fallback is a change', async () => {
  const { changed, logic } = await edited(reading('«"open"|"shut"»'));
  expect([...changed, ...logic]).not.toEqual([]);
});
