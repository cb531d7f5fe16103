import { pinledger } from '../support/cli.js';
import { annotation, DENY_PUBLIC, denying, IS_OPEN, IS_PUBLIC, MODE, OPEN, repository } from './support.js';

const verify = (...args) => repository(...args).run('verify');
const annotationsIn = ({ disagreements }) => disagreements.map(({ object }) => object.metadata.annotations);
const MODE_ONLY = `${annotation(MODE)} == 'public'`;

test('a policy that gives the controller’s answer passes, and the report says what was covered', async () => {
  const report = await verify(denying(IS_PUBLIC));
  expect(report).toMatchObject({ exit: 0, findings: [], disagreements: [] });
  expect(report.mirrors).toMatchObject([{ mirror: 'main', rows: 5, rowsReached: 5, unknown: 0, isCapped: false }]);
  expect(report.objects).toBeGreaterThan(20);
});

test('all the objects of one cause come as the smallest, with both answers', async () => {
  const files = repository(denying(MODE_ONLY));
  const report = await files.run('verify');
  expect(report).toMatchObject({ exit: 1, errors: ['policy-disagrees'] });
  expect(report.disagreements).toMatchObject([
    {
      mirror: 'main',
      objects: 6,
      outcomes: { mode: 'public' },
      inputs: [
        { id: `annotation:${MODE}`, value: null },
        { id: `annotation:${OPEN}`, value: 'true' },
      ],
      expected: { result: 'deny' },
      actual: { result: 'unchanged' },
    },
  ]);
  expect(annotationsIn(report)).toEqual([{ [OPEN]: 'true' }]);
  const { stdout } = await pinledger(files.directory, ['verify']);
  expect(stdout).toContain(`annotations:\n        ${OPEN}: 'true'`);
  expect(stdout).toContain('Row 1 of the mirror: the policy denies it.');
});

test.each([
  ['an input that the controller ignores there', `${MODE_ONLY} || ${IS_OPEN}`, { [MODE]: 'private', [OPEN]: 'true' }],
  ['a spelling', IS_PUBLIC.replace(", 'T'", ''), { [OPEN]: 'T' }],
  ['a literal of the policy’s own', IS_PUBLIC.replace("'T'", "'T', 'yes'"), { [OPEN]: 'yes' }],
  [
    'two keys that only the policy reads',
    `${IS_PUBLIC} || (${annotation('a')} == 'x' && ${annotation('b')} == 'y')`,
    { a: 'x', b: 'y' },
  ],
])('finds a fault in %s', async (_, condition, annotations) => {
  expect(annotationsIn(await verify(denying(condition)))).toEqual([annotations]);
});

test('an error from the policy is a disagreement', async () => {
  const report = await verify(denying(`length(keys(request.object.metadata.annotations)) >= \`0\` && ${IS_PUBLIC}`));
  expect(report.disagreements).toMatchObject([{ expected: { result: 'allow' }, actual: { result: 'error' } }]);
  expect(annotationsIn(report)).toEqual([undefined]);
});

test('what a row says of the object is tried, though the policy never mentions it', async () => {
  const exempt = { object: "metadata.labels.tier == 'edge'", result: 'allow' };
  const report = await verify(denying(IS_PUBLIC), { expect: [exempt, ...DENY_PUBLIC] });
  expect(report.disagreements).toMatchObject([{ object: { metadata: { labels: { tier: 'edge' } } } }]);
});

test('a waived disagreement is a notice, and an idle waiver a warning', async () => {
  const waive = [
    { object: `metadata.annotations."${OPEN}"`, reason: 'Nobody uses it.' },
    { when: { mode: 'private' }, reason: 'Long gone.' },
  ];
  const report = await verify(denying(MODE_ONLY), { waive });
  expect(report).toMatchObject({ exit: 0, disagreements: [], warnings: ['verified-in-part'] });
  expect(report.findings[0]).toMatchObject({ code: 'policy-disagrees', severity: 'notice', waived: 'Nobody uses it.' });
});

test('an unread input is held absent, and a notice shows what that costs', async () => {
  const files = repository(denying(MODE_ONLY));
  await files.run('sync');
  await files.run('decide', OPEN, 'unread', '--reason', 'Deprecated.');
  expect(await files.run('verify')).toMatchObject({
    exit: 0,
    findings: [{ code: 'blind-spot', severity: 'notice', object: { metadata: { annotations: { [OPEN]: 'true' } } } }],
  });
});

test('a lookup is varied while undecided, finds nothing once unread, and is unknown once read', async () => {
  const files = repository(denying(MODE_ONLY), { expect: DENY_PUBLIC.slice(0, 2) }, '.:Zone');
  const { id } = (await files.run('sync')).undecided.find(({ kind }) => kind === 'lookup');
  expect((await files.run('verify')).disagreements).toMatchObject([
    { outcomes: { mode: 'public' }, where: [{ input: expect.stringContaining(id) }] },
  ]);
  await files.run('decide', id, 'unread', '--reason', 'Not in a request.');
  expect(await files.run('verify')).toMatchObject({ exit: 0, findings: [{ code: 'blind-spot', symbol: id }] });
  await files.run('decide', id, 'read', '--evidence', 'zones');
  expect(await files.run('verify')).toMatchObject({
    exit: 0,
    warnings: ['verified-in-part'],
    mirrors: [{ rowsReached: 1 }],
  });
});

test('the report says when the cap was reached', async () => {
  const report = await verify(denying(IS_PUBLIC), { maxObjects: 8 });
  expect(report).toMatchObject({ objects: 8, warnings: ['verified-in-part'], mirrors: [{ isCapped: true }] });
});

test.each([
  ['a policy that matches nothing', { match: { any: [{ resources: { kinds: ['Pod'] } }] } }, 'allow'],
  ['a mirror that asks nothing', {}, 'any'],
])('%s is no pass', async (_, rule, result) => {
  const expectations = [{ when: { mode: ['public', 'private', 'error'] }, result }];
  expect(await verify(denying(IS_PUBLIC, rule), { expect: expectations })).toMatchObject({
    exit: 1,
    errors: ['nothing-verified'],
  });
});

test.each([
  ['only a row about the object was compared', '.:Hashed', [{ object: '!(metadata.annotations)', result: 'allow' }]],
  ['no denial was tried', '.:HalfHashed', []],
])('unknown answers are no pass where %s', async (_, entry, rows) => {
  const report = await verify(
    denying("request.object.kind == 'Pod'"),
    { expect: [...rows, ...DENY_PUBLIC.slice(0, 2)] },
    entry,
  );
  expect(report).toMatchObject({ exit: 1, errors: ['nothing-verified'] });
  expect(report.mirrors[0].compared).toBeGreaterThan(0);
});

test('a policy that only ends in errors is no pass, though they are waived', async () => {
  const waive = [{ when: { mode: ['public', 'private'] }, reason: 'Known.' }];
  const report = await verify(denying('to_upper(request.object.metadata)'), { waive });
  expect(report).toMatchObject({ exit: 1, errors: ['nothing-verified'] });
});

test('an object that Kyverno would pass over for its size is refused', async () => {
  const base = { metadata: { annotations: { note: 'x'.repeat(2 ** 16) } } };
  expect(await verify(denying(IS_PUBLIC), { base })).toMatchObject({ exit: 2, errors: ['limit-exceeded'] });
});

test('a policy that Kyverno cannot load is named as such', async () => {
  expect(await verify(denying(IS_PUBLIC, { validates: {} }))).toMatchObject({ exit: 2, errors: ['invalid-policy'] });
});

test.each([
  [{ policy: 'gaurd' }, 'gaurd', 'Did you mean guard?'],
  [{ rule: 'other' }, 'rule: other', 'Choose from mode.'],
  [{ environments: ['prod'] }, 'prod', 'no environment "prod"'],
  [{ given: { 'flag:none': 1 } }, 'flag:none', 'no setting or lookup'],
  [{ base: { metadata: { labels: { a: 1 } } } }, 'base:', 'quote its labels'],
  [{ expect: [{ when: { mood: 'public' }, result: 'any' }] }, 'mood', 'Did you mean mode?'],
  [{ expect: [{ when: { mode: 'open' }, result: 'deny' }, { result: 'any' }] }, 'open', 'public, private and error'],
  [{ expect: DENY_PUBLIC.slice(0, 2) }, 'expect:', 'fits where mode is error'],
  [{ expect: [{ result: 'any' }] }, 'expect:', 'names no decision'],
  [{ expect: [{ when: { mode: 'public' } }] }, 'when', 'either `result` or `sets`'],
  [{ expect: [{ object: 'a ==', result: 'any' }] }, 'a ==', 'not valid JMESPath'],
  [{ expect: [{ object: 'keys(metadata.labels)', result: 'any' }, ...DENY_PUBLIC] }, 'keys(', 'The query fails'],
])('a slip in %j gets a message with its line', async (mirror, line, words) => {
  const files = repository(denying(IS_PUBLIC), mirror);
  const { exit, findings } = await files.run('verify');
  expect({ exit, findings }).toMatchObject({
    exit: 2,
    findings: [{ code: 'invalid-config', message: expect.stringContaining(words) }],
  });
  expect(files.lineAt(findings[0])).toContain(line);
});
