// Functions that pinledger once answered wrongly. The real Go supplies the answers.
import { answerOf } from '../../src/decision/answer.js';
import { logics } from '../../src/derive/derive.js';
import { host } from '../derive/controller.js';
import { runGo } from './generated/go.js';
import { judgeAnswers } from './generated/judge.js';

const OBJECT = {
  kind: 'Service',
  metadata: { name: 'web' },
  spec: { hosts: ['a', 'b', 'c', 'd'], ports: [1, 2, 3].map((port) => ({ port })) },
};
const HOSTS = 'x := slices.Clone(svc.Spec.Hosts); seen := ""';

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
].map(([name, verdict, body]) => ({ name, verdict, source: `func decide(svc *api.Service) string {\n${body}\n}` }));

let answers;
beforeAll(() => {
  answers = runGo(CASES.map(({ source }) => ({ source, objects: [OBJECT] })));
});

test.each(CASES)('$verdict where $name', async (each) => {
  const program = { tree: { parts: [each.source] }, objects: [OBJECT], before: answers[CASES.indexOf(each)] };
  expect(await judgeAnswers({ host, logics, answerOf }, program)).toMatchObject([{ verdict: each.verdict }]);
});
