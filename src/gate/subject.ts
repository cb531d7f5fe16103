import type { Settings } from '../decision/inputs.js';
import type { Logic } from '../decision/terms.js';

/** A decision that is ready to run on objects. */
export interface Subject extends Settings {
  /** All but `entry` come from a configured repository. */
  about: { entry: string; name?: string; ledger?: string; ref?: string; environments?: string[] };
  variants: Logic[];
}
