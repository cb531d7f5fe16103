import { isChanged } from '../../src/derive/difference.js';
import { changesIn, toReview } from '../../src/gate/verdicts/changes.js';
import { differenceText } from '../../src/report/derivation.js';
import { briefly, deciding, get, wholeDifference } from './controller.js';

const callers = (amount) =>
  Array.from({ length: amount }, (_, at) => `func use${at}(s *api.Service) { key := "a"; decide(s, key) }`).join('\n');
const INTO_A_MODULE = deciding(`return «${get('a')}|outside.Pick(svc)»`);

test.each([
  ['code of another module', INTO_A_MODULE, 'unresolved:outside.Pick'],
  [
    'a call that was always handed the object',
    deciding(`return outside.Pick(svc)« + ${get('a')}|»`),
    'unresolved:outside.Pick',
  ],
  [
    'a library that is handed the object',
    deciding(`«return ${get('a')}|text, _ := json.Marshal(svc); return string(text)»`),
    'encoding/json.Marshal',
  ],
  ['a key of another module', deciding('return svc.Annotations[«"a"|outside.Key»]'), 'annotation:*'],
  [
    'more callers than are traced',
    `func decide(svc *api.Service, key string) string { return svc.Annotations[key] }\n«${callers(2)}|${callers(100)}»`,
    'annotation:*',
  ],
])('a key is not called removed behind %s', async (_, code, cover) => {
  const difference = await wholeDifference(code);
  expect(difference).toMatchObject({
    removed: [],
    unseen: [{ symbol: { id: 'annotation:a' }, behind: expect.arrayContaining([cover]) }],
  });
  expect(isChanged(difference)).toBe(true);
  expect(differenceText(difference, false)).toContain('may still be read behind');
});

test('a flag is not called removed behind a value that is no longer traced', async () => {
  const { removed, unseen } = await wholeDifference(`type R struct { Mode string }
func (r *R) decide(svc *api.Service) string { return cmp.Or(${get('a')}, r.Mode) }
func main() { r := &R{}; «flag.StringVar(&r.Mode, "mode", "x", "")|r.Mode = outside.Mode()»; r.decide(nil) }`);
  expect([removed, briefly(unseen.map(({ symbol }) => symbol))]).toEqual([[], ['flag:mode=x']]);
});

test('a key is removed where no gap can reach it', async () => {
  const { removed, unseen } = await wholeDifference(deciding(`return outside.Pick(svc.Name)« + ${get('a')}|»`));
  expect([briefly(removed), unseen]).toEqual([['annotation:a'], undefined]);
});

test('only a decision that was followed to its end decides as before', async () => {
  const text = async (body) => differenceText(await wholeDifference(deciding(body)), false);
  expect(await text(`return ${get('a')}`)).toBe('.:decide\n  decides as before');
  expect(await text('return outside.Pick(svc)')).toBe(
    '.:decide\n  no change found; not followed: unresolved:outside.Pick',
  );
});

test('the gate asks for a review, and calls nothing gone', async () => {
  const difference = await wholeDifference(
    deciding('return «read(svc)|outside.Pick(svc)»', `func read(svc *api.Service) string { return ${get('a')} }`),
  );
  const decision = { entry: '.:decide', called: true };
  const comparison = { since: { ref: 'v1', commit: '1' }, after: decision, found: { before: decision, difference } };
  const said = [...toReview(comparison), ...changesIn(comparison, '/source', '2')];
  expect(said).toContainEqual(expect.objectContaining({ code: 'symbol-changed', subject: 'annotation:a' }));
  expect(said.map(({ detail }) => detail).join()).not.toMatch(/gone|no longer consulted/);
});

test('a search for other keys by a part of their name hides no key', async () => {
  const { removed, unseen } = await wholeDifference(
    deciding(
      `«return ${get('a')}|for key, value := range svc.Annotations { if strings.Contains(key, "zone") { return value } }; return ""»`,
    ),
  );
  expect([removed.map(({ id }) => id), unseen]).toEqual([['annotation:a'], undefined]);
});
