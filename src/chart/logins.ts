import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { listAt, stringAt, valueAt, isRecord } from '../core/values.js';
import type { Credential, Environment, Host } from '../host/host.js';
import { firstSet, homeOf } from '../host/settings.js';
import { findProgram, searchPath } from '../host/search-path.js';
import { loginIn } from '../host/urls.js';
import { parseYaml } from '../yaml/document.js';
import { parseJson } from './json.js';

/** Docker's user name for a password that is an OAuth refresh token. */
export const IDENTITY_TOKEN = '<token>';

const DOCKER_HUB = /^((index|registry-1)\.)?docker\.io$/;
const HELPER_TIMEOUT_MS = 30_000;

/** The login for a chart repository: in its URL, given to the host, or saved by `helm repo add`. */
export async function repositoryLogin(host: Host, repository: URL): Promise<Credential | undefined> {
  const given = loginIn(repository) ?? (await host.credentialFor(repository.href));
  if (given || host.confined) return given;
  const file = firstSet(host.env, 'HELM_REPOSITORY_CONFIG') ?? join(helmFolder(host.env), 'repositories.yaml');
  const [document] = parseYaml(await readIfThere(file), file);
  for (const index of listAt(document?.value, 'repositories').keys()) {
    const [url, username, password = ''] = ['url', 'username', 'password'].map((key) =>
      document?.textOf(['repositories', index, key]),
    );
    if (username && url && sameUrl(url, repository)) return { username, password };
  }
  return undefined;
}

/** The login for a registry: given to the host, or saved by `helm registry login` or `docker login`. */
export async function registryLogin(host: Host, registry: URL): Promise<Credential | undefined> {
  const given = await host.credentialFor(registry.href);
  if (given || host.confined) return given;
  const files = [
    firstSet(host.env, 'HELM_REGISTRY_CONFIG') ?? join(helmFolder(host.env), 'registry', 'config.json'),
    join(firstSet(host.env, 'DOCKER_CONFIG') ?? join(homeOf(host.env), '.docker'), 'config.json'),
  ];
  for (const file of files) {
    const login = await dockerLogin(host, parseJson(await readIfThere(file)), registry.host);
    if (login) return login;
  }
  return undefined;
}

async function dockerLogin(host: Host, config: unknown, registry: string): Promise<Credential | undefined> {
  const auths = valueAt(config, 'auths');
  const key = Object.keys(isRecord(auths) ? auths : {}).find((each) => registryOf(each) === registryOf(registry));
  const helper = stringAt(config, 'credHelpers', registry) ?? (key && stringAt(config, 'credsStore'));
  const fromHelper = helper ? await askHelper(host, helper, key ?? registry) : undefined;
  return fromHelper ?? (key === undefined ? undefined : savedLogin(valueAt(auths, key)));
}

function savedLogin(entry: unknown): Credential | undefined {
  const token = stringAt(entry, 'identitytoken');
  if (token) return { username: IDENTITY_TOKEN, password: token };
  const pair = /^([^:]*):(.*)$/s.exec(Buffer.from(stringAt(entry, 'auth') ?? '', 'base64').toString());
  return loginOf(pair?.[1] ?? stringAt(entry, 'username'), pair?.[2] ?? stringAt(entry, 'password'));
}

async function askHelper(host: Host, helper: string, registry: string): Promise<Credential | undefined> {
  const program = findProgram(`docker-credential-${helper}`, searchPath(host.env));
  if (!program) return undefined;
  const { stdout } = await host.run(program, ['get'], { env: host.env, input: registry, timeoutMs: HELPER_TIMEOUT_MS });
  const answer = parseJson(stdout.toString());
  return loginOf(stringAt(answer, 'Username'), stringAt(answer, 'Secret'));
}

function loginOf(username: string | undefined, password: string | undefined): Credential | undefined {
  return username !== undefined && password ? { username, password } : undefined;
}

function registryOf(key: string): string {
  return key.replace(/^https?:\/\/|\/.*$/g, '').replace(DOCKER_HUB, 'docker.io');
}

function sameUrl(text: string, url: URL): boolean {
  return URL.canParse(text) && new URL(text).href.replace(/\/+$/, '') === url.href.replace(/\/+$/, '');
}

function helmFolder(env: Environment): string {
  const fallback = join(homeOf(env), process.platform === 'darwin' ? 'Library/Preferences' : '.config');
  return firstSet(env, 'HELM_CONFIG_HOME') ?? join(firstSet(env, 'XDG_CONFIG_HOME') ?? fallback, 'helm');
}

function readIfThere(file: string): Promise<string> {
  return readFile(file, 'utf8').catch(() => '');
}
