import type { RestEndpointMethodTypes } from '@octokit/rest';
import { messageOf } from '../../core/cannot-run.js';
import { stringAt } from '../../core/values.js';
import { count, listed } from '../../core/words.js';
import type { GitHubApp } from '../api/connect.js';
import { refusalOf, statusOf } from '../api/errors.js';
import { readManifest } from '../api/registration.js';
import { fault, note, ok, type Probe, type Result } from './probe.js';
import { examineDeliveries, examineWebhook } from './webhook.js';

type Registered = NonNullable<RestEndpointMethodTypes['apps']['getAuthenticated']['response']['data']>;

const LEVELS = ['read', 'write', 'admin'];
/** `checks: write` subscribes an App to these, whether or not they are listed. */
const IMPLIED_EVENTS = ['check_run', 'check_suite'];
const WHERE = "in the App's settings, under Permissions & events";
const UNREACHED =
  'Check GHE_HOST, HTTPS_PROXY and NO_PROXY. For a private certificate authority, set NODE_EXTRA_CA_CERTS.';

/** Holds a registered App against app.yml and this service's settings. It only reads. */
export async function examineApp(app: GitHubApp, webhookPath: string): Promise<Probe[]> {
  let registered: Registered | null;
  try {
    registered = (await app.client.rest.apps.getAuthenticated()).data;
  } catch (error) {
    return [{ subject: 'key', ...fault(whyNotSignedIn(app, error)) }];
  }
  if (!registered?.slug) return [{ subject: 'key', ...fault(`${app.baseUrl} is not GitHub's API. ${UNREACHED}`) }];
  return [
    { subject: 'key', ...ok(`${app.baseUrl} knows App ${app.id} as ${registered.slug}`) },
    { subject: 'permissions', ...examinePermissions(registered) },
    { subject: 'events', ...examineEvents(registered) },
    ...(await probes('installed', examineInstallations(app, registered))),
    ...(await probes('webhook', examineWebhook(app, webhookPath))),
    ...(await probes('deliveries', examineDeliveries(app, webhookPath))),
  ];
}

async function probes(subject: Probe['subject'], asking: Promise<Result[]>): Promise<Probe[]> {
  const results = await asking.catch((error: unknown) => [
    fault(`GitHub did not say: ${messageOf(error)}. Try again.`),
  ]);
  return results.map((result) => ({ subject, ...result }));
}

function whyNotSignedIn({ id, baseUrl }: GitHubApp, error: unknown): string {
  const said = refusalOf(error);
  switch (statusOf(error)) {
    case 401:
      return /'(exp|iat)'/.test(said)
        ? "GitHub takes the signature for expired or early. Set this machine's clock."
        : `GitHub refuses the key for App ${id}: ${said}. Check APP_ID, or generate a key in the App's settings.`;
    case 403:
      return `GitHub refuses this machine: ${said}. If the App's owner has an IP allow list, add this machine's address.`;
    case 404:
      return `${baseUrl} has no App ${id}. Copy APP_ID from the App's settings, and check GHE_HOST.`;
    default:
      return `${baseUrl} cannot be asked: ${messageOf(error)}. ${UNREACHED}`;
  }
}

/** What app.yml asks for and `granted` lacks, each as `name: level`. */
function lacking(granted: unknown): string[] {
  return Object.entries(readManifest().default_permissions)
    .filter(([name, level]) => LEVELS.indexOf(stringAt(granted, name) ?? '') < LEVELS.indexOf(level))
    .map(([name, level]) => `${name}: ${level}`);
}

function examinePermissions({ permissions }: Registered): Result {
  const missing = lacking(permissions);
  if (missing.length === 0) return ok('all that app.yml asks for');
  return fault(`The App lacks ${listed(missing)}. Grant that ${WHERE}. Each installation's owner must then accept it.`);
}

function examineEvents({ events, permissions }: Registered): Result {
  const received = [...events, ...(permissions.checks === 'write' ? IMPLIED_EVENTS : [])];
  const missing = readManifest().default_events.filter((event) => !received.includes(event));
  if (missing.length === 0) return ok('all that app.yml asks for');
  return fault(`The App does not receive ${listed(missing)}. Subscribe to that ${WHERE}.`);
}

async function examineInstallations({ client }: GitHubApp, registered: Registered): Promise<Result[]> {
  const all = await client.paginate('GET /app/installations', { per_page: 100 });
  if (all.length === 0) return [fault(`Nowhere. Install the App at ${registered.html_url}/installations/new`)];
  const ungranted = lacking(registered.permissions);
  const results = all.flatMap(({ id, account, permissions, suspended_at: suspended, html_url: url }) => {
    const name = `The installation on ${stringAt(account, 'login') ?? stringAt(account, 'slug') ?? id}`;
    if (suspended) return note(`${name} is suspended. Whoever suspended it can lift that: ${url}`);
    const unaccepted = lacking(permissions).filter((permission) => !ungranted.includes(permission));
    return unaccepted.length > 0
      ? fault(`${name} has not accepted ${listed(unaccepted)}. Its owner can, at ${url}`)
      : [];
  });
  return results.length > 0 ? results : [ok(`on ${count(all.length, 'account')}`)];
}
