import { groupBy } from '../../../src/core/values.js';
import { BOT } from '../../support/fake-github/index.js';

const isBot = ({ user }) => user.login === BOT;

function repeats(items, keyOf) {
  return [...groupBy(items, keyOf)].filter(([, group]) => group.length > 1).map(([key]) => key);
}

/**
 * What the App still owes a repository of the stand-in, and what it has posted twice.
 * It takes every comment by a person for a command, and expects no request to run a check again.
 */
export function audit({ name, pulls, checkRuns, comments, reviewComments, botCommits, store }) {
  const checked = new Set(checkRuns.map(({ head_sha: head }) => head));
  const isAnswered = ({ reacted }) => reacted.some((reaction) => reaction !== 'eyes');
  const named = (faults) => faults.map((fault) => `${name}: ${fault}`);
  return {
    lost: named([
      ...pulls.filter(({ head }) => !checked.has(head)).map(({ number }) => `no check on #${number}`),
      ...comments.filter((each) => !isBot(each) && !isAnswered(each)).map(({ id }) => `no answer to comment ${id}`),
    ]),
    unfinished: named(checkRuns.filter(({ status }) => status !== 'completed').map(({ id }) => `check run ${id}`)),
    // Counting these apart keeps a service that only ever reports failure from passing.
    givenUp: named(
      checkRuns.filter(({ output }) => /could not run/i.test(output?.title)).map(({ output }) => output.summary),
    ),
    doubled: named([
      ...repeats(checkRuns, ({ head_sha: head, external_id: purpose }) => `check run on ${head} ${purpose}`),
      ...checkRuns.flatMap(({ id, annotations }) => repeats(annotations, (each) => `${id} ${JSON.stringify(each)}`)),
      ...repeats(
        comments.filter(isBot),
        ({ number, body }) => `#${number} ${/pinledger:(status|reply \S+)/.exec(body)?.[1]}`,
      ),
      ...repeats(reviewComments.filter(isBot), ({ number, body }) => `suggestion on #${number}: ${body}`),
      ...repeats(botCommits, (commit) => store.git(['log', '-1', '--format=%B', commit])),
    ]),
  };
}
