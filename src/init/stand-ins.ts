import { contentsOf } from '../chart/contents.js';
import { fetchChart } from '../chart/fetch.js';
import { withStandIns } from '../chart/stand-ins.js';
import { install, type Installation } from '../gate/facts/installations.js';
import type { Host } from '../host/host.js';
import type { Pin } from '../pins/pin.js';
import { watchOf, type Draft } from './draft.js';

/** The draft comes back with the stand-ins that its chart needs to render. */
export async function installWithStandIns(
  host: Host,
  draft: Draft,
  pin: Pin,
): Promise<{ draft: Draft; installation: Installation }> {
  const { values, result } = await withStandIns(
    draft.values,
    async () => contentsOf(await fetchChart(host, pin)),
    (values) => install(host, watchOf({ ...draft, values }), pin),
  );
  return { draft: { ...draft, values }, installation: result };
}
