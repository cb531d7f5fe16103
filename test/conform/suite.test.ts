import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { denying, IS_OPEN, IS_PUBLIC, repository } from './support.js';

const TEST_FILE = 'tests/gate-main/kyverno-test.yaml';

test('the saved suite proves each input, is written again only while unedited, and is held by check', async () => {
  const files = repository(denying(IS_PUBLIC));
  await files.run('sync');
  await files.run('decide', '*', 'read');
  expect((await files.run('verify', '--write-tests')).notes).toContain(`Wrote ${TEST_FILE}.`);
  expect((await files.run('prove')).proofs).toHaveLength(2);
  expect(files.read('tests/gate-main/resources.yaml').match(/^kind:/gm).length).toBeLessThan(8);

  files.edit(TEST_FILE, (text) => text.replaceAll('\n', '\r\n'));
  expect((await files.run('verify', '--write-tests')).notes).toEqual(['tests/gate-main is up to date.']);
  files.edit(TEST_FILE, (text) => `${text}# Mine.\n`);
  expect(await files.run('verify', '--write-tests')).toMatchObject({ exit: 1, errors: ['tests-not-written'] });
  expect(files.read(TEST_FILE)).toContain('# Mine.');
}, 240_000);

test('no suite is saved of a policy that disagrees', async () => {
  const files = repository(denying(IS_OPEN));
  expect((await files.run('verify', '--write-tests')).exit).toBe(1);
  expect(existsSync(join(files.directory, TEST_FILE))).toBe(false);
});
