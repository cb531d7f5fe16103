import { Octokit } from '@octokit/rest';
import { packageVersion } from '../../core/package.js';
import { listAt, stringAt, valueAt } from '../../core/values.js';
import type { Environment } from '../../host/host.js';
import { RateLimited, refusalOf, statusOf } from './errors.js';
import { fetchThrough } from './transport.js';

export const PUBLIC_API = 'https://api.github.com';

/** What GitHub asks for when a secondary limit names no time. */
const DEFAULT_WAIT_MS = 60_000;

/** Failures are thrown, and whoever catches one logs it. */
const ignore = (): void => undefined;

type ClientOptions = NonNullable<ConstructorParameters<typeof Octokit>[0]>;

/** `env` has the proxy settings. */
export function clientOptions(baseUrl: string, env: Environment): Pick<ClientOptions, 'baseUrl' | 'log' | 'request'> {
  return {
    baseUrl,
    log: { debug: ignore, info: ignore, warn: ignore, error: ignore },
    request: { fetch: fetchThrough(env) },
  };
}

/** A client that never repeats a write, since one that seems to have failed may have landed, and never sleeps. */
export function tokenClient(baseUrl: string, token: string, env: Environment): Octokit {
  const client = new Octokit({
    ...clientOptions(baseUrl, env),
    auth: token,
    userAgent: `pinledger/${packageVersion()}`,
  });
  surfaceRateLimits(client);
  return client;
}

export function surfaceRateLimits({ hook }: Pick<Octokit, 'hook'>): void {
  hook.error('request', (error) => {
    const headers = valueAt(error, 'response', 'headers');
    const refused = [403, 429].includes(statusOf(error) ?? 0);
    const limited = statusOf(error) === 429 || /rate limit|abuse/i.test(refusalOf(error)) || namedRetryTime(headers);
    throw refused && limited ? rateLimited(headers) : error;
  });
  // GraphQL reports its limit inside a 200.
  hook.after('request', ({ data, headers }) => {
    if (listAt(data, 'errors').some((error) => stringAt(error, 'type')?.startsWith('RATE_LIMIT'))) {
      throw rateLimited(headers);
    }
  });
}

function rateLimited(headers: unknown): RateLimited {
  return new RateLimited(namedRetryTime(headers) ?? Date.now() + DEFAULT_WAIT_MS);
}

function namedRetryTime(headers: unknown): number | undefined {
  const after = Number(stringAt(headers, 'retry-after'));
  if (after >= 0) return Date.now() + after * 1000;
  const reset = Number(stringAt(headers, 'x-ratelimit-reset'));
  return stringAt(headers, 'x-ratelimit-remaining') === '0' && reset > 0 ? reset * 1000 : undefined;
}
