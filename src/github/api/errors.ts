import { stringAt, valueAt } from '../../core/values.js';

/** GitHub's primary or secondary rate limit. Nothing waits for it here: the queue tries again at `retryAt`. */
export class RateLimited extends Error {
  override readonly name = 'RateLimited';
  /** Milliseconds since the epoch. */
  readonly retryAt: number;

  constructor(retryAt: number) {
    super(`GitHub's rate limit was reached. It lifts at ${new Date(retryAt).toISOString()}.`);
    this.retryAt = retryAt;
  }
}

/** The HTTP status of a request that GitHub refused. */
export function statusOf(error: unknown): number | undefined {
  const status = valueAt(error, 'response', 'status');
  return typeof status === 'number' ? status : undefined;
}

/** GitHub's own words for a refusal. */
export function refusalOf(error: unknown): string {
  return stringAt(error, 'response', 'data', 'message') ?? `status ${statusOf(error) ?? 'unknown'}`;
}

/** Undefined where GitHub answers with one of `statuses`. */
export async function unless<T>(statuses: readonly number[], request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (statuses.includes(statusOf(error) ?? 0)) return undefined;
    throw error;
  }
}
