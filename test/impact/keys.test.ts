import { keyRemarks } from '../../src/impact/keys.js';
import { owns } from '../../src/impact/ownership.js';
import { keyReader } from '../../src/impact/reading.js';
import { withRenames } from '../../src/impact/renames.js';
import { strangeKeys } from '../../src/impact/strangers.js';
import { memoryTree } from '../../src/tree/memory-tree.js';
import { brief, holdings, install, move, service, symbol, version } from './support.js';

const OLD = 'tollgate.alpha.example.com/mode';
const NEW = 'tollgate.example.com/mode';
const [WAS, IS] = [`annotation:${OLD}`, `annotation:${NEW}`];

async function remarks(bump, annotations, neighbours = {}) {
  const held = await holdings({ 'till.yaml': service(annotations) });
  return keyRemarks(bump, held, { readerOf: () => undefined, staysBehind: false, ...neighbours });
}

test('a dropped key of its own is an error, with the line upstream and its replacement', async () => {
  expect(await remarks(move([WAS], [IS]), { [OLD]: 'x' })).toEqual([
    {
      code: 'key-dropped',
      severity: 'error',
      message: `tollgate v2 no longer reads ${OLD}. Rename it to ${NEW}.`,
      file: 'till.yaml',
      line: 6,
      symbol: WAS,
      upstream: { file: 'main.go', line: 7, url: 'https://github.com/example/tollgate/blob/v1/main.go#L7' },
      rename: { from: OLD, to: NEW },
    },
  ]);
});

test.each([
  [
    'a part of the source was not read',
    move([WAS], [], { gaps: [{ name: 'm', why: 'w', kinds: ['annotation'] }] }),
    {},
  ],
  ['another controller reads it', move([WAS], []), { readerOf: () => 'turnpike' }],
  ['it is still written', move([WAS], [symbol(WAS, { writtenOnly: true })]), {}],
  ['it was only ever written', move([symbol(WAS, { writtenOnly: true })], []), {}],
])('it only warns where %s', async (_, bump, neighbours) => {
  expect(brief(await remarks(bump, { [OLD]: 'x' }, neighbours))).toEqual(['warning key-dropped till.yaml:6']);
});

test("another project's key only warns", async () => {
  const [remark] = await remarks(move(['annotation:kubernetes.io/ingress.class'], []), {
    'kubernetes.io/ingress.class': 'x',
  });
  expect(remark).toMatchObject({ severity: 'warning', message: expect.stringContaining("another project's") });
});

test('a key is not renamed onto its neighbour, nor while an older release needs it', async () => {
  const both = await remarks(move([WAS], [IS]), { [OLD]: 'x', [NEW]: 'x' });
  expect(brief(both)).toEqual(['notice key-dropped till.yaml:6']);
  const [behind] = await remarks(move([WAS], [IS]), { [OLD]: 'x' }, { staysBehind: true });
  expect([behind.severity, behind.rename, both[0].rename]).toEqual(['error', undefined, undefined]);
});

test.each([
  [[], ['error key-dropped till.yaml:6']],
  [['--prefix=tollgate.alpha.example.com/'], []],
])('a prefix follows its flag: %j', async (args, expected) => {
  const moved = symbol(IS, { prefix: { setting: 'flag:prefix', default: 'tollgate.example.com/' } });
  expect(brief(await remarks(move([WAS], [moved], { installs: [install({ args })] }), { [OLD]: 'x' }))).toEqual(
    expected,
  );
});

test('a member of a family is renamed within it', async () => {
  const [remark] = await remarks(move([`${WAS}.*`], [`${IS}.*`]), { [`${OLD}.blue`]: 'x' });
  expect(remark.rename).toEqual({ from: `${OLD}.blue`, to: `${NEW}.blue` });
});

test.each([
  ['is newly read', [], {}, 'key-added'],
  ['is newly read from another kind', [], { objects: ['Ingress'] }, undefined],
  ['gains a parser', [IS], { parsers: ['strconv.ParseBool'] }, 'key-changed'],
  ['loses the value in use', [symbol(IS, { values: ['open', 'shut'] })], { values: ['shut'] }, 'key-changed'],
  ['loses another value', [symbol(IS, { values: ['open', 'shut'] })], { values: ['open'] }, undefined],
])('a key that %s', async (_, before, after, code) => {
  const found = await remarks(move(before, [symbol(IS, after)]), { [NEW]: 'open' });
  expect(found.map((each) => each.code)).toEqual(code ? [code] : []);
});

test("a key's new default concerns the controller's objects that lack the key", async () => {
  const at = (value) => [symbol(IS, { default: value, objects: ['Service'] }), 'annotation:tollgate.example.com/on'];
  const bump = move(at('open'), at('shut'));
  expect(brief(await remarks(bump, { 'tollgate.example.com/on': 'x' }))).toEqual([
    'warning default-changed till.yaml:1',
  ]);
  expect(await remarks(bump, { 'tollgate.example.com/on': 'x', [NEW]: 'open' })).toEqual([]);
  expect(await remarks(bump, { 'example.com/team': 'x' })).toEqual([]);
});

test.each([
  [NEW, true],
  ['toll.example.com/d', true],
  ['app.kubernetes.io/d', false],
  ['turnpike.example.com/d', false],
  ['turnpike.example.com/tollgate', false],
])('ownership of %s', (key, expected) => {
  const ids = ['a', 'b', 'c'].flatMap((name) => [`label:toll.example.com/${name}`, `label:app.kubernetes.io/${name}`]);
  expect(owns(version('v1', [...ids, 'label:turnpike.example.com/d']), key)).toBe(expected);
});

test('a rename keeps escapes and line ends, and leaves longer names alone', async () => {
  const lines = [
    `a: "${OLD}=${OLD}-x"`,
    'path: /annotations/tollgate.alpha.example.com~1mode',
    String.raw`n: a.tollgate\.alpha\.example\.com/mode`,
  ];
  const asked = lines.map((_, index) => ({ file: 'a.yaml', line: index + 1, rename: { from: OLD, to: NEW } }));
  const { findings, edits } = await withRenames(memoryTree({ 'a.yaml': lines.join('\r\n') }), asked);
  const expected = [
    `a: "${NEW}=${OLD}-x"`,
    'path: /annotations/tollgate.example.com~1mode',
    String.raw`n: a.tollgate\.example\.com/mode`,
  ];
  expect(findings.map(({ suggestion }) => suggestion)).toEqual(expected);
  expect(edits).toMatchObject([{ path: 'a.yaml', after: expected.join('\r\n') }]);
});

test('two keys that become one are not patched into a duplicate', async () => {
  const beta = OLD.replace('alpha', 'beta');
  const found = await remarks(move([WAS, `annotation:${beta}`], [IS]), { [OLD]: 'x', [beta]: 'y' });
  expect(found.map(({ severity, rename }) => [severity, rename])).toEqual([
    ['error', undefined],
    ['error', undefined],
  ]);
});

test('the new key in another document of a template does not stand beside the old one', async () => {
  const held = await holdings({ 'a.tpl': `${service({ [NEW]: 'x' })}---\n${service({ [OLD]: 'x' })}` });
  const found = keyRemarks(move([WAS], [IS]), held, { readerOf: () => undefined, staysBehind: false });
  expect(brief(found)).toEqual(['error key-dropped a.tpl:13']);
});

test('a rename leaves an address alone', async () => {
  const asked = [{ file: 'a.yaml', line: 1, rename: { from: OLD, to: NEW } }];
  const { edits } = await withRenames(memoryTree({ 'a.yaml': `${OLD}: https://${OLD}` }), asked);
  expect(edits[0].after).toBe(`${NEW}: https://${OLD}`);
});

test("a key that was only written, and is now read, warns on an object and not in another's template", async () => {
  const bump = move([symbol(IS, { writtenOnly: true })], [IS]);
  expect(brief(await remarks(bump, { [NEW]: 'x' }))).toEqual(['warning key-added till.yaml:6']);
  const held = await holdings({ 'copy.yaml': `kind: Restore\ntarget:\n  annotations:\n    ${NEW}: x\n` });
  expect(keyRemarks(bump, held, { readerOf: () => undefined, staysBehind: false })).toEqual([]);
});

describe('a prefix that a flag sets', () => {
  const [OLD_PREFIX, NEW_PREFIX] = [OLD, NEW].map((key) => key.replace('mode', ''));
  const release = (prefix) =>
    ['mode', 'lane'].map((name) =>
      symbol(`annotation:${prefix}${name}`, { prefix: { setting: 'flag:prefix', default: prefix } }),
    );
  const bump = (given) => move(release(OLD_PREFIX), release(NEW_PREFIX), { installs: [install(given)] });
  const inPolicy = async (line, held = bump()) =>
    keyRemarks(held, await holdings({ 'p.yaml': `pattern:\n  annotations:\n    ${line}\n` }), {
      readerOf: () => undefined,
      staysBehind: false,
    });

  test.each([`X(${OLD_PREFIX}*): 'null'`, `a: "k.startsWith('${OLD_PREFIX}')"`])(
    'is missed by %s once it moves',
    async (line) => {
      expect(await inPolicy(line)).toMatchObject([
        { severity: 'error', line: 3, rename: { from: OLD_PREFIX, to: NEW_PREFIX } },
      ]);
    },
  );

  test('leaves a wildcard alone that still fits a key', async () => {
    expect(await inPolicy("X(*lane): 'null'")).toEqual([]);
    expect(await inPolicy(`X(${OLD_PREFIX}*): 'null'`, bump({ args: [`--prefix=${OLD_PREFIX}`] }))).toEqual([]);
  });

  test('is in doubt, and gets no patch, where a variable may set it', async () => {
    const [remark] = await remarks(bump({ env: { TOLLGATE_PREFIX: OLD_PREFIX } }), { [OLD]: 'x' });
    expect(remark).toMatchObject({ severity: 'warning', message: expect.stringContaining('TOLLGATE_PREFIX may set') });
    expect(remark.rename).toBeUndefined();
  });

  test("is named as the cause where it is the repository's own choice", async () => {
    const same = release(OLD_PREFIX);
    const chosen = move(same, same, { installs: [install({ args: ['--prefix=ours.io/'] })] }, {});
    const [{ message }] = await remarks(chosen, { [OLD]: 'x' });
    expect(message).toContain(`With your --prefix, tollgate v2 reads ours.io/mode, and not ${OLD}.`);
    const held = await holdings({ 'till.yaml': service({ [OLD]: 'x' }) });
    expect(strangeKeys(chosen.after, held.uses)[0].ownDoing).toMatchObject([{ message, line: 6 }]);
  });
});

test.each([
  ['absent', '*-snippet', [], []],
  ['unknown', '*-snippet', [], ['server-snippet']],
  ['unknown', 'tollgate.example.com/*-snippet', [], ['/server-snippet']],
  ['unknown', '*-snippet', ['annotation:tollgate.example.com/action.*'], []],
  ['absent', 'other.example.com/*-snippet', ['annotation:tollgate.example.com/action.*'], []],
])('a wildcard that fits no key is %s: %s beside %j and the words %j', (status, pattern, symbols, strays) => {
  const release = version('v2', [IS, ...symbols]);
  expect(keyReader({ ...release, surface: { ...release.surface, strays } })(pattern).status).toBe(status);
});
