import { MARK, marked, markOn } from '../api/marks.js';
import { seal, unseal, type Memory } from '../commands/memory.js';
import type { Pull } from '../api/pull.js';
import type { Session } from '../api/session.js';

/** The App's one comment on a pull request. */
export interface StatusComment {
  exists: boolean;
  memory: Memory;
  /** Posts it or edits it in place, keeping the part that is not given. Does nothing if nothing differs. */
  write(change: { text?: string; memory?: Memory }): Promise<void>;
}

const UNTIL_CHECKED = 'pinledger keeps the decisions made on this pull request here, and is checking it.';

export async function findStatusComment(session: Session, pull: Pull): Promise<StatusComment> {
  const { client, at, app, id } = session;
  const issue = { ...at, issue_number: pull.number };
  const sign = (text: string): string => app.sign(`${id}#${pull.number} ${text}`);
  const all = await client.paginate(client.rest.issues.listComments, { ...issue, per_page: 100 });
  const login = all.some(({ body }) => body?.startsWith(MARK)) ? await app.login() : '';
  let posted = all.find((comment) => markOn(comment, 'status', login) !== undefined);
  const memory = unseal(posted && markOn(posted, 'status', login), sign);

  return {
    exists: posted !== undefined,
    memory,
    async write(change) {
      const text = change.text ?? posted?.body?.replace(/^.*\r?\n/, '') ?? UNTIL_CHECKED;
      const body = marked('status', seal(change.memory ?? memory, sign), text);
      if (!posted) posted = (await client.rest.issues.createComment({ ...issue, body })).data;
      else if (posted.body !== body) await client.rest.issues.updateComment({ ...at, comment_id: posted.id, body });
    },
  };
}
