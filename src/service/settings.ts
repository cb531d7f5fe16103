import { createPrivateKey } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { getPrivateKey } from '@probot/get-private-key';
import * as z from 'zod';
import { CannotRun, messageOf } from '../core/cannot-run.js';
import type { AppSettings } from '../github/api/connect.js';
import type { Environment } from '../host/host.js';
import { cacheDirOf, homeOf, timeoutMsOf } from '../host/settings.js';

/** What can be read before the App is registered. */
export interface BasicSettings {
  host: string;
  port: number;
  webhookPath: string;
  /** GitHub's web address, and that of its REST API. */
  github: { web: string; api: string };
}

export interface Settings extends BasicSettings {
  app: AppSettings;
  /** Absent for an instance that only works. */
  webhookSecret?: string;
  redisUrl?: string;
  dataDir: string;
  cacheDir: string;
  cacheBytes: number;
  workers: number;
  logLevel: string;
  /** All that jobs see of the environment. */
  jobEnv: Environment;
}

const JOB_ENV =
  /^(PATH|HOME|LANG|GO(PROXY|PRIVATE|NOPROXY)|(HTTPS?|NO)_PROXY|SSL_CERT_(FILE|DIR)|GIT_SSL_CAINFO|NODE_(OPTIONS|EXTRA_CA_CERTS)|XDG_DATA_HOME|PINLEDGER_(ALLOW_HOSTS|CREDENTIALS_\d+|TIMEOUT|TOOLS_DIR))$/i;

function wholeNumber(least: number, most: number): z.ZodType<number> {
  const error = `must be a whole number from ${least} to ${most}`;
  return z.coerce
    .number({ error })
    .refine((value) => Number.isInteger(value) && value >= least && value <= most, error);
}

function oneOf(...choices: [string, ...string[]]): z.ZodType<string> {
  return z.enum(choices, `must be one of ${choices.join(', ')}`);
}

const basicSchema = z.object({
  HOST: z.string().default('localhost'),
  PORT: wholeNumber(0, 65_535).default(3000),
  WEBHOOK_PATH: z.string().startsWith('/', 'must start with a slash').default('/api/github/webhooks'),
  GHE_HOST: z
    .string()
    .regex(/^[\w.-]+(:\d+)?$/, 'must be a host name, such as github.example.com')
    .optional(),
  GHE_PROTOCOL: oneOf('https', 'http').default('https'),
});

const workerSchema = basicSchema.extend({
  APP_ID: z.string("is not set. Copy it from the App's settings").regex(/^[1-9]\d*$/, "must be the App's number"),
  REDIS_URL: z.url({ protocol: /^rediss?$/, error: 'must be a redis:// or rediss:// address' }).optional(),
  LOG_LEVEL: oneOf('trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent').default('info'),
  PINLEDGER_WORKERS: wholeNumber(0, 256).default(() => Math.min(Math.max(availableParallelism(), 2), 8)),
  PINLEDGER_CACHE_MB: wholeNumber(1, 10_000_000).default(5120),
});

const serveSchema = workerSchema.extend({
  WEBHOOK_SECRET: z
    .string("is not set, so anyone could forge a webhook. Set it to the secret in the App's settings")
    .refine((secret) => secret !== 'development', "is Probot's well-known default. Choose a random one"),
});

export function envFileIn(cwd: string): string {
  return join(cwd, '.env');
}

/** The environment over `.env`, without empty values. */
export function withEnvFile(env: Environment, cwd: string): Environment {
  const file = envFileIn(cwd);
  try {
    const stored = existsSync(file) ? (parseEnv(readFileSync(file, 'utf8')) as Environment) : {};
    return Object.fromEntries([...Object.entries(stored), ...Object.entries(env)].filter(([, value]) => value));
  } catch (cause) {
    throw new CannotRun('invalid-setting', `Cannot read ${file}: ${messageOf(cause)}.`, { cause });
  }
}

/** In production, missing credentials are a mistake rather than a first run. */
export function needsRegistration(env: Environment): boolean {
  return !env.APP_ID && !env.PRIVATE_KEY && !env.PRIVATE_KEY_PATH && env.NODE_ENV !== 'production';
}

export function readBasicSettings(env: Environment): BasicSettings {
  const { HOST, PORT, WEBHOOK_PATH, GHE_HOST, GHE_PROTOCOL } = checked(basicSchema, env);
  const web = GHE_HOST ? `${GHE_PROTOCOL}://${GHE_HOST}` : 'https://github.com';
  // GitHub's own clouds have the API on a host of its own, and an Enterprise Server under a path.
  const api = /(\/github|\.ghe)\.com$/i.test(web) ? web.replace('://', '://api.') : `${web}/api/v3`;
  return { host: HOST, port: PORT, webhookPath: WEBHOOK_PATH, github: { web, api } };
}

export function readSettings(role: 'serve' | 'worker', env: Environment, cwd: string): Settings {
  const values = checked(role === 'serve' ? serveSchema : workerSchema, env);
  const { APP_ID, REDIS_URL, LOG_LEVEL, PINLEDGER_WORKERS, PINLEDGER_CACHE_MB } = values;
  if (role === 'worker' && !REDIS_URL) throw invalid('REDIS_URL is not set. A worker takes its jobs from Redis.');
  if (PINLEDGER_WORKERS === 0 && (role === 'worker' || !REDIS_URL)) {
    throw invalid('PINLEDGER_WORKERS is 0, so no job would run. That is only for `serve` with REDIS_URL.');
  }
  timeoutMsOf(env);
  const basics = readBasicSettings(env);
  const dataHome = env.XDG_DATA_HOME ?? join(homeOf(env), '.local', 'share');
  return {
    ...basics,
    app: { appId: Number(APP_ID), privateKey: privateKeyOf(env, cwd), baseUrl: basics.github.api },
    webhookSecret: role === 'serve' ? env.WEBHOOK_SECRET : undefined,
    redisUrl: REDIS_URL,
    dataDir: resolve(cwd, env.PINLEDGER_DATA_DIR ?? join(dataHome, 'pinledger')),
    cacheDir: cacheDirOf(env),
    cacheBytes: PINLEDGER_CACHE_MB * 2 ** 20,
    workers: PINLEDGER_WORKERS,
    logLevel: LOG_LEVEL,
    jobEnv: Object.fromEntries(Object.entries(env).filter(([name]) => JOB_ENV.test(name))),
  };
}

/** Names every wrong setting at once, and quotes no value. */
function checked<T>(schema: z.ZodType<T>, env: Environment): T {
  const { data, error } = schema.safeParse(env);
  if (error) throw invalid(error.issues.map(({ path, message }) => `${path.join()} ${message}.`).join('\n'));
  return data;
}

function privateKeyOf(env: Environment, cwd: string): string {
  const name = env.PRIVATE_KEY ? 'PRIVATE_KEY' : 'PRIVATE_KEY_PATH';
  const remedy = "Generate a key in the App's settings.";
  if (!env[name]) throw invalid(`Neither PRIVATE_KEY nor PRIVATE_KEY_PATH is set. ${remedy}`);
  try {
    const key = getPrivateKey({ env, cwd }) ?? '';
    if (createPrivateKey(key).asymmetricKeyType === 'rsa') return key;
  } catch {
    // The libraries' own messages name their internals; the one below names the setting.
  }
  throw invalid(`${name} does not lead to a readable RSA private key in PEM form. ${remedy}`);
}

function invalid(message: string): CannotRun {
  return new CannotRun('invalid-setting', message);
}
