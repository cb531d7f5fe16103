import { sourceLink } from '../../src/source/link.js';

test.each([
  ['https://github.com/o/r', 'https://github.com/o/r/blob/abc/pkg/a.go#L7'],
  ['https://me:secret@github.com/o/r.git/', 'https://github.com/o/r/blob/abc/pkg/a.go#L7'],
  ['git@github.com:o/r.git', 'https://github.com/o/r/blob/abc/pkg/a.go#L7'],
  ['ssh://git@gitlab.example.com:2222/g/sub/r.git', 'https://gitlab.example.com/g/sub/r/-/blob/abc/pkg/a.go#L7'],
  ['https://bitbucket.org/o/r', 'https://bitbucket.org/o/r/src/abc/pkg/a.go#lines-7'],
  ['https://codeberg.org/o/r', 'https://codeberg.org/o/r/src/commit/abc/pkg/a.go#L7'],
  ['https://git.example.com/o/r', undefined],
  ['/home/github.com/o/r', undefined],
])('%s links to %s', (location, link) => {
  expect(sourceLink(location, 'abc', 'pkg/a.go', 7)).toBe(link);
});

test('a file name cannot end a Markdown link', () => {
  expect(sourceLink('https://github.com/o/r', 'abc', 'a) [b](c#.go', 1)).toContain('/a%29%20%5Bb%5D%28c%23.go#L1');
});
