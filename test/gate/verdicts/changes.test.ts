import { toReview } from '../../../src/gate/verdicts/changes.js';

test('a new input waits for a review even where no function changed', () => {
  const decision = { entry: 'gateway:Exposure', called: true };
  const difference = { added: [{ id: 'label:tier' }], removed: [], changed: [], logic: [] };
  expect(toReview({ since: { ref: 'v1' }, after: decision, found: { before: decision, difference } })).toEqual([
    { code: 'logic-changed', subject: 'label:tier', detail: 'became an input since v1' },
  ]);
});
