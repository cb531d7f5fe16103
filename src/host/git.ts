import { devNull } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { CannotRun } from '../core/cannot-run.js';
import type { Credential, Environment, Host } from './host.js';
import type { RunOptions, RunResult } from './process.js';
import { RETRY_DELAYS_MS, silenceMsOf } from './settings.js';
import { basicAuthorization, loginIn, portOf, webUrl, withoutLogins } from './urls.js';

export interface GitOptions extends Pick<RunOptions, 'cwd' | 'input' | 'timeoutMs' | 'maxOutputBytes'> {
  /** The remote that the command contacts, as it stands in the arguments. Without it no transport is allowed. */
  url?: string;
  env?: Environment;
}

type Setting = readonly [key: string, value: string];

/** Set inside a git hook, where they would turn every command on the user's own repository. */
const REPOSITORY_VARIABLES =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|PREFIX|SHALLOW_FILE|(ALTERNATE_)?OBJECT_DIRECTOR(Y|IES))$/;
const CONFINED_VARIABLES = /^(PATH|TMPDIR|(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|GIT_SSL_CA(INFO|PATH))$/i;
const SILENT = /Operation too slow/;
const NO_REDIRECTS: Setting = ['http.followRedirects', 'false'];
const NO_ACCESS = /repository '.*' not found|authentication failed|could not read username/i;
const REDIRECTED = /returned error: 30\d/;
/** How git stumbles over a page that is meant for a browser. */
const MAYBE_A_PAGE =
  /is this a git repository|unable to update url base|dumb http transport|returned error: (?:30\d|403|511)/;
const SIGN_IN_PAGE = 'it answers with a web page, such as a sign-in page, and not as a git server';
/** What trying again will not mend: a wrong name, a refused login, and an answer that is not an outage. */
const LASTING_FAULTS = [
  new RegExp(SIGN_IN_PAGE),
  /not found|not our ref|unadvertised object|couldn't find remote ref|not (appear to be )?a git repository/i,
  /no such remote ref|invalid refspec|does not support shallow|not valid: is this a git/i,
  /authentication failed|could not read (username|password)|permission denied|host key|certificate|not allowed/i,
  /returned error: (3|40[0-79]|41|42[0-8]|451)/,
];

/** Runs git without prompts, again after a remote's passing fault. A non-zero exit is a result, whose `stderr` holds no secret. */
export async function runGit(host: Host, args: readonly string[], options: GitOptions = {}): Promise<RunResult> {
  const { url } = options;
  if (url === undefined) return spawnGit(host, args, { ...options, env: { GIT_ALLOW_PROTOCOL: '', ...options.env } });
  const remote = webUrl(url);
  if (!remote && host.confined) {
    const message = `The App does not fetch ${withoutLogins(url)}. Give the repository's https URL.`;
    throw new CannotRun('not-allowed', message);
  }
  const attempt = (): Promise<RunResult> =>
    remote ? runOverHttp(host, args, remote, options) : spawnGit(host, args, options);
  for (const delayMs of RETRY_DELAYS_MS) {
    const result = await attempt();
    if (result.exitCode === 0 || !isPassing(result) || SILENT.test(result.stderr)) return result;
    await sleep(delayMs);
  }
  return attempt();
}

/** The standard output of a command that must succeed. */
export async function gitOutput(host: Host, args: readonly string[], options: GitOptions = {}): Promise<Buffer> {
  const result = await runGit(host, args, options);
  if (result.exitCode !== 0) throw gitFailure(result, options.url);
  return result.stdout;
}

export function gitFailure(result: RunResult, url?: string): CannotRun {
  const { stderr } = result;
  const lines = stderr.trim().split('\n');
  const reason = (lines.find((line) => /^(fatal|error|ssh):/.test(line)) ?? lines.at(-1) ?? '')
    .replace(/^(fatal|error): |\.?\s*$/g, '')
    .slice(0, 500);
  if (url === undefined) return new CannotRun('tool-failed', `git failed: ${reason}.`);
  const remedy = remedyFor(stderr);
  const transient = isPassing(result);
  return new CannotRun('fetch-failed', `git cannot read ${withoutLogins(url)}: ${reason}. ${remedy}`, { transient });
}

function remedyFor(stderr: string): string {
  if (stderr.includes(SIGN_IN_PAGE))
    return 'Sign in to the proxy or network in front of it, give git a login, or correct the URL.';
  if (SILENT.test(stderr)) return 'It was silent. Try again, or raise PINLEDGER_TIMEOUT.';
  if (stderr.includes('IP allow list')) return "Ask its owner to add this machine's address to their IP allow list.";
  if (REDIRECTED.test(stderr)) return 'It redirects elsewhere: give the URL that it has now.';
  return 'Check the URL, the network and your access to it.';
}

function isPassing({ stderr }: RunResult): boolean {
  return !LASTING_FAULTS.some((fault) => fault.test(stderr));
}

async function runOverHttp(host: Host, args: readonly string[], remote: URL, options: GitOptions): Promise<RunResult> {
  // git gets the URL as it was checked, since curl may read an odd one differently.
  const checked = remote.origin + remote.pathname;
  const checkedArgs = args.map((arg) => (arg === options.url ? checked : arg));
  const addresses = await host.addressesFor(remote);
  const ownLogin = loginIn(remote);
  const login = ownLogin ?? (await host.credentialFor(checked, 'git'));
  const route = [...givingUpOnSilence(host), ...pinning(remote, addresses)];
  const withoutLogin = host.confined ? [...route, NO_REDIRECTS] : route;
  // git's limit on silence begins after the handshake. A listing is short, so its whole time can be limited.
  const limit = args.includes('ls-remote') && { timeoutMs: 2 * silenceMsOf(host) };

  const attempt = async (given: readonly Setting[]): Promise<RunResult> => {
    const result = await spawnGit(host, checkedArgs, { ...limit, ...options }, given);
    // git takes some pages for a repository with no refs.
    const isOdd =
      result.exitCode === 0
        ? args.includes('ls-remote') && result.stdout.length === 0
        : MAYBE_A_PAGE.test(result.stderr);
    const isPage = isOdd && (await answersWithPage(host, checked, options, given));
    return isPage ? { ...result, exitCode: 128, stderr: `fatal: ${SIGN_IN_PAGE}` } : result;
  };
  if (!login) return attempt(withoutLogin);
  // git would carry the login's header across a redirect.
  const result = await attempt([...route, ...loggingIn(remote, login), NO_REDIRECTS]);
  if (!host.confined && REDIRECTED.test(result.stderr)) return attempt(withoutLogin);
  if (login.isOptional && mayDoBetterWithout(host, result)) {
    const second = await attempt(withoutLogin);
    if (second.exitCode === 0 || isPassing(second)) return second;
  }
  return { ...result, stderr: withoutSecret(result.stderr, login) };
}

/** An IP allow list refuses a token even for a public repository. And a user's git may have a login that opens more. */
function mayDoBetterWithout({ confined }: Host, { exitCode, stderr }: RunResult): boolean {
  return exitCode !== 0 && (stderr.includes('returned error: 403') || (!confined && NO_ACCESS.test(stderr)));
}

/** Asks through git, whose proxies, logins and rewritten URLs then apply, and reads the headers of the last answer. */
async function answersWithPage(
  host: Host,
  url: string,
  options: GitOptions,
  settings: readonly Setting[],
): Promise<boolean> {
  const env = { ...options.env, GIT_TRACE_CURL: '1', GIT_TRACE_CURL_NO_DATA: '1' };
  const { stderr } = await spawnGit(host, ['ls-remote', '--', url, 'HEAD'], { url, env }, settings);
  const headers = stderr.split(/Recv header: HTTP\/\S+ /).at(-1) ?? '';
  // Azure DevOps sends its page with 203, OAuth2 Proxy with 403, and a captive portal with 511.
  return /^(?:20[03]|403|511)/.test(headers)
    ? /Recv header: content-type: *text\/html/i.test(headers)
    : /Recv header: location: (?!.*service=git-).*(?:log-?in|sign[-_]?in|auth|sso|saml)/i.test(headers);
}

function givingUpOnSilence(host: Host): Setting[] {
  return [
    ['http.lowSpeedLimit', '1'],
    ['http.lowSpeedTime', String(Math.ceil(silenceMsOf(host) / 1000))],
  ];
}

function pinning(remote: URL, addresses: readonly string[] | undefined): Setting[] {
  if (!addresses || remote.hostname.startsWith('[')) return [];
  const list = addresses.map((address) => (address.includes(':') ? `[${address}]` : address)).join(',');
  return [['http.curloptResolve', `${remote.hostname}:${portOf(remote)}:${list}`]];
}

function loggingIn(remote: URL, login: Credential): Setting[] {
  const header = `http.${remote.origin}/.extraHeader`;
  // The empty value drops a header that the user's configuration already has.
  return [
    [header, ''],
    [header, `Authorization: ${basicAuthorization(login)}`],
  ];
}

function withoutSecret(text: string, login: Credential): string {
  const secrets = [basicAuthorization(login).slice('Basic '.length), login.password || login.username];
  return secrets.filter(Boolean).reduce((rest, secret) => rest.replaceAll(secret, '***'), text);
}

async function spawnGit(
  host: Host,
  args: readonly string[],
  options: GitOptions,
  settings: readonly Setting[] = [],
): Promise<RunResult> {
  const base = { ...(host.confined ? confinedEnvironment(host.env) : userEnvironment(host.env)), ...options.env };
  const env = {
    ...withSettings(base, settings),
    GIT_TERMINAL_PROMPT: '0',
    GCM_INTERACTIVE: 'never',
    GIT_NO_REPLACE_OBJECTS: '1',
    LC_ALL: 'C',
  };
  // With no controlling terminal, ssh cannot ask either.
  const result = await host.run(await host.tool('git'), args, { ...options, env, detached: options.url !== undefined });
  return { ...result, stderr: withoutLogins(result.stderr) };
}

function userEnvironment(env: Environment): Environment {
  const kept = Object.entries(env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  return { SSH_ASKPASS_REQUIRE: 'never', GIT_ASKPASS: '', ...Object.fromEntries(kept) };
}

function confinedEnvironment(env: Environment): Environment {
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => CONFINED_VARIABLES.test(name))),
    // Without HOME, curl would look the user up and read their .netrc.
    HOME: devNull,
    GIT_CONFIG_GLOBAL: devNull,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_ALLOW_PROTOCOL: 'https:http',
  };
}

/** Configuration by environment, which unlike an argument list is hidden from other users. */
function withSettings(env: Environment, settings: readonly Setting[]): Environment {
  const first = Number(env.GIT_CONFIG_COUNT) || 0;
  const variables = settings.flatMap(([key, value], index): Setting[] => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...env, ...Object.fromEntries(variables), GIT_CONFIG_COUNT: String(first + settings.length) };
}
