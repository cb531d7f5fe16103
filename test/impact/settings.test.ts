import { moveOf } from '../../src/impact/reading.js';
import { missesFlags, settingRemarks, unseenFlags } from '../../src/impact/settings.js';
import { surfaceDifference } from '../../src/surface/difference.js';
import { brief, install, move, symbol, version } from './support.js';

const remarks = (before, after, given = {}, earlier = given) =>
  settingRemarks(move(before, after, { installs: [install(given)] }, { installs: [install(earlier)] }));

test.each([
  ['flag:legacy', { args: ['--v=2', '--legacy'] }, 'error setting-dropped values.yaml:2'],
  ['flag:legacy', { adds: ['-legacy=1'] }, 'error setting-dropped pin.yaml:3'],
  ['gate:Retry', { args: ['--feature-gates=Other=true,Retry=false'] }, 'error setting-dropped values.yaml:1'],
  ['flag:old-mode', { env: { TOLLGATE_OLD_MODE: '1' } }, 'warning setting-dropped values.yaml:1'],
  ['env:RETRY', { env: { RETRY: '1' } }, 'warning setting-dropped values.yaml:1'],
  ['field:Config.use-gzip', { config: { 'use-gzip': 'true' } }, 'warning setting-dropped values.yaml:1'],
])('a dropped %s that is given as %j', (id, given, expected) => {
  expect(brief(remarks([id], [], given))).toEqual([expected]);
  expect(remarks([id], [])).toEqual([]);
  expect(remarks([id], [id], given)).toEqual([]);
});

test('a flag that may have moved into a library only warns', () => {
  const { before, after } = move(['flag:legacy'], [], { installs: [install({ args: ['--legacy'] })] });
  after.surface.flagAdders = ['example.org/outside.AddFlags'];
  const difference = surfaceDifference(before.surface, after.surface);
  expect(brief(settingRemarks(moveOf(before, after, difference)))).toEqual(['warning setting-dropped values.yaml:1']);
});

test('a flag that may hide in what was not read only warns', () => {
  const options = { installs: [install({ args: ['--legacy'] })], gaps: [{ name: 'm', why: 'w', kinds: ['flag'] }] };
  expect(brief(settingRemarks(move(['flag:legacy'], [], options)))).toEqual(['warning setting-dropped values.yaml:1']);
});

test('a respelt flag is renamed', () => {
  const [{ rename }] = remarks(['flag:log_format'], ['flag:log-format'], { args: ['--log_format=json'] });
  expect(rename).toEqual({ from: 'log_format', to: 'log-format' });
});

describe('a new default', () => {
  const [open, shut] = ['open', 'shut'].map((value) => [symbol('flag:mode', { default: value })]);

  test('warns where nothing sets it', () => {
    expect(remarks(open, shut).map(({ message }) => message)).toEqual([
      'In tollgate v2, --mode is "shut" by default, not "open". Set it to keep the old value.',
    ]);
  });

  test('is quiet where the values or the chart set it', () => {
    expect(remarks(open, shut, { args: ['--mode=open'] })).toEqual([]);
    expect(remarks(open, shut, { adds: ['--mode=open'] }, {})).toEqual([]);
    expect(remarks(open, open, { args: ['--mode=shut'] }, {})).toEqual([]);
  });

  test('is not hidden by a Secret that may set it', () => {
    const installs = [install()];
    installs[0].containers[0].spec.envFrom = [{ secretRef: { name: 'keys' } }];
    const at = (value) => [symbol('env:MODE', { default: value })];
    expect(settingRemarks(move(at('open'), at('shut'), { installs }))[0].message).toContain(
      'unless Secret keys sets it',
    );
  });

  test("may be the chart's", () => {
    const [{ message }] = remarks(open, open, { adds: ['--mode=shut'] }, {});
    expect(message).toContain('"shut" by the chart, not "open"');
  });

  test('is not hidden by an unrelated switch that the same change sets', () => {
    const [off, on] = ['false', 'true'].map((value) => [symbol('flag:strict-paths', { default: value })]);
    const expected = ['warning default-changed pin.yaml:3'];
    expect(brief(remarks(off, on, { config: { snippets: 'true' } }, {}))).toEqual(expected);
    expect(brief(remarks(off, on, {}, { config: { snippets: 'false' } }))).toEqual(expected);
    const rendered = (name) => remarks(off, off, { adds: ['--strict-paths'], config: { [name]: 'true' } }, {});
    expect(brief(rendered('snippets'))).toEqual(expected);
    expect(rendered('strictMode')).toEqual([]);
  });

  test.each([
    ['127.0.0.1:9000', '0.0.0.0:9000'],
    ['8.8.8.8', '1.1.1.1'],
  ])('may be an address: %s, then %s', (...values) => {
    const [was, is] = values.map((value) => [symbol('flag:listen', { default: value })]);
    expect(brief(remarks(was, is))).toEqual(['warning default-changed pin.yaml:3']);
  });

  test("of the controller's gate is not hidden by that of another program", () => {
    const at = ['controller', 'webhook'].map((name) => ({ file: `${name}/features.go`, line: 1 }));
    const [was, is] = ['false', 'true'].map((value) => [symbol('gate:Retry', { default: value, at })]);
    const webhook = install({ args: ['--feature-gates=Retry=false'] });
    const installs = [{ ...webhook, containers: [...install().containers, ...webhook.containers] }];
    expect(brief(settingRemarks(move(was, is, { installs })))).toEqual(['warning default-changed pin.yaml:3']);
    expect(settingRemarks(move(was, is, { installs: [webhook] }))).toEqual([]);
  });

  test('is not the next release of an image', () => {
    expect(remarks(open, open, { adds: ['--mode=solver:v1.2.0'] }, { adds: ['--mode=solver:v1.1.4'] })).toEqual([]);
  });
});

test.each([
  ['true', [], 1],
  ['true', ['--feature-gates=Retry=true'], 0],
  ['false', [], 0],
])('a new gate that is %s, with %j', (value, args, amount) => {
  expect(remarks([], [symbol('gate:Retry', { default: value })], { args })).toHaveLength(amount);
});

test("flags that are mostly not in the surface are told from a library's few", () => {
  const installs = [install({ adds: ['--v=2', '--mode=a', '--port=1'] })];
  expect(missesFlags(version('v1', ['flag:mode', 'flag:port'], { installs }))).toBe(false);
  expect(missesFlags(version('v1', ['env:PORT'], { installs }))).toBe(true);
});

describe('a gate that is newly locked', () => {
  const gate = (more) => [symbol('gate:Retry', more)];
  const [open, locked] = [gate({ default: 'false' }), gate({ default: 'true', locked: true })];

  test('is an error where it is set to the other value', () => {
    const found = remarks(open, locked, { args: ['--feature-gates=Retry=false'] });
    expect(brief(found)).toEqual(['error setting-dropped values.yaml:1']);
    expect(remarks(open, locked, { args: ['--feature-gates=Retry=true'] })).toEqual([]);
  });

  test('is not offered to be set back', () => {
    expect(remarks(open, locked)[0].message).toMatch(/not "false"\. It is locked/);
  });
});

test('a setting is found in any case', () => {
  expect(brief(remarks(['field:Config.UseGzip'], [], { config: { useGzip: 'true' } }))).toEqual([
    'warning setting-dropped values.yaml:1',
  ]);
});

test('a long default is shown where it differs', () => {
  const list = (middle) => [symbol('flag:ciphers', { default: `${'AES:'.repeat(20)}${middle}${':DES'.repeat(20)}` })];
  expect(remarks(list('A:B'), list('B:A'))[0].message).toContain('"…AES:B:A:DES:…" by default, not "…AES:A:B:DES:…"');
});

test.each([
  ['/bin/booth', ['cmd/gate/main.go'], ['warning setting-dropped values.yaml:1']],
  ['/bin/gate', ['cmd/gate/main.go'], []],
  ['/bin/booth', ['cmd/gate/main.go', 'pkg/flags.go'], []],
  ['/bin/booth', ['cmd/options/flags.go'], []],
])('a flag that %s is given, and that is left in %j', (command, files, expected) => {
  const flag = (paths) => [symbol('flag:port', { at: paths.map((file) => ({ file, line: 1 })) })];
  const installs = [install({ args: ['--port=1'] })];
  installs[0].containers[0].spec.command = [command];
  const bump = move(flag(['cmd/booth/main.go', 'cmd/gate/main.go']), flag(files), { installs });
  expect(brief(settingRemarks(bump))).toEqual(expected);
});

test('a dropped setting is placed in the config block, not at a chart value of its name', () => {
  const installs = [install({ config: { gzip: 'true' } })];
  installs[0].written.push({ path: ['config', 'gzip'], text: 'true', place: { file: 'values.yaml', line: 9 } });
  expect(brief(settingRemarks(move(['field:Config.gzip'], [], { installs })))).toEqual([
    'warning setting-dropped values.yaml:9',
  ]);
});

test("a flag of the repository's that neither release is seen to have is named", () => {
  const installs = [install({ args: ['--mode=a', '--lane', '--logtostderr=true'], adds: ['--v=2'] })];
  expect(unseenFlags(move(['flag:mode', 'flag:lane'], ['flag:mode', 'flag:lane'], { installs }))).toEqual([
    '--logtostderr',
  ]);
});
