import { GUESSES, type Coverage } from '../go/index.js';
import type { Guess } from './types.js';

/** The guesses that an evaluation went by, in the order in which it made them. */
export function guessesOf({ guesses }: Coverage): Guess[] {
  return [...guesses.values()].map(({ guess, name, site }) => ({
    name,
    takenFor: GUESSES[guess].takenFor,
    ...(site &&
      site.file.pkg.origin !== 'model' && { at: { file: site.file.path, line: site.file.line(site.offset) } }),
  }));
}
