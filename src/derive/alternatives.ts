import { groupBy, unique } from '../core/values.js';

/** The picks among callers or instances that a slice hangs on. Their names come from the source, so they are numbered. */
export class Alternatives {
  private readonly names: string[] = [];

  identify(name: string): string {
    if (!this.names.includes(name)) this.names.push(name);
    return `${name.split('|')[2] ?? ''}#${this.names.indexOf(name)}`;
  }

  /** For each set of callers or instances, which of their values go together. Their own order is left out. */
  pairings(): string[] {
    const picks = this.names.map((name) => {
      const [origin = '', places = ''] = name.split('|');
      return { origin, places: places.split(',') };
    });
    return [...groupBy(picks, ({ origin, places }) => `${origin} ${places.length}`).values()]
      .filter((group) => group.length > 1)
      .map((group) => {
        const rows = group[0].places.map((_, row) => group.map(({ places }) => places[row]).join());
        return unique(rows).sort().join(' ');
      });
  }
}
