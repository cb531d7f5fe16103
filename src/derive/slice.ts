import type { Decision } from './types.js';
export interface Analysis {
  decision: Decision;
}
