import { count } from '../../core/words.js';
import { isLoopback, shownUrl, webUrl } from '../../host/urls.js';
import type { GitHubApp } from '../api/connect.js';
import { unless } from '../api/errors.js';
import { succeeded } from '../jobs/recovery.js';
import { fault, note, ok, type Result } from './probe.js';

const WHERE = "in the App's settings, under Webhook";
const LAST_DELIVERIES = 30;

export async function examineWebhook({ client, baseUrl }: GitHubApp, path: string): Promise<Result[]> {
  const config = (await unless([404], client.rest.apps.getWebhookConfigForApp()))?.data;
  const url = webUrl(config?.url ?? '');
  if (!config || !url) return [fault(`There is none. Tick Active ${WHERE}, and give an address that ends in ${path}.`)];
  const address = shownUrl(url);
  const results = [
    isLoopback(url) &&
      !isLoopback(new URL(baseUrl)) &&
      fault(`GitHub cannot reach ${address}. Give a public address ${WHERE}.`),
    url.pathname.replace(/\/$/, '') !== path.replace(/\/$/, '') &&
      note(
        `${address} is not at ${path}, where pinledger listens. Unless a proxy or tunnel leads there, correct it ${WHERE}.`,
      ),
    !config.secret && fault(`It has no secret, so every delivery is refused. Enter WEBHOOK_SECRET ${WHERE}.`),
    config.content_type === 'form' &&
      fault('It sends forms, and pinledger reads JSON. Set `content_type` to `json` with `PATCH /app/hook/config`.'),
    (url.protocol === 'http:' || String(config.insecure_ssl) === '1') &&
      note(`Others could read what is sent to ${address}. Use https with SSL verification ${WHERE}.`),
  ].filter((result) => result !== false);
  return results.length > 0 ? results : [ok(address)];
}

/** GitHub never shows the secret, so only a delivery proves it. */
export async function examineDeliveries({ client }: GitHubApp, path: string): Promise<Result[]> {
  const recent =
    (await unless([404], client.rest.apps.listWebhookDeliveries({ per_page: LAST_DELIVERIES })))?.data ?? [];
  const [latest] = recent;
  if (!latest)
    return [note('None lately, so the address and the secret are untried. Open a pull request, and run this again.')];
  const { event, delivered_at: at, status_code: status } = latest;
  if (!succeeded(latest)) {
    return [
      fault(
        `The last one (${event}, ${at}) failed with ${status || 'no answer'}: ${latest.status}. ${remedyFor(status, path)}`,
      ),
    ];
  }
  const arrived = new Set(recent.filter(succeeded).map(({ guid }) => guid));
  const lost = new Set(recent.map(({ guid }) => guid).filter((guid) => !arrived.has(guid)));
  if (lost.size === 0) return [ok(`the last arrived at ${at}`)];
  const remedy = "The service asks for recent ones again. Redeliver the others in the App's settings, under Advanced.";
  return [note(`The last one arrived, but ${count(lost.size, 'earlier one')} did not. ${remedy}`)];
}

function remedyFor(status: number, path: string): string {
  if (status === 400) return `The signature was refused. Make WEBHOOK_SECRET the same as the secret ${WHERE}.`;
  if (status === 401 || status === 403)
    return `Something in front of pinledger refuses GitHub. Let ${path} through without a login.`;
  if (status === 404 || status === 405) return `Make the address ${WHERE} lead to ${path}, or set WEBHOOK_PATH.`;
  if (status === 413) return 'Raise the limit on request bodies in front of pinledger to 25 MB.';
  if (status === 202 || status === 500) return "The queue may not have stored it. See /readyz and the service's log.";
  if (status >= 300 && status < 400) return `GitHub follows no redirect. Give the final address ${WHERE}.`;
  return 'Check that `pinledger serve` runs, that HOST lets others connect, and that GitHub can reach the address and trusts its certificate.';
}
