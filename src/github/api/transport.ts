import type { Environment, HttpResponse } from '../../host/host.js';
import { exchange, type Request } from '../../host/http-exchange.js';
import { proxyFor } from '../../host/proxy.js';
import { timeoutMsOf } from '../../host/settings.js';
import { webUrl } from '../../host/urls.js';

const TIMEOUT_MS = 60_000;
const MAX_REDIRECTS = 5;
/** How GitHub points to a repository that was renamed or transferred. */
const MOVED = [301, 302, 307, 308];
const HICCUPS = [500, 502, 503, 504];
const WITHOUT_BODY = [204, 205, 304];

/** A `fetch` for Octokit that goes by the route of every other request. Node's own ignores the proxy settings. */
export function fetchThrough(env: Environment): (url: string, request: Request) => Promise<Response> {
  return async (target, request) => {
    const url = new URL(target);
    const timeoutMs = timeoutMsOf(env) ?? TIMEOUT_MS;
    const signal = AbortSignal.timeout(timeoutMs);
    const route = { addresses: undefined, env, signal, silenceMs: timeoutMs };
    const ask = (): Promise<HttpResponse> =>
      follow(url, (next) => exchange(next, request, route)).catch((error: unknown) => {
        throw signal.aborted ? new Error(`${url.host} did not answer in ${timeoutMs / 1000} s`) : error;
      });
    const first = await ask();
    // A job makes dozens of reads. If each hiccup failed it, a long one might never get through.
    const answer = request.method === 'GET' && HICCUPS.includes(first.status) ? await ask() : first;
    // Taken for GitHub's, a proxy's 403 would mean that the installation is gone, and the job would be dropped.
    if (answer.status >= 400 && proxyFor(url, env) && !isFromGitHub(answer)) {
      throw new Error(`The proxy answered ${answer.status} for ${url.host}`);
    }
    return asResponse(answer);
  };
}

/** The token goes with each request, so only a redirect within the origin is followed. */
async function follow(first: URL, send: (url: URL) => Promise<HttpResponse>): Promise<HttpResponse> {
  let url = first;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const answer = await send(url);
    if (!MOVED.includes(answer.status)) return answer;
    const next = webUrl(answer.headers.location ?? '', url);
    if (next?.origin !== first.origin) throw new Error(`${first.host} redirects to ${next?.origin ?? 'nowhere'}`);
    url = next;
  }
  throw new Error(`${first.host} redirects more than ${MAX_REDIRECTS} times`);
}

function isFromGitHub({ headers }: HttpResponse): boolean {
  return 'x-github-request-id' in headers || headers['content-type']?.startsWith('application/json') === true;
}

function asResponse({ status, url, headers, body }: HttpResponse): Response {
  const fields = Object.entries(headers).map(([name, value = '']): [string, string] => [name, value]);
  const response = new Response(WITHOUT_BODY.includes(status) ? null : new Uint8Array(body), {
    status,
    headers: fields,
  });
  return Object.defineProperty(response, 'url', { value: url });
}
