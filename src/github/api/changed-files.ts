// An App is often installed on a whole organisation, most of which it has no reason to download.
import { mayHoldPins } from '../../pins/find-pins.js';
import type { Repo } from './repo.js';

interface ChangedFile {
  filename: string;
  /** Absent for a file that is large, or only renamed. */
  patch?: string;
}

/** A pull request by its number, or the commits of a merge group. */
export type Proposal = number | { base: string; head: string };

const PAGE = 100;
const WORKFLOWS = '.github/workflows/';
/** A version, a word for one, or a path that may lead to one. */
const MAY_MOVE = /\d\.[\dx*]|version|revision|semver|digest|sha256|tag|\bref\b|\.ya?ml\b|\.\.\//i;

/** By the diff alone, in one request. */
export async function mayMovePins({ client, at }: Repo, proposal: Proposal): Promise<boolean> {
  const { pulls, repos } = client.rest;
  const files =
    typeof proposal === 'number'
      ? (await pulls.listFiles({ ...at, pull_number: proposal, per_page: PAGE })).data
      : (await repos.compareCommitsWithBasehead({ ...at, basehead: `${proposal.base}...${proposal.head}` })).data.files;
  return !files || files.length >= PAGE || files.some(mayMovePin);
}

function mayMovePin({ filename, patch }: ChangedFile): boolean {
  if (!mayHoldPins(filename) || filename.startsWith(WORKFLOWS)) return false;
  return patch === undefined || patch.split('\n').some((line) => /^[+-]/.test(line) && MAY_MOVE.test(line));
}
