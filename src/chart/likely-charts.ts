import { wordsOf } from '../core/words.js';

/** So few that it is quicker to look at each than to be wrong about one. */
const FEW = 3;
const COMMON_WORDS = new Set(
  'app chart charts controller helm io k8s kube kubernetes manager operator server stack system'.split(' '),
);

/** The words of a name that tell it from others. */
export function tellingWords(name: string): string[] {
  return wordsOf(name).filter((word) => !COMMON_WORDS.has(word));
}

/**
 * The charts whose source is worth fetching for these keys. A controller names its keys after itself: at least
 * half of the telling words of the chart's name are in one key.
 */
export function likelyCharts(charts: readonly string[], keys: readonly string[]): string[] {
  const wordsOfKeys = keys.map(wordsOf);
  const named = charts.filter((chart) => {
    const telling = tellingWords(chart);
    const share = (words: readonly string[]): number =>
      telling.filter((word) => words.includes(word)).length / telling.length;
    return wordsOfKeys.some((words) => share(words) >= 0.5);
  });
  return named.length === 0 && charts.length <= FEW ? [...charts] : named;
}
