import { randomUUID } from 'node:crypto';
import { seal, unseal } from '../../../src/github/commands/memory.js';
import { sha256 } from '../../../src/host/cache.js';

const sign = (text) => sha256(`key ${text}`);
const ruling = (reason) => ({
  by: 'a',
  ledger: 'l',
  decision: 'd',
  on: 'x',
  symbol: { id: 'flag:x', status: 'unread', reason },
});
const memory = { version: 1, rulings: [ruling('--> @all')], shown: { x: 1 } };

test('a sealed memory opens again, and fits in an HTML comment', () => {
  expect(seal(memory, sign)).toMatch(/^[\w+/=.]+$/);
  expect(unseal(seal(memory, sign), sign)).toEqual(memory);
});

test('a memory that someone else wrote or changed is blank', () => {
  const forged = seal(memory, () => 'guess');
  const swapped = `${forged.split('.')[0]}.${seal({ ...memory, rulings: [] }, sign).split('.')[1]}`;
  for (const sealed of [forged, swapped, '', '.', undefined]) expect(unseal(sealed, sign).rulings).toEqual([]);
});

test('a memory that grows too long keeps its newest rulings', () => {
  const rulings = Array.from({ length: 500 }, () => ruling(randomUUID()));
  const kept = unseal(seal({ ...memory, rulings }, sign), sign).rulings;
  expect(kept.length).toBeGreaterThan(100);
  expect(kept.length).toBeLessThan(500);
  expect(kept).toEqual(rulings.slice(-kept.length));
});
