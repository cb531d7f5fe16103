import { testHost } from '../support/scratch.js';

// These only ask the rule. Nothing here opens a connection.
function ask(url, addresses, allowed = '') {
  const host = testHost({ confined: true, env: { PINLEDGER_ALLOW_HOSTS: allowed }, resolve: async () => addresses });
  return host.addressesFor(new URL(url));
}

const PUBLIC = '11.22.33.44';

test.each(
  [
    ['127.0.0.1', '0.0.0.0', '10.1.2.3', '172.16.0.1', '192.168.1.1', '169.254.0.1', '100.64.0.1', '224.0.0.1'],
    ['::1', '::', 'fe80::1', 'fd00::1', '::ffff:127.0.0.1', '::7f00:1', '64:ff9b::7f00:1', '2002:7f00:1::'],
  ].flat(),
)('a name that resolves to %s is refused, even beside a public address', async (address) => {
  await expect(ask('https://charts.test', [PUBLIC, address])).rejects.toMatchObject({
    code: 'not-allowed',
    message: expect.stringContaining('PINLEDGER_ALLOW_HOSTS'),
  });
});

test.each(['2130706433', '0x7f.1', '127.1', '[::ffff:7f00:1]'])('the literal %s is refused', async (literal) => {
  await expect(ask(`http://${literal}`, [PUBLIC])).rejects.toMatchObject({ code: 'not-allowed' });
});

test('public addresses are returned, for the connection to be held to', async () => {
  expect(await ask('https://charts.test', [PUBLIC, '2a00:1::1'])).toEqual([PUBLIC, '2a00:1::1']);
});

test('PINLEDGER_ALLOW_HOSTS opens a host, or one port of it, and no other', async () => {
  expect(await ask('https://charts.test', ['10.0.0.1'], 'other.test, Charts.test')).toEqual(['10.0.0.1']);
  expect(await ask('https://charts.test', ['10.0.0.1'], 'charts.test:443')).toEqual(['10.0.0.1']);
  await expect(ask('https://charts.test:8443', ['10.0.0.1'], 'charts.test:443')).rejects.toThrow('private');
  await expect(ask('https://sub.charts.test', ['10.0.0.1'], 'charts.test')).rejects.toThrow('private');
});

test('a name that does not resolve is refused unless it is listed', async () => {
  await expect(ask('https://charts.test', [])).rejects.toMatchObject({ code: 'fetch-failed', transient: true });
  expect(await ask('https://charts.test', [], 'charts.test')).toBeUndefined();
});
