// The rest of a repository, beside the chart that is being examined. What costs a download is done only when asked for.
import pMap from 'p-map';
import type { Config } from '../../config/load.js';
import { CannotRun } from '../../core/cannot-run.js';
import { once } from '../../core/memo.js';
import { groupBy, remembered, uniqueBy } from '../../core/values.js';
import type { Host } from '../../host/host.js';
import { holdingsOf, joined, renderedHoldings, type Holdings } from '../../impact/holdings.js';
import { bears } from '../../impact/ownership.js';
import { isRead, keyReader } from '../../impact/reading.js';
import type { Version } from '../../impact/types.js';
import type { Pin } from '../../pins/pin.js';
import type { Tree } from '../../tree/tree.js';
import { deploy, hintsFor, type Deployment } from './deployments.js';
import { locate, versionOf } from './upstream.js';

const AT_ONCE = 4;
const MOST_RENDERED = 200;
const MOST_READERS = 5;
const FEW_CHARTS = 3;

export class Surroundings {
  private readonly deployments = new Map<Pin, Promise<Deployment>>();
  private readonly renders = new Map<Pin, Promise<Holdings>>();
  private readonly written = once(() => holdingsOf(this.tree, this.config?.exclude));

  constructor(
    private readonly tree: Tree,
    readonly host: Host,
    readonly config: Config | undefined,
    readonly pins: readonly Pin[],
  ) {}

  deploy(pins: readonly Pin[]): Promise<Deployment[]> {
    return pMap(pins, (pin) => this.deployed(pin), { concurrency: AT_ONCE });
  }

  /** Splits installations of one chart version by the images that they run. `pinsOf` gives an item's pins. */
  async byImage<T>(items: readonly T[], pinsOf: (item: T) => Pin[]): Promise<[T, ...T[]][]> {
    const tagOf = async (pin: Pin): Promise<string | undefined> =>
      (await this.deployed(pin).catch(ignoreFailure))?.containers[0]?.tag;
    const tags = await pMap(
      items,
      async (item) => [item, (await Promise.all(pinsOf(item).map(tagOf))).join()] as const,
      { concurrency: AT_ONCE },
    );
    const known = new Map(tags);
    return [...groupBy(items, (item) => known.get(item)).values()];
  }

  /** What the files hold, and what the pins render. `unread` also names the charts that gave no render. */
  async holdings(pins: readonly Pin[]): Promise<Holdings> {
    const rendered = await pMap(
      pins,
      (pin, index) =>
        index < MOST_RENDERED ? remembered(this.renders, pin, () => this.renderedBy(pin)) : unrendered(pin),
      { concurrency: AT_ONCE },
    );
    return joined([await this.written(), ...rendered]);
  }

  /** By key, another pinned controller that reads it. Of many charts, only those that a key is named after are asked. */
  async readersOf(keys: readonly string[], { chart, source }: Version): Promise<Map<string, string>> {
    const readers = new Map<string, string>();
    const others = uniqueBy(this.pins, (pin) => pin.chart).filter((pin) => pin.chart !== chart);
    const isLikely = (pin: Pin): boolean => keys.some((key) => others.length <= FEW_CHARTS || bears(key, pin.chart));
    for (const pin of others.filter(isLikely).slice(0, MOST_READERS)) {
      const version = await this.versionOf(pin).catch(ignoreFailure);
      if (!version || version.source === source) continue;
      const reader = keyReader(version);
      for (const key of keys) if (isRead(reader(key))) readers.set(key, pin.chart);
    }
    return readers;
  }

  /** A key that the values or a local chart's templates spell is left to be found there, where it can be mended. */
  private async renderedBy(pin: Pin): Promise<Holdings> {
    const deployment = await this.deployed(pin).catch(ignoreFailure);
    if (!deployment?.manifests) return unrendered(pin);
    const files = new Set(deployment.written.map(({ place }) => place?.file));
    const folder = pin.local && pin.repository.replace(/^file:\/\/|\.$/g, '');
    const isSource = (file: string): boolean => files.has(file) || (folder !== undefined && file.startsWith(folder));
    const spelt = new Set((await this.written()).uses.filter(({ file }) => isSource(file)).map(({ key }) => key));
    const found = renderedHoldings(deployment.manifests, pin.chart, { file: pin.file, line: pin.line });
    return { ...found, uses: found.uses.filter(({ key }) => !spelt.has(key)) };
  }

  private deployed(pin: Pin): Promise<Deployment> {
    return remembered(this.deployments, pin, () => deploy(this.host, pin, hintsFor(this.config, pin.chart)));
  }

  private async versionOf(pin: Pin): Promise<Version | undefined> {
    const deployment = await this.deployed(pin);
    const found = await locate(this.host, [deployment], hintsFor(this.config, pin.chart));
    return 'why' in found || !found[0] ? undefined : versionOf(this.host, found[0], [deployment]);
  }
}

function unrendered({ chart }: Pin): Holdings {
  return { uses: [], objects: [], unread: [`the render of ${chart}`] };
}

/** Another chart's failure is not this one's. */
function ignoreFailure(error: unknown): undefined {
  if (error instanceof CannotRun) return undefined;
  throw error;
}
