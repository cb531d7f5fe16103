import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unifiedDiff } from '../../src/report/diff.js';
import { scratch } from '../support/scratch.js';

test('git applies the patch to a file with a byte order mark and mixed line ends', () => {
  const original = Buffer.from('\uFEFFa: é\r\nb: old\r\nc: x\n');
  const edit = { path: 'f', original, before: 'a: é\r\nb: old\r\nc: x\n', after: 'a: é\r\nb: new\r\nc: x\r\n' };
  const cwd = scratch({ f: original });
  execFileSync('git', ['apply', '--whitespace=nowarn'], { cwd, input: unifiedDiff([edit]) });
  expect(readFileSync(join(cwd, 'f'), 'utf8')).toBe('\uFEFFa: é\r\nb: new\r\nc: x\n');
});
