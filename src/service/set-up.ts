import { randomUUID } from 'node:crypto';
import { type FileHandle, open } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { CannotRun, messageOf } from '../core/cannot-run.js';
import { type Credentials, manifestForm, redeemCode } from '../github/api/registration.js';
import type { Environment } from '../host/host.js';
import { listen, type Reply, type Routes } from './http.js';
import { confirmationPage, questionPage } from './set-up-pages.js';
import { envFileIn, readBasicSettings } from './settings.js';

interface Options {
  env: Environment;
  cwd: string;
  print: (line: string) => void;
  stopped: Promise<unknown>;
}

/** Serves the pages that register the App. Returns its credentials as settings, or undefined if stopped first. */
export async function setUp({ env, cwd, print, stopped }: Options): Promise<Environment | undefined> {
  const settings = readBasicSettings(env);
  const file = envFileIn(cwd);
  // Only who can read the terminal can bind this service to an App.
  const state = randomUUID();
  let done: (credentials: Environment) => void;
  const registered = new Promise<Environment>((resolve) => (done = resolve));

  function ask(query: URLSearchParams, origin: string): Reply {
    const webhookUrl = query.get('webhook') ?? '';
    const organization = query.get('organization')?.trim() ?? env.GH_ORG ?? '';
    if (!/^https?:\/\//.test(webhookUrl) || !URL.canParse(webhookUrl)) {
      const suggested = env.WEBHOOK_PROXY_URL ?? origin + settings.webhookPath;
      return questionPage({ state, organization, webhookUrl: suggested });
    }
    const returnUrl = `${origin}/registered`;
    const form = manifestForm({ github: settings.github.web, organization, webhookUrl, returnUrl, state });
    return confirmationPage({ ...form, webhookUrl });
  }

  async function finish(query: URLSearchParams): Promise<Reply> {
    try {
      const credentials = await saving(file, () => redeemCode(settings.github.api, query.get('code') ?? '', env));
      print(`Saved the App's credentials in ${file}. Install it at ${credentials.installUrl}`);
      done(asSettings(credentials));
      return { status: 302, body: '', headers: { location: credentials.installUrl } };
    } catch (error) {
      return { status: 502, body: `The App was not set up: ${messageOf(error)}\nReload this page to try again.\n` };
    }
  }

  const routes: Routes = { 'GET /': guarded(state, ask), 'GET /registered': guarded(state, finish) };
  const listener = await listen(settings, routes, (error) => print(messageOf(error)));
  print(`No GitHub App is configured. To register one, open ${listener.url}/?state=${state}`);
  const result = await Promise.race([registered, stopped.then(() => undefined)]);
  await listener.close();
  return result;
}

function guarded(
  state: string,
  page: (query: URLSearchParams, origin: string) => Reply | Promise<Reply>,
): Routes[string] {
  return (request) => {
    const query = new URLSearchParams(request.url?.split('?')[1]);
    if (query.get('state') === state) return page(query, originOf(request));
    return { status: 403, body: 'pinledger is not set up. Open the address that `pinledger serve` printed.\n' };
  };
}

/** As the browser sees it, through any proxy. */
function originOf({ headersDistinct: headers }: IncomingMessage): string {
  const first = (name: string): string | undefined => headers[name]?.[0]?.split(',')[0];
  return `${first('x-forwarded-proto') ?? 'http'}://${first('x-forwarded-host') ?? first('host') ?? 'localhost'}`;
}

/** GitHub shows the key only once, so the file is opened before the key is asked for. Later lines win in it. */
async function saving(file: string, obtain: () => Promise<Credentials>): Promise<Credentials> {
  const handle = await openPrivately(file);
  try {
    const credentials = await obtain();
    const lines = Object.entries(asSettings(credentials)).map(([name, value]) => `${name}=${value}\n`);
    await handle.appendFile(((await handle.stat()).size > 0 ? '\n' : '') + lines.join(''));
    return credentials;
  } finally {
    await handle.close();
  }
}

async function openPrivately(file: string): Promise<FileHandle> {
  try {
    const handle = await open(file, 'a', 0o600);
    await handle.chmod(0o600);
    return handle;
  } catch (cause) {
    throw new CannotRun('invalid-setting', `Cannot write ${file}: ${messageOf(cause)}. Make it writable.`, { cause });
  }
}

/** On one line and unquoted, the key reads the same to Node, Docker, Kubernetes and systemd. */
function asSettings({ appId, privateKey, webhookSecret }: Credentials): Record<string, string> {
  return {
    APP_ID: String(appId),
    PRIVATE_KEY: Buffer.from(privateKey).toString('base64'),
    WEBHOOK_SECRET: webhookSecret,
  };
}
