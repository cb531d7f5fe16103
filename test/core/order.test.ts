import { mergeOrders } from '../../src/core/order.js';

test.each([
  [['ac', 'abc'], 'abc'],
  [['ba', 'ab'], 'ba'],
  [['bc', 'ab'], 'abc'],
  [['axc', 'ayc'], 'axyc'],
  [['', 'ab'], 'ab'],
])('merges %j into %s', (lists, merged) => {
  expect(mergeOrders(...lists.map((list) => [...list])).join('')).toBe(merged);
});
