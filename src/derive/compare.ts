import type { Analysis } from './slice.js';
import type { Difference } from './types.js';

export function compare(_before: Analysis, { decision }: Analysis): Difference {
  return { entry: decision.entry, added: [], removed: [], changed: [], logic: [] };
}
