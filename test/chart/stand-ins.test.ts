import { withStandIns } from '../../src/chart/stand-ins.js';
import { CannotRun } from '../../src/core/cannot-run.js';

const standInsFor = async (templates, defaults) => {
  const render = async (values) => {
    if (!values.identity?.anchors) throw new CannotRun('render-failed', 'execution error at (a.yaml:1:2): Give a CA');
  };
  return (await withStandIns({}, async () => ({ templates, defaults }), render)).values;
};

test.each([
  '{{ required "Give a CA" .Values.identity.anchors }}',
  '{{ required "Give a CA" ($.Values.identity.anchors | trim) }}',
  '{{ .Values.identity.anchors | required "Give a CA" }}',
])('a refusal that names no value is traced to %s', async (template) => {
  const templates = `{{ required "Give a name" .Values.name }}${template}`;
  expect(await standInsFor(templates, { name: '', identity: { anchors: '' } })).toEqual({
    identity: { anchors: 'example' },
  });
});

test('a value with a default gets no stand-in', async () => {
  const templates = '{{ required "Give a CA" .Values.identity.anchors }}';
  await expect(standInsFor(templates, { identity: { anchors: 'own' } })).rejects.toThrow('Give a CA');
});
