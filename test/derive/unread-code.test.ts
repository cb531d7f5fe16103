import { deciding, get, wholeDifference } from './controller.js';

const FOREIGN = deciding('return outside.Pick(svc)');
const EDIT = '\nfunc elsewhere() int { return «1|2» }';
const requiring = (version) => ({ 'go.mod': `module example.com/c\nrequire example.org/outside ${version}\n` });
const COMPUTED = `type R struct { modes chan string }
func (r *R) decide(svc *api.Service) string { return cmp.Or(${get('a')}, <-r.modes) }`;
const EMBEDDED = deciding(`return cmp.Or(${get('a')}, mode)`, '//go:embed mode.txt\nvar mode string');

test.each([
  ['a module at another version', FOREIGN, requiring('«v1.0.0|v1.1.0»'), true],
  ['a module at the same version', FOREIGN + EDIT, requiring('v1.0.0'), false],
  ['a channel, in a source that changed', COMPUTED + EDIT, {}, true],
  ['a channel, in a source that did not', COMPUTED, {}, false],
  ['an embedded file', EMBEDDED, {}, true],
])('whether what was not followed may have changed: %s', async (_, code, files, isDoubted) => {
  const { logic, unfollowed, mayHaveChanged } = await wholeDifference(code, files);
  expect([logic, unfollowed.length]).toEqual([[], 1]);
  expect(mayHaveChanged).toEqual(isDoubted ? unfollowed : undefined);
});
