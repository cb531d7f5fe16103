import { createHmac, createPrivateKey } from 'node:crypto';
import type { Octokit } from '@octokit/rest';
import { ProbotOctokit } from 'probot';
import type { Environment } from '../../host/host.js';
import { clientOptions, PUBLIC_API, surfaceRateLimits, tokenClient } from './client.js';
import { statusOf } from './errors.js';

export interface AppSettings {
  appId: number;
  privateKey: string;
  /** The REST API's address: `https://HOST/api/v3` on GitHub Enterprise Server. */
  baseUrl?: string;
  /** Hears, after each request, how much of an installation's primary rate limit is left. */
  onRemaining?: (installation: number, remaining: number) => void;
}

export interface Installation {
  client: Octokit;
  token: string;
}

/** The App's standing with GitHub. It keeps tokens in memory, so make one for each thread and keep it. */
export interface GitHubApp {
  readonly id: number;
  readonly baseUrl: string;
  /** Acts as the App itself, for `/app/…` routes. */
  readonly client: ProbotOctokit;
  installation(id: number): Promise<Installation>;
  /** The account that the App comments and commits as. */
  login(): Promise<string>;
  /** A signature that only this App can make. */
  sign(text: string): string;
}

/** A job keeps the token that it started with, so one this close to its end is not handed out. */
const TOKEN_MARGIN_MS = 30 * 60_000;

/** `env` has the proxy settings. */
export function connectApp(
  { appId, privateKey, baseUrl = PUBLIC_API, onRemaining }: AppSettings,
  env: Environment = {},
): GitHubApp {
  const client = new ProbotOctokit({
    ...clientOptions(baseUrl, env),
    auth: { appId, privateKey },
    retry: { enabled: false },
    throttle: { enabled: false },
  });
  surfaceRateLimits(client);
  const signingKey = createPrivateKey(privateKey).export({ type: 'pkcs8', format: 'der' });
  const installations = new Map<number, Installation & { staleAt: number }>();
  let login: string | undefined;

  async function signIn(id: number): Promise<Installation> {
    const { data } = await client.rest.apps.createInstallationAccessToken({ installation_id: id });
    const installation = { client: tokenClient(baseUrl, data.token, env), token: data.token };
    installation.client.hook.after('request', ({ headers }) => {
      const remaining = headers['x-ratelimit-remaining'];
      if (remaining !== undefined) onRemaining?.(id, Number(remaining));
    });
    installation.client.hook.error('request', (error) => {
      if (statusOf(error) === 401) installations.delete(id);
      throw error;
    });
    installations.set(id, { ...installation, staleAt: Date.parse(data.expires_at) - TOKEN_MARGIN_MS });
    return installation;
  }

  return {
    id: appId,
    baseUrl,
    client,
    async installation(id) {
      for (const [other, { staleAt }] of installations) if (staleAt < Date.now()) installations.delete(other);
      return installations.get(id) ?? signIn(id);
    },
    login: async () => (login ??= `${(await client.rest.apps.getAuthenticated()).data?.slug ?? ''}[bot]`),
    sign: (text) => createHmac('sha256', signingKey).update(text).digest('base64url'),
  };
}
