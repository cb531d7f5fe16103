import { CannotRun } from '../core/cannot-run.js';
import { runGit } from '../host/git.js';
import type { Host } from '../host/host.js';
import { gitTrees } from './git-tree.js';
import { memoryTree } from './memory-tree.js';
import type { Tree } from './tree.js';

const USUAL_BASES = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master'];

/** A directory of a checkout as it was where HEAD left `base`, or by default the main branch. */
export async function baseTree(host: Host, directory: string, base: string | undefined): Promise<Tree> {
  const git = async (...args: string[]): Promise<string | undefined> => {
    const { exitCode, stdout } = await runGit(host, args, { cwd: directory });
    return exitCode === 0 ? stdout.toString().replace(/\n$/, '') : undefined;
  };
  const objectOf = (name: string): Promise<string | undefined> =>
    git('rev-parse', '--verify', '--quiet', '--end-of-options', name);
  const gitDir = await git('rev-parse', '--absolute-git-dir');
  if (gitDir === undefined) {
    throw new CannotRun(
      'usage',
      `${directory} is not in a git checkout, so it has no base. \`pinledger audit\` needs none.`,
    );
  }
  for (const name of base === undefined ? USUAL_BASES : [base, `origin/${base}`]) {
    const tip = await objectOf(`${name}^{commit}`);
    if (tip === undefined) continue;
    const commit = await git('merge-base', tip, 'HEAD');
    if (commit === undefined) {
      throw new CannotRun(
        'ref-not-found',
        `${name} and HEAD have no commit in common. In a shallow clone, run \`git fetch --unshallow\`.`,
      );
    }
    const folder = await objectOf(`${commit}:./`);
    return folder === undefined ? memoryTree({}) : gitTrees(host, gitDir)(folder);
  }
  const problem =
    base === undefined ? 'There is no main or master branch' : `There is no branch, tag or commit ${base}`;
  throw new CannotRun('ref-not-found', `${problem}. Fetch it, or name the base with --base.`);
}
