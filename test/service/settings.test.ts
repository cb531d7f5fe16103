import { generateKeyPairSync } from 'node:crypto';
import { repoOn } from '../../src/github/api/repo.js';
import { needsRegistration, readSettings, withEnvFile } from '../../src/service/settings.js';
import { scratch } from '../support/scratch.js';

const pem = ({ privateKey }) => privateKey.export({ type: 'pkcs8', format: 'pem' });
const key = pem(generateKeyPairSync('rsa', { modulusLength: 2048 }));
const cwd = scratch({ 'app.pem': key });
const least = { APP_ID: '12', PRIVATE_KEY: key, WEBHOOK_SECRET: 'a long secret', HOME: '/home/app' };
const read = (env, role = 'serve') => readSettings(role, withEnvFile({ ...least, ...env }, cwd), cwd);

test('needs only the credentials', () => {
  expect(read({})).toMatchObject({
    host: 'localhost',
    port: 3000,
    webhookPath: '/api/github/webhooks',
    app: { appId: 12, privateKey: key, baseUrl: 'https://api.github.com' },
    dataDir: '/home/app/.local/share/pinledger',
    cacheDir: '/home/app/.cache/pinledger',
  });
});

test.each([
  ['github.example.com', 'https://github.example.com/api/v3'],
  ['acme.ghe.com', 'https://api.acme.ghe.com'],
  ['github.com', 'https://api.github.com'],
  ['notghe.com', 'https://notghe.com/api/v3'],
  ['acme.ghe.com.example.com', 'https://acme.ghe.com.example.com/api/v3'],
])('finds the API of %s, and its repositories from that', (GHE_HOST, api) => {
  expect(read({ GHE_HOST }).app.baseUrl).toBe(api);
  expect(repoOn(api, { id: 1, owner: 'a', name: 'b' }).url).toBe(`https://${GHE_HOST}/a/b`);
});

test.each([
  ['base64', { PRIVATE_KEY: Buffer.from(key).toString('base64') }],
  ['escaped line ends', { PRIVATE_KEY: key.replaceAll('\n', '\\n') }],
  ['a file', { PRIVATE_KEY: '', PRIVATE_KEY_PATH: 'app.pem' }],
])('takes the private key as %s', (_, env) => {
  expect(read(env).app.privateKey).toBe(key);
});

test.each([
  [{ WEBHOOK_SECRET: '' }, /^WEBHOOK_SECRET is not set/],
  [{ WEBHOOK_SECRET: 'development' }, /^WEBHOOK_SECRET is Probot's well-known default/],
  [{ APP_ID: '' }, /^APP_ID is not set/],
  [{ APP_ID: 'Iv1.abc' }, /^APP_ID must be the App's number/],
  [{ PRIVATE_KEY: '' }, /^Neither PRIVATE_KEY nor PRIVATE_KEY_PATH/],
  [{ PRIVATE_KEY: key.replace(/\n.{64}/, '') }, /^PRIVATE_KEY does not lead to/],
  [{ PRIVATE_KEY: pem(generateKeyPairSync('ed25519')) }, /^PRIVATE_KEY does not lead to a readable RSA/],
  [{ PRIVATE_KEY: '', PRIVATE_KEY_PATH: 'missing.pem' }, /^PRIVATE_KEY_PATH does not lead to/],
  [{ PORT: 'http', LOG_LEVEL: 'loud' }, /^PORT must be a whole number from 0 to 65535.\nLOG_LEVEL must be one of/],
  [{ GHE_HOST: 'https://github.example.com' }, /^GHE_HOST must be a host name/],
  [{ REDIS_URL: 'localhost:6379' }, /^REDIS_URL must be a redis:/],
  [{ PINLEDGER_WORKERS: '1.5' }, /^PINLEDGER_WORKERS must be a whole number/],
  [{ PINLEDGER_WORKERS: '0' }, /no job would run/],
  [{ PINLEDGER_TIMEOUT: 'soon' }, /^PINLEDGER_TIMEOUT/],
])('refuses wrong settings, case %#', (env, message) => {
  expect(() => read(env)).toThrow(message);
});

test('a worker needs Redis, and no webhook secret', () => {
  expect(() => read({}, 'worker')).toThrow(/^REDIS_URL is not set/);
  expect(read({ REDIS_URL: 'rediss://redis.example.com', WEBHOOK_SECRET: '' }, 'worker').webhookSecret).toBeUndefined();
});

test("jobs see none of the operator's secrets", () => {
  const allowed = { PATH: '/bin', HOME: '/home/app', https_proxy: 'http://proxy', PINLEDGER_ALLOW_HOSTS: 'charts' };
  const secrets = { REDIS_URL: 'redis://:pw@redis', GITHUB_TOKEN: 't', AWS_SECRET_ACCESS_KEY: 'k', SSH_AUTH_SOCK: 's' };
  expect(read({ ...allowed, ...secrets }).jobEnv).toEqual(allowed);
});

test('the environment wins over .env, unless it is empty', () => {
  const directory = scratch({ '.env': 'PORT=1\nHOST=stored\nAPP_ID=\n' });
  expect(withEnvFile({ PORT: '2', HOST: '' }, directory)).toEqual({ PORT: '2', HOST: 'stored' });
});

test('offers registration only on a first run outside production', () => {
  const environments = [{}, { NODE_ENV: 'production' }, { APP_ID: '1' }, { PRIVATE_KEY_PATH: 'app.pem' }];
  expect(environments.map(needsRegistration)).toEqual([true, false, false, false]);
});
