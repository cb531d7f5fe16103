import { readFile } from 'node:fs/promises';
import picomatch from 'picomatch';
import { CannotRun } from '../core/cannot-run.js';
import type { Environment, Host } from '../host/host.js';
import { firstSet } from '../host/settings.js';
import { basicAuthorization, withoutLogins } from '../host/urls.js';
import type { ModuleVersion } from './files.js';
import { goSettings } from './go-env.js';

const DEFAULT_PROXIES = 'https://proxy.golang.org,direct';
/** Go's own limit. */
const MAX_ZIP_BYTES = 500 * 2 ** 20;
const ABSENT = new Set([404, 410]);

/** The module's zip. As in Go, the list moves on after `,` only if the module is absent, and after `|` on any fault. */
export async function downloadModule(host: Host, module: ModuleVersion): Promise<Buffer> {
  const settings = await goSettings(host.env);
  if (isPrivate(module.path, settings)) throw unavailable(module, ['GOPRIVATE or GONOPROXY keeps it from proxies']);
  const reasons: string[] = [];
  let transient = false;
  const list = firstSet(settings, 'GOPROXY') ?? DEFAULT_PROXIES;
  for (const [, proxy = '', separator] of list.replace(/\s/g, '').matchAll(/([^,|]+)([,|]?)/g)) {
    if (proxy === 'off' || proxy === 'direct') {
      reasons.push(proxy === 'off' ? 'GOPROXY says `off`' : 'pinledger does not fetch `direct` from version control');
      break;
    }
    try {
      const zip = await ask(host, proxy, module);
      if (zip) return zip;
      reasons.push(`${withoutLogins(proxy)} does not have it`);
    } catch (error) {
      if (!(error instanceof CannotRun)) throw error;
      reasons.push(error.message.replace(/\.$/, ''));
      transient ||= error.transient;
      if (separator !== '|') break;
    }
  }
  throw unavailable(module, reasons.length > 0 ? reasons : ['GOPROXY lists no proxy'], transient);
}

async function ask(host: Host, proxy: string, { path, version }: ModuleVersion): Promise<Buffer | undefined> {
  const base = (proxy.includes('://') ? proxy : `https://${proxy}`).replace(/\/$/, '');
  const url = `${base}/${escapeCase(path)}/@v/${escapeCase(version)}.zip`;
  if (!URL.canParse(url)) throw new CannotRun('fetch-failed', `${withoutLogins(proxy)} is not a URL`);
  if (url.startsWith('file:')) return readFile(new URL(url)).catch(() => undefined);
  const login = await host.credentialFor(url);
  const headers = login && { authorization: basicAuthorization(login) };
  const { status, body } = await host.http(url, { headers, maxBytes: MAX_ZIP_BYTES });
  if (status === 200) return body;
  if (ABSENT.has(status)) return undefined;
  throw new CannotRun('fetch-failed', `${withoutLogins(proxy)} answered ${status}`);
}

/** For file systems that ignore case, proxies write `A` as `!a`. */
function escapeCase(text: string): string {
  return text.replace(/[A-Z]/g, (letter) => `!${letter.toLowerCase()}`);
}

function isPrivate(path: string, env: Environment): boolean {
  const patterns = (firstSet(env, 'GONOPROXY', 'GOPRIVATE') ?? '').split(',').map((each) => each.trim());
  return patterns.filter(Boolean).some((pattern) => picomatch.isMatch(path, `${pattern.replace(/\/$/, '')}{,/**}`));
}

function unavailable({ path, version }: ModuleVersion, reasons: readonly string[], transient = false): CannotRun {
  const remedy = 'Set GOPROXY to a proxy that has it, or use a source that vendors it.';
  const message = `The Go module ${path}@${version} cannot be fetched: ${reasons.join('; ')}. ${remedy}`;
  return new CannotRun('fetch-failed', message, { transient });
}
