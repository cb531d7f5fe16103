import { createHmac, generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { load } from 'js-yaml';
import { answer, grantOf, repositoryFor } from './api.js';
import { Refusal, Violation } from './refusal.js';
import { FakeRepository, timestamp } from './repository.js';

export { BOT } from './repository.js';

const manifest = load(readFileSync(new URL('../../../app.yml', import.meta.url), 'utf8'));
const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });

const FAULTS = {
  error: () => new Refusal(502, 'Server Error'),
  'secondary-limit': () => new Refusal(403, 'You have exceeded a secondary rate limit.', { 'retry-after': '1' }),
  'primary-limit': () =>
    new Refusal(403, 'API rate limit exceeded.', {
      'x-ratelimit-remaining': '0',
      'x-ratelimit-reset': String(Math.ceil(Date.now() / 1000) + 1),
    }),
};

/** A stateful stand-in for GitHub Enterprise Server on loopback. Its git repositories are kept in `directory`. */
export async function startFakeGitHub(directory) {
  const github = new FakeGitHub(directory);
  await once(github.server.listen(0, '127.0.0.1'), 'listening');
  github.url = `http://127.0.0.1:${github.server.address().port}`;
  github.baseUrl = `${github.url}/api/v3`;
  return github;
}

class FakeGitHub {
  appId = 1;
  privateKey = privateKey.export({ type: 'pkcs1', format: 'pem' });
  secret = randomUUID();
  repositories = [];
  tokens = new Map();
  /** Every API request, as `METHOD /path`. */
  requests = [];
  /** Requests that break GitHub's description or limits. It should stay empty. */
  violations = [];
  /** Webhooks that wait to be sent, and those that were. With a `webhookUrl`, each is sent there at once. */
  pending = [];
  deliveries = [];
  webhookUrl = undefined;
  /** The App as it is registered, its webhook (none where that is not active), and what differs in each installation. */
  registration = { permissions: { ...manifest.default_permissions }, events: [...manifest.default_events] };
  hook = undefined;
  installed = {};
  /** Given `METHOD /path`, may name a key of FAULTS, or `lost-answer`: the request takes effect and is answered 502. */
  fault = () => undefined;
  #lastId = 1000;

  constructor(directory) {
    this.directory = directory;
    this.server = createServer((request, response) => {
      buffer(request).then(
        (body) => this.#respond(request, body, response),
        () => response.destroy(),
      );
    });
  }

  close() {
    this.server.closeAllConnections();
    return new Promise((resolve) => this.server.close(resolve));
  }

  nextId() {
    return ++this.#lastId;
  }

  /** A repository with `files` on main, and the App installed. It sends no webhook. */
  createRepository({ files, owner = 'acme', name = `catalog-${this.nextId()}`, installation = 1 }) {
    const directory = join(this.directory, owner, name);
    const repository = new FakeRepository(this, { owner, name, installation, directory });
    const { store, branches } = repository;
    const tree = store.writeTree(undefined, files);
    branches.set('main', store.writeCommit({ tree, parents: [], message: 'Start', author: 'maintainer' }));
    store.git(['update-ref', 'refs/heads/main', branches.get('main')]);
    this.repositories.push(repository);
    return repository;
  }

  issueToken(installation, { readOnly = false } = {}) {
    const token = `ghs_${randomUUID()}`;
    this.tokens.set(token, { installation, readOnly });
    return token;
  }

  emit(event, payload, { guid = randomUUID(), redelivery = false } = {}) {
    const delivery = { id: this.nextId(), guid, event, payload: structuredClone(payload), redelivery };
    if (this.webhookUrl) void this.send(delivery, this.webhookUrl);
    else this.pending.push(delivery);
    return delivery;
  }

  /** Posts a signed webhook, and returns the status of the answer: 0 where there was none. */
  async send(delivery, url) {
    const body = JSON.stringify(delivery.payload);
    const headers = {
      'content-type': 'application/json',
      'x-github-event': delivery.event,
      'x-github-delivery': delivery.guid,
      'x-hub-signature-256': `sha256=${createHmac('sha256', this.secret).update(body).digest('hex')}`,
    };
    const response = await fetch(url, { method: 'POST', headers, body }).catch(() => undefined);
    await response?.body?.cancel();
    this.deliveries.push({
      ...delivery,
      status_code: response?.status ?? 0,
      status: response?.statusText ?? 'failed to connect',
      delivered_at: timestamp(),
    });
    return response?.status ?? 0;
  }

  #respond(request, body, response) {
    const url = new URL(request.url, this.url);
    const line = `${request.method} ${url.pathname.replace(/^\/api(\/v3)?/, '')}`;
    const credential = request.headers.authorization?.split(' ')[1] ?? '';
    const headers = { 'content-type': 'application/json', 'x-ratelimit-remaining': '4999' };
    try {
      if (!url.pathname.startsWith('/api/')) return this.#serveGit(url, credential, request, body, response);
      this.requests.push(line);
      const fault = this.fault(line);
      if (fault in FAULTS) throw FAULTS[fault]();
      const call = { method: request.method, url, credential, body: JSON.parse(body.toString() || '{}') };
      const result = JSON.stringify(answer(this, call, headers));
      if (fault === 'lost-answer') throw FAULTS.error();
      response.writeHead(request.method === 'POST' && line !== 'POST /graphql' ? 201 : 200, headers).end(result);
    } catch (error) {
      if (error instanceof Violation || !(error instanceof Refusal)) this.violations.push(`${line}: ${error.message}`);
      const status = error instanceof Refusal ? error.status : 500;
      response.writeHead(status, { ...headers, ...error.headers }).end(JSON.stringify({ message: error.message }));
    }
  }

  #serveGit(url, basic, request, body, response) {
    const [, token] = Buffer.from(basic, 'base64').toString().split(':');
    const [, owner, name = ''] = url.pathname.split('/');
    const fullName = `${owner}/${name.replace(/\.git$/, '')}`;
    const named = this.repositories.find((each) => each.json().full_name === fullName);
    if (named?.refuses === (token ? 'token' : 'anonymous')) {
      const [status, words] = token
        ? [403, 'The repository owner has an IP allow list enabled']
        : [429, 'Authenticate'];
      return response.writeHead(status, { 'content-type': 'text/plain' }).end(words);
    }
    const { store } = named?.isPublic ? named : repositoryFor(this, grantOf(this, token), fullName);
    return store.serve(request, body, response);
  }
}
