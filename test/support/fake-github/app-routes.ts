import { randomUUID } from 'node:crypto';
import { found } from './refusal.js';

export const appRoutes = {
  'GET /app': ({ github }) => ({
    id: github.appId,
    slug: 'pinledger',
    html_url: `${github.url}/apps/pinledger`,
    ...github.registration,
  }),
  'GET /app/hook/config': ({ github }) => found(github.hook),
  'GET /app/installations': ({ github, page }) =>
    page(
      [...new Set(github.repositories.map(({ installation }) => installation))].map((id) => ({
        id,
        account: { login: 'acme' },
        html_url: `${github.url}/settings/installations/${id}`,
        permissions: github.registration.permissions,
        ...github.installed,
      })),
    ),
  'POST /app/installations/{installation_id}/access_tokens': ({ github, params }) => {
    const { installation } = found(github.repositories.find((one) => one.installation === +params.installation_id));
    return { token: github.issueToken(installation), expires_at: new Date(Date.now() + 3_600_000).toISOString() };
  },
  'GET /installation/repositories': ({ github, grant, page }) => {
    const all = github.repositories.filter(({ installation }) => installation === grant.installation);
    return { total_count: all.length, repositories: page(all.map((repository) => repository.json())) };
  },
  'GET /app/hook/deliveries': ({ github, page }) =>
    page(
      github.deliveries
        .toReversed()
        .map(({ id, guid, event, payload, status, status_code, delivered_at, redelivery }) => {
          const about = { event, action: payload.action ?? null, installation_id: payload.installation?.id ?? null };
          return { id, guid, status, status_code, delivered_at, redelivery, ...about };
        }),
      'cursor',
    ),
  'POST /app/hook/deliveries/{delivery_id}/attempts': ({ github, params }) => {
    const { event, payload, guid } = found(github.deliveries.find(({ id }) => id === +params.delivery_id));
    github.emit(event, payload, { guid, redelivery: true });
    return {};
  },
  'POST /app-manifests/{code}/conversions': ({ github }) => ({
    id: github.appId,
    slug: 'pinledger',
    pem: github.privateKey,
    webhook_secret: github.secret,
    client_id: randomUUID(),
    client_secret: randomUUID(),
    html_url: `${github.url}/apps/pinledger`,
  }),
};
