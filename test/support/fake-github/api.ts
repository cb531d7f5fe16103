import { createPublicKey, verify } from 'node:crypto';
import { appRoutes } from './app-routes.js';
import { checkRoutes } from './check-routes.js';
import { contentRoutes, createCommitOnBranch } from './content-routes.js';
import { conversationRoutes } from './conversation-routes.js';
import { execute } from './graphql.js';
import { faultsOf } from './openapi.js';
import { found, Refusal, Violation } from './refusal.js';

const routes = Object.entries({ ...appRoutes, ...checkRoutes, ...contentRoutes, ...conversationRoutes }).map(
  ([route, handler]) => ({ route, handler, pattern: new RegExp(`^${route.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`) }),
);

/** Answers one API request, or throws a Refusal. Headers for the answer are added to `headers`. */
export function answer(github, { method, url, credential, body }, headers) {
  if (url.pathname === '/api/graphql') {
    const grant = grantOf(github, credential, body.query.startsWith('query') ? 'GET' : method);
    return execute(body, {
      node: ({ id }) =>
        github.repositories
          .filter(({ installation }) => installation === grant.installation)
          .map((repository) => repository.commentNode(id))
          .find(Boolean),
      createCommitOnBranch: ({ input }) =>
        createCommitOnBranch(repositoryFor(github, grant, input.branch.repositoryNameWithOwner), input),
    });
  }
  const line = `${method} ${url.pathname.replace(/^\/api\/v3/, '')}`;
  const { route, handler, pattern } = routes.find(({ pattern }) => pattern.test(line)) ?? {};
  if (!route) throw new Violation('The stand-in has no such route');
  const groups = Object.entries(pattern.exec(line).groups ?? {});
  const params = Object.fromEntries(groups.map(([name, value]) => [name, decodeURIComponent(value)]));
  const query = Object.fromEntries(url.searchParams);
  const faults = faultsOf(route, query, body);
  if (faults.length > 0) throw new Violation(faults.join('; '));

  const call = { github, params, query, body, page: (items, key) => pageOf(items, url, headers, key) };
  if (route.includes(' /app-manifests/')) return handler(call);
  if (route.includes(' /app')) {
    requireAppSignature(github, credential);
    return handler(call);
  }
  const grant = grantOf(github, credential, method);
  const repository = params.repo && repositoryFor(github, grant, `${params.owner}/${params.repo}`);
  return handler({ ...call, grant, repository });
}

export function grantOf(github, token, method = 'GET') {
  const grant = github.tokens.get(token);
  if (!grant) throw new Refusal(401, 'Bad credentials');
  if (grant.readOnly && method !== 'GET') throw new Refusal(403, 'Resource not accessible by integration');
  return grant;
}

export function repositoryFor(github, grant, fullName) {
  const visible = github.repositories.filter(({ installation }) => installation === grant.installation);
  return found(visible.find(({ owner, name }) => `${owner}/${name}` === fullName));
}

function requireAppSignature(github, jwt) {
  const [header, claims, signature = ''] = jwt.split('.');
  const key = createPublicKey(github.privateKey);
  if (!verify('sha256', Buffer.from(`${header}.${claims}`), key, Buffer.from(signature, 'base64url'))) {
    throw new Refusal(401, 'A JSON web token could not be decoded');
  }
}

function pageOf(items, url, headers, key = 'page') {
  const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), 100);
  const page = Number(url.searchParams.get(key) ?? 1);
  if (items.length > page * size) {
    const next = new URL(url);
    next.searchParams.set(key, page + 1);
    headers.link = `<${next}>; rel="next"`;
  }
  return items.slice((page - 1) * size, page * size);
}
