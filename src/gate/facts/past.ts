// Searches a controller's earlier releases for the last one that had a name.
import { CannotRun } from '../../core/cannot-run.js';
import { releasesBefore } from '../../derive/history.js';
import type { Host } from '../../host/host.js';
import type { Version } from '../../impact/types.js';
import { listTags } from '../../source/source.js';
import { openRelease, versionOf, type Located } from './upstream.js';

/** The newest release that is seen to have had a name, and the oldest after it that is seen not to. */
export interface Drop {
  last: Version & Located;
  by: string;
  /** Whether no release lies between the two. */
  isExact: boolean;
}

const MOST_RELEASES = 12;
const STRIDE = 4;

export class Past {
  /** By how many releases they lie back. Undefined for one that cannot be read. */
  private readonly seen = new Map<number, (Version & Located) | undefined>();
  private tags: string[] | undefined;

  constructor(
    private readonly host: Host,
    private readonly located: Located,
    private readonly pinned: Version,
  ) {}

  /** Goes back in growing strides, then halves the gap. All searches share the releases that are read, and their limit. */
  async dropOf(has: (version: Version) => boolean): Promise<Drop | undefined> {
    const tags = (this.tags ??= releasesBefore(await listTags(this.host, this.located.source), this.located.ref));
    const had = async (back: number): Promise<boolean> => {
      const version = await this.at(back, tags);
      return version !== undefined && has(version);
    };
    let [near, far] = [0, Math.min(1, tags.length)];
    while (far > near && !(await had(far))) [near, far] = [far, Math.min(far * STRIDE, tags.length)];
    if (far === near) return undefined;
    while (far - near > 1) {
      const middle = (near + far) >> 1;
      const isHad = await had(middle);
      if (!this.seen.get(middle)) break;
      [near, far] = isHad ? [near, middle] : [middle, far];
    }
    const last = this.seen.get(far);
    const by = this.seen.get(near)?.ref ?? this.pinned.ref;
    return last && { last, by, isExact: far - near === 1 && (near === 0 || this.seen.get(near) !== undefined) };
  }

  private async at(back: number, tags: readonly string[]): Promise<(Version & Located) | undefined> {
    if (this.seen.has(back) || this.seen.size >= MOST_RELEASES) return this.seen.get(back);
    try {
      const release = await openRelease(this.host, this.located.chart, this.located.source, tags[back - 1] ?? '');
      this.seen.set(back, await versionOf(this.host, release, this.pinned.installs));
    } catch (error) {
      if (!(error instanceof CannotRun) || error.transient) throw error;
      this.seen.set(back, undefined);
    }
    return this.seen.get(back);
  }
}
