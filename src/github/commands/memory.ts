import { timingSafeEqual } from 'node:crypto';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import * as z from 'zod';

const ruling = z.object({
  by: z.string(),
  ledger: z.string(),
  decision: z.string(),
  /** A digest of what was ruled on. The ruling holds only where that is the same. */
  on: z.string(),
  /** Absent for an `accept`. */
  symbol: z
    .object({
      id: z.string(),
      status: z.enum(['read', 'unread', 'plumbing']),
      reason: z.string().optional(),
      evidence: z.string().optional(),
      excused: z.record(z.string(), z.string()).optional(),
    })
    .optional(),
});

const memorySchema = z.object({
  version: z.literal(1),
  rulings: z.array(ruling),
  /** When each change or input that waits for a person was first shown: its digest, and seconds since the epoch. */
  shown: z.record(z.string(), z.number()),
});

/** One thing that a person with write access settled by command. */
export type Ruling = z.infer<typeof ruling>;

/** What the App knows of a pull request beyond its commits. It is kept in the comment, which others can edit. */
export type Memory = z.infer<typeof memorySchema>;

/** Signs for one pull request, so that a memory cannot be moved to another. */
type Signer = (text: string) => string;

const MAX_SEALED_CHARACTERS = 10_000;

/** Where it grows too long, the oldest rulings are forgotten. */
export function seal(memory: Memory, sign: Signer): string {
  const content = deflateRawSync(JSON.stringify(memory)).toString('base64');
  if (content.length <= MAX_SEALED_CHARACTERS) return `${content}.${sign(content)}`;
  return seal(memory.rulings.length > 0 ? { ...memory, rulings: memory.rulings.slice(1) } : blank(), sign);
}

/** Blank unless the App itself sealed it. */
export function unseal(sealed: string | undefined, sign: Signer): Memory {
  const [content = '', signature = ''] = sealed?.split('.') ?? [];
  const [given, expected] = [Buffer.from(signature), Buffer.from(sign(content))];
  if (given.length !== expected.length || !timingSafeEqual(given, expected)) return blank();
  const stored: unknown = JSON.parse(inflateRawSync(Buffer.from(content, 'base64')).toString());
  return memorySchema.safeParse(stored).data ?? blank();
}

function blank(): Memory {
  return { version: 1, rulings: [], shown: {} };
}
