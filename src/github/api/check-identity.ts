import * as z from 'zod';

export const CHECK_NAME = 'pinledger';
export const SCHEDULED_CHECK_NAME = 'pinledger (scheduled)';
export const SYNC_BUTTON = 'sync';

const identitySchema = z.object({
  /** Absent for a merge group. */
  pull: z.number().optional(),
  /** A merge group's base commit, or a digest of a pull request's base branch. */
  base: z.string(),
  rerun: z.string().optional(),
  /** While only advice is still to come: what the check concludes, even if the job never ends. */
  standing: z.enum(['success', 'neutral']).optional(),
});

/** What a check run judged. It is kept in `external_id`, because a fork's check events name no pull request. */
export type CheckIdentity = z.infer<typeof identitySchema>;

export type Standing = NonNullable<CheckIdentity['standing']>;

export function externalId({ pull, base, rerun, standing }: CheckIdentity): string {
  return JSON.stringify({ pull, base, rerun, standing });
}

export function identityOf(run: { external_id: string | null }): CheckIdentity | undefined {
  try {
    return identitySchema.parse(JSON.parse(run.external_id ?? ''));
  } catch {
    return undefined;
  }
}
