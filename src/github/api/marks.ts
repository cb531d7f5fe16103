import { sha256 } from '../../host/cache.js';

// A job finds what it wrote before by a hidden mark. The mark is the first line, where no repository's text can be.

type Kind = 'status' | 'reply' | 'suggestion' | 'drift' | 'look-ahead';

export const MARK = '<!-- pinledger:';

export interface Posted {
  body?: string | null;
  user: { login: string } | null;
}

export function marked(kind: Kind, value: string, body: string): string {
  return `${MARK}${kind} ${value} -->\n${body}`;
}

/** The mark's value, if `author` posted this and it has a mark of that kind. */
export function markOn({ body, user }: Posted, kind: Kind, author: string): string | undefined {
  if (user?.login !== author || !body?.startsWith(`${MARK}${kind} `)) return undefined;
  return body.split(' ', 3)[2];
}

/** A short name for a JSON value, for telling later whether it is still the same. */
export function digestOf(value: unknown): string {
  return sha256(JSON.stringify(value)).slice(0, 20);
}
