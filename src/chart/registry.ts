import { CannotRun } from '../core/cannot-run.js';
import { stringAt } from '../core/values.js';
import type { Credential, Host, HttpRequest, HttpResponse } from '../host/host.js';
import { basicAuthorization, shownUrl, webUrl } from '../host/urls.js';
import { bodyOf } from './failures.js';
import { parseJson } from './json.js';
import { IDENTITY_TOKEN, registryLogin } from './logins.js';

export type RegistryGet = (url: URL, request: HttpRequest) => Promise<HttpResponse>;

const MAX_TOKEN_BYTES = 2 ** 20;

/** Requests to one repository of a registry. It logs in when challenged, and again when a token has expired. */
export function registryClient(host: Host, registry: URL, path: string): RegistryGet {
  let authorization: string | undefined;
  const send: RegistryGet = (url, request) => {
    const login = authorization && url.origin === registry.origin ? { authorization } : undefined;
    return host.http(url.href, { ...request, headers: { ...request.headers, ...login } });
  };
  return async (url, request) => {
    const response = await send(url, request);
    // Only the registry may say where its login goes, not a host that it redirected to.
    if (response.status !== 401 || new URL(response.url).origin !== registry.origin) return response;
    authorization = await answer(host, registry, path, response.headers['www-authenticate'] ?? '');
    return authorization ? send(url, request) : response;
  };
}

async function answer(host: Host, registry: URL, path: string, challenge: string): Promise<string | undefined> {
  const login = await registryLogin(host, registry);
  if (!/^bearer\b/i.test(challenge)) return login && basicAuthorization(login);

  const realm = webUrl(parameter(challenge, 'realm') ?? '');
  if (!realm || (realm.protocol === 'http:' && registry.protocol === 'https:')) {
    throw new CannotRun('fetch-failed', `${registry.host} names no https token service. Check the registry's URL.`);
  }
  const service = parameter(challenge, 'service');
  const query = { ...(service && { service }), scope: `repository:${path}:pull` };
  let response = await requestToken(host, realm, query, login);
  // A saved login that has expired should not bar a public chart.
  if (login && response.status !== 200) response = await requestToken(host, realm, query, undefined);
  const reply = parseJson(bodyOf(response, host.confined).toString());
  const token = [stringAt(reply, 'token'), stringAt(reply, 'access_token')].find(Boolean);
  if (!token) throw new CannotRun('fetch-failed', `${shownUrl(realm)} gave no token. Check the registry's URL.`);
  return `Bearer ${token}`;
}

function requestToken(
  host: Host,
  realm: URL,
  query: Record<string, string>,
  login: Credential | undefined,
): Promise<HttpResponse> {
  if (login?.username === IDENTITY_TOKEN) {
    const form = { ...query, grant_type: 'refresh_token', client_id: 'pinledger', refresh_token: login.password };
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    const body = new URLSearchParams(form).toString();
    return host.http(realm.href, { method: 'POST', headers, body, maxBytes: MAX_TOKEN_BYTES });
  }
  const url = new URL(realm);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  return host.http(url.href, {
    headers: login && { authorization: basicAuthorization(login) },
    maxBytes: MAX_TOKEN_BYTES,
  });
}

function parameter(challenge: string, name: string): string | undefined {
  const [, quoted, bare] = new RegExp(`[\\s,]${name}=(?:"([^"]*)"|([^\\s,]+))`, 'i').exec(challenge) ?? [];
  return quoted ?? bare;
}
