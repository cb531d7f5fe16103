import { posix } from 'node:path';
import type { Watch } from '../../config/load.js';
import type { Search } from '../../conform/search.js';
import { isUnedited, suiteOf } from '../../conform/suite.js';
import type { Finding } from '../../core/finding.js';
import { valueAt } from '../../core/values.js';
import { listed } from '../../core/words.js';
import type { Host } from '../../host/host.js';
import { objectsIn } from '../../policy/manifests.js';
import { decodeText, type FileEdit, type Tree } from '../../tree/tree.js';

/** The suite of one mirror, whole or not at all. */
export async function writeTests(
  tree: Tree,
  host: Host,
  watch: Watch,
  search: Search,
): Promise<{ edits: FileEdit[]; findings: Finding[]; notes: string[] }> {
  const { mirror, specimens } = search;
  const { policy } = specimens.setup;
  const refusal = (why: string) => {
    const message = `No tests were written for the mirror ${mirror.name}: ${why}`;
    return {
      edits: [],
      notes: [],
      findings: [{ code: 'tests-not-written', severity: 'error', message, ...mirror.placeOf() } as const],
    };
  };
  if (policy.rendered)
    return refusal(`${policy.name} is rendered from ${policy.file}, and a Kyverno test needs a plain file.`);

  const home = testFolderOf(watch);
  const folder = posix.join(home ?? posix.join(posix.dirname(policy.file), 'tests'), `${watch.name}-${mirror.name}`);
  const hasBinding = objectsIn(await tree.read(policy.file)).some(
    (object) => valueAt(object, 'spec', 'policyName') === policy.name,
  );
  const edits: FileEdit[] = [];
  for (const [path, after] of await suiteOf(host, search, folder, hasBinding)) {
    const original = await tree.read(path);
    edits.push({ path, after, ...(original && { original, before: decodeText(original) }) });
  }
  const edited = edits.filter(({ before }) => before !== undefined && !isUnedited(before)).map(({ path }) => path);
  if (edited.length > 0)
    return refusal(`a person has written or edited ${listed(edited)}. Move the folder, or delete it.`);
  const changed = edits.filter(({ before, after }) => before?.replaceAll('\r\n', '\n') !== after);
  const notes = [
    ...(changed.length === 0 ? [`${folder} is up to date.`] : []),
    ...(home === undefined ? [`For check to run it, ${folder} must be among the \`tests\` of ${watch.name}.`] : []),
  ];
  return { edits: changed, findings: [], notes };
}

/** The first of `tests` that is a folder, and no pattern or file. */
function testFolderOf({ tests }: Watch): string | undefined {
  return tests
    .map((pattern) => pattern.replace(/\/\*\*(?:\/\*|\/kyverno-test\.yaml)?$/, ''))
    .find((path) => !/^!|[*?[{]|\.ya?ml$/.test(path));
}
