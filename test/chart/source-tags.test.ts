import { findController } from '../../src/chart/controller.js';
import { matchingTag, sourceTags } from '../../src/chart/source-tags.js';

function tagsOf({ image, values = {}, template, ...release }) {
  const manifests = image ? [{ kind: 'Deployment', spec: { template: { spec: { containers: [{ image }] } } } }] : [];
  const chart = { name: 'app', version: '0.5.0', appVersion: '1.2.0', ...release };
  return sourceTags(chart, findController(manifests, { chart: 'app' }), { values: [{}, values], template });
}

test.each([
  [{}, ['1.2.0', 'v1.2.0']],
  [{ appVersion: 'v1.2.0' }, ['v1.2.0', '1.2.0']],
  [{ template: 'controller-v{appVersion}' }, ['controller-v1.2.0']],
  [{ template: 'v{appVersion}', appVersion: 'v1.2.0' }, ['v1.2.0']],
  [{ template: 'chart/{version}', appVersion: undefined }, ['chart/0.5.0']],
  [{ image: 'r/app@sha256:abcd' }, ['1.2.0', 'v1.2.0']],
  [{ image: 'r/app:v1.2.0', values: { sidecar: { tag: 'v3.0.0' } } }, ['1.2.0', 'v1.2.0']],
  [{ image: 'r/app:v1.2.0-distroless', values: { tag: 'v1.2.0' }, template: 'chart/{version}' }, ['chart/0.5.0']],
])("the chart's own release: %j gives %j", (input, refs) => {
  expect(tagsOf(input)).toEqual({ refs });
});

test.each([
  [{ image: 'r/app:v1.3.0' }, ['v1.3.0', '1.3.0']],
  [{ image: 'r/app:v1.3.0', values: { channel: 'fast' } }, ['v1.3.0', '1.3.0']],
  [{ image: 'r/app:1.2.0-r3' }, ['1.2.0-r3', 'v1.2.0-r3', '1.2.0', 'v1.2.0']],
  [{ image: 'r/app:v1.3.0', template: 'app-v{appVersion}' }, ['app-v1.3.0', 'app-v1.2.0']],
  [{ image: 'r/app:v1.3.0', template: 'chart/{version}' }, ['chart/0.5.0']],
  [{ image: 'r/app:build-77', values: { replicas: 7 } }, ['1.2.0', 'v1.2.0']],
  [{ image: 'r/app:latest' }, ['1.2.0', 'v1.2.0']],
  [{ image: 'r/app:v3.0', appVersion: undefined }, ['v3.0', '3.0']],
  [{ image: 'r/app:v3.0.0', appVersion: 'latest' }, ['v3.0.0', '3.0.0']],
])('an image that no value names and that is not the appVersion: %j gives %j', (input, refs) => {
  expect(tagsOf(input)).toEqual({ refs, imageTag: input.image.split(':')[1] });
});

test.each([
  ['v1.2.0-patched', { suffix: '-patched' }, ['v1.2.0-patched', '1.2.0-patched']],
  ['v1.3.0', { image: { tag: 'v1.3.0' } }, ['v1.3.0', '1.3.0']],
  ['v1.3.0', { version: '1.3.0' }, ['v1.3.0', '1.3.0']],
  ['1.3', { tag: 1.3 }, ['1.3', 'v1.3']],
  ['v1.3.0', { images: ['r:5000/app:v1.3.0'] }, ['v1.3.0', '1.3.0']],
  ['v1.3.0@sha256:abcd', { tag: 'v1.3.0@sha256:abcd' }, ['v1.3.0', '1.3.0']],
  [
    '1.3.0-distroless',
    { tag: '1.3.0', variant: 'distroless' },
    ['1.3.0-distroless', 'v1.3.0-distroless', '1.3.0', 'v1.3.0'],
  ],
  ['v1.2.0-rc.1', { tag: 'v1.2.0-rc.1' }, ['v1.2.0-rc.1', '1.2.0-rc.1']],
  ['sha-0a1b2c3', { tag: 'sha-0a1b2c3' }, ['sha-0a1b2c3', '0a1b2c3']],
])('an override: the tag %s from %j gives %j', (tag, values, refs) => {
  expect(tagsOf({ image: `r:5000/app:${tag}`, values })).toEqual({ refs, imageTag: tag.split('@')[0] });
});

test("an override goes through the template, but never to the chart's version", () => {
  const override = { image: 'r/app:v1.3.0', values: { tag: 'v1.3.0' } };
  expect(tagsOf({ ...override, template: 'controller-v{appVersion}' }).refs[0]).toBe('controller-v1.3.0');
  expect(tagsOf({ ...override, template: 'v{version}' }).refs).toEqual(['v1.3.0', '1.3.0']);
});

test.each([
  ['r/app:latest', { tag: 'latest' }],
  ['r/app:main-arm64', { tag: 'main-arm64' }],
  ['r/app', { image: 'r/app' }],
  ['r/app@sha256:abcd', { digest: 'sha256:abcd' }],
  ['r/app@sha256:abcd', { sha: 'abcd' }],
  ['r/app:v1.2.0@sha256:abcd', { digest: 'sha256:abcd' }],
])('%s from %j cannot be mapped', (image, values) => {
  expect(() => tagsOf({ image, values })).toThrow(/cannot be mapped.*Give the image its release tag/);
});

test("a new tag in front of the chart's own digest is not what runs", () => {
  const values = { image: { tag: 'v1.3.0' } };
  expect(() => tagsOf({ image: 'r/app:v1.3.0@sha256:abcd', values })).toThrow('set or clear the digest');
  expect(tagsOf({ image: 'r/app:v1.2.0@sha256:abcd', values: { tag: 'v1.2.0' } }).refs).toEqual(['1.2.0', 'v1.2.0']);
});

test('a chart that names no version asks for a template', () => {
  expect(() => tagsOf({ appVersion: undefined })).toThrow('Set `tag`');
});

test.each([
  [['v1.2.0', 'controller-v1.2.0'], 'v1.2.0'],
  [['helm-chart-1.2.0', 'controller-v1.2.0', 'plugin-v1.2.0'], 'controller-v1.2.0'],
  [['turnpike-1.2.0', 'tollgate-1.2.0', 'tollgate-chart-1.2.0'], 'tollgate-1.2.0'],
  [['gateway/v1.2.0'], 'gateway/v1.2.0'],
  [['a-1.2.0', 'b-1.2.0'], undefined],
  [['chart-v1.2.0', 'v11.2.0'], undefined],
])('among %j, the tag of 1.2.0 is %s', (tags, expected) => {
  expect(matchingTag(tags, ['1.2.0', 'v1.2.0'], 'tollgate')).toBe(expected);
});
