import { denying, IS_PUBLIC, repository } from './support.js';

test('with no mirror nothing passes, and the one that is proposed then holds', async () => {
  const onlyEdge = "request.object.metadata.labels.tier == 'edge'";
  const unowned = '!(request.object.metadata.labels.owner)';
  const files = repository(denying(`${onlyEdge} && ${unowned} && ${IS_PUBLIC}`), null);
  const { exit, errors, proposedMirrors } = await files.run('verify');
  expect({ exit, errors }).toEqual({ exit: 1, errors: ['nothing-verified'] });
  const [{ name, mirror }] = proposedMirrors;
  expect(mirror).toEqual({
    policy: 'guard',
    base: { metadata: { labels: { tier: 'edge' } } },
    expect: [
      { object: "metadata.labels.tier != 'edge'", result: 'allow' },
      { object: 'metadata.labels.owner', result: 'allow' },
      { when: { mode: 'private' }, result: 'allow' },
      { when: { mode: 'public' }, result: 'deny' },
      { when: { mode: 'error' }, result: 'allow' },
    ],
  });
  files.setMirrors({ [name]: mirror });
  expect(await files.run('verify')).toMatchObject({ exit: 0, findings: [] });
});

test('none is proposed for a policy that treats all outcomes alike', async () => {
  const report = await repository(denying('`false`'), null).run('verify', '--propose');
  expect(report).toMatchObject({ exit: 1, proposedMirrors: [] });
});
