import { isChanged } from '../../src/derive/difference.js';
import { differenceText } from '../../src/report/derivation.js';
import { briefly, wholeDifference } from './controller.js';

const withOptions = (types, name, test = 'o.Ignore') => `${types}
func decide(svc *api.Service, o *${name}) bool { return ${test} || svc.Annotations["a"] == "x" }`;
const RENAMED = 'type «ClassOptions|Options» struct { Ignore, Strict bool }';
const RENAME = { before: 'field:ClassOptions.Ignore', after: 'field:Options.Ignore' };

test('a renamed type is reported, and is no change', async () => {
  const difference = await wholeDifference(withOptions(RENAMED, '«ClassOptions|Options»'));
  expect([isChanged(difference), difference.renamed]).toEqual([false, [RENAME]]);
  expect(differenceText(difference, false)).toContain('renamed field:ClassOptions.Ignore to field:Options.Ignore');
});

test('the new name may be in use in another package', async () => {
  const files = { 'other/other.go': 'package other\ntype Options struct { Ignore bool }' };
  expect((await wholeDifference(withOptions(RENAMED, '«ClassOptions|Options»'), files)).renamed).toEqual([RENAME]);
});

test('a rename does not hide a change of logic', async () => {
  const difference = await wholeDifference(withOptions(RENAMED, '«ClassOptions|Options»', '«|!»o.Ignore'));
  expect(difference).toMatchObject({ renamed: [RENAME], added: [], removed: [], logic: [{ function: '.:decide' }] });
});

test('a field that is dropped with the rename goes under its old id', async () => {
  const { removed } = await wholeDifference(withOptions(RENAMED, '«ClassOptions|Options»', 'o.Ignore« && o.Strict|»'));
  expect(briefly(removed)).toEqual(['field:ClassOptions.Strict']);
});

test('another type with the same fields is another input', async () => {
  const both = 'type Inner struct { Ignore bool }\ntype Outer struct { Ignore bool }';
  const { renamed, added } = await wholeDifference(withOptions(both, '«Inner|Outer»'));
  expect([renamed, briefly(added)]).toEqual([undefined, ['field:Outer.Ignore']]);
});

test('the kind of an object is a name that users write', async () => {
  const files = {
    'api/kinds.go': 'package api\ntype «Route|Path» struct { ObjectMeta `json:"metadata"`; Spec Spec `json:"spec"` }',
  };
  const { renamed, removed } = await wholeDifference(
    'func decide(o *api.«Route|Path») string { return o.Spec.Type }',
    files,
  );
  expect([renamed, briefly(removed)]).toEqual([undefined, ['field:Route.spec.type']]);
});
