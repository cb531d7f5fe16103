import { setFlagsFromString } from 'node:v8';

/**
 * Most analyses are over before Node 20's optimising compiler has paid for itself, so it is made to wait six times as
 * long. Later releases lack the flag. It is not set at start-up, since Node's own modules then load without their cache.
 */
export function optimiseLater(): void {
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=400000');
}
