import { answerOf } from '../../src/decision/answer.js';
import { diff, logics } from '../../src/derive/derive.js';
import { briefly, controller, deciding, get, host } from './controller.js';

/** Each function calls the next twice, so that no budget is enough for the whole. */
const DOUBLING = Array.from(
  { length: 40 },
  (_, index) => `func f${index}(s *api.Service) string { return f${index + 1}(s) + f${index + 1}(s) }`,
).join('\n');

const CODE = deciding(
  `if ${get('near')} == *mode + zone() { return svc.Spec.Type }\nreturn f0(svc)`,
  `${DOUBLING}\nfunc f40(s *api.Service) string { return s.Annotations["deep"] }\nvar mode = flag.String("mode", "on", "")
  func zone() string { if v, ok := os.LookupEnv("ZONE"); ok { return v }; return "east" }`,
);

/** With an id, it is derived once for all the tests. */
const large = { ...controller(CODE), id: 'large' };

test('a decision that is too large gives the inputs found, and itself as unresolved', async () => {
  const [{ decision, variants }] = await logics(host, large, ['.:decide']);
  expect(briefly(decision.symbols).sort()).toEqual([
    'annotation:deep',
    'annotation:near',
    'env:ZONE=east',
    'field:Service.spec.type',
    'flag:mode=on',
    'unresolved:decide',
  ]);
  expect(decision.symbols.find(({ kind }) => kind === 'unresolved').why).toContain(
    'mark what it calls as opaque. The costliest calls so far: .:f0',
  );
  const object = { kind: 'Service', metadata: { annotations: { near: 'on' } } };
  expect(answerOf(variants, { object }).outcomes).toContain('unknown');
});

test('an input that it does not show is not called removed', async () => {
  const [difference] = await diff(host, controller(deciding(`return ${get('old')}`)), large, ['.:decide']);
  expect(difference).toMatchObject({ removed: [], unseen: [{ symbol: { id: 'annotation:old' } }] });
});

test('any edit of the source counts as a change of its logic', async () => {
  const [{ logic }] = await diff(host, large, controller(CODE, { 'other/other.go': 'package other' }), ['.:decide']);
  expect(logic).toMatchObject([{ diff: expect.stringContaining('too large to follow in full') }]);
});

test('lists that many loops build from each other are gone through once', async () => {
  const merge =
    'for _, p := range b { if p.Port > 1 { a = append(a, p) } }; for _, p := range a { b = append(b, p) }\n';
  const code = deciding(`a, b := svc.Spec.Ports, svc.Spec.Ports\n${merge.repeat(12)}return b[0].Name`);
  const [{ decision }] = await logics(host, controller(code), ['.:decide']);
  expect(briefly(decision.symbols)).toContain('field:Service.spec.ports[].port');
});
