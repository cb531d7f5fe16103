import { Budget } from '../../src/go/budget.js';

const spending = (budget, steps) => () => {
  budget.spend(steps);
  return 'done';
};

test('bounded work inside a trace ends the trace, where an inner trace would give up alone', () => {
  const budget = new Budget();
  expect(budget.trace(() => budget.trace(spending(budget, 200_000)) ?? 'went on')).toBe('went on');
  expect(budget.trace(() => budget.bounded(spending(budget, 200_000)) ?? 'went on')).toBeUndefined();
});

test('traces alone never make an entry too large', () => {
  const budget = new Budget();
  const endless = () => {
    for (;;) budget.spend(100);
  };
  for (let count = 0; count < 100; count += 1) budget.trace(endless);
  expect(spending(budget, 700_000)()).toBe('done');
});
