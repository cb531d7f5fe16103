import { releaseDifference } from '../../src/surface/difference.js';
import { surfaceOf } from '../../src/surface/surface.js';
import { controller, host } from '../derive/controller.js';

export function surface(code, files = {}) {
  return surfaceOf(host, controller(code, files));
}

/** Each symbol as `id=default`, and `(written)` for a key that is never read. */
export async function listed(code, files = {}) {
  const { symbols, gaps } = await surface(code, files);
  expect(gaps).toEqual([]);
  return symbols.map(
    (symbol) =>
      `${symbol.id}${symbol.default === undefined ? '' : `=${symbol.default}`}${symbol.writtenOnly ? ' (written)' : ''}`,
  );
}

/** Compares the code with the first of each `«before|after»` to the code with the second. */
export async function bumped(code, files = {}, fetcher = host) {
  const at = async (side) => {
    const chosen = (text) => text.replace(/«([^|»]*)\|([^»]*)»/g, side);
    const source = controller(
      chosen(code),
      Object.fromEntries(Object.entries(files).map(([path, text]) => [path, chosen(text)])),
    );
    return { files: source, surface: await surfaceOf(fetcher, source) };
  };
  return releaseDifference(fetcher, await at('$1'), await at('$2'));
}

export const ids = (symbols) => symbols.map(({ id }) => id);
