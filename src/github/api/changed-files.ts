// An App is often installed on a whole organisation, most of which it has no reason to download.
import { mayMovePin } from '../../pins/find-pins.js';
import type { Repo } from './repo.js';

/** A pull request by its number, or the commits of a merge group. */
export type Proposal = number | { base: string; head: string };

const PAGE = 100;
const WORKFLOWS = '.github/workflows/';

/** By the files' names, in one request. A line of any wording can move a pin, and GitHub leaves out large diffs. */
export async function mayMovePins({ client, at }: Repo, proposal: Proposal): Promise<boolean> {
  const { pulls, repos } = client.rest;
  const files =
    typeof proposal === 'number'
      ? (await pulls.listFiles({ ...at, pull_number: proposal, per_page: PAGE })).data
      : (await repos.compareCommitsWithBasehead({ ...at, basehead: `${proposal.base}...${proposal.head}` })).data.files;
  if (!files || files.length >= PAGE) return true;
  return files
    .flatMap(({ filename, previous_filename: previous }) => [filename, previous ?? filename])
    .some((path) => mayMovePin(path) && !path.startsWith(WORKFLOWS));
}
