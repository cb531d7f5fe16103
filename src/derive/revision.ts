/** Goes up whenever the same commit could derive differently. Ledgers record it, and cached results depend on it. */
export const ANALYSER_REVISION = 4;
