import { groupBy } from '../core/values.js';
import { readable } from './data/unknown.js';
import { folderOf } from './files.js';
import type { Release } from './release.js';

const MAX_HINTS = 8;

/** Tried in turn on releases that share a name. None uses a version or a line, so that a bump renames nothing. */
const QUALIFIERS: ((release: Release) => string | undefined)[] = [
  ({ place }) => folderOf(place.file),
  ({ place }) => place.file,
  ({ namespace }) => namespace,
  ({ releaseName }) => releaseName,
  ...Array.from({ length: MAX_HINTS }, (_, index) => (release: Release) => release.hints?.[index]),
];

/** A name for each installation of one chart, no longer than it takes to tell them apart. */
export function nameEnvironments(releases: readonly Release[]): Map<Release, string> {
  const names = new Map<Release, string>();
  function settle(group: readonly Release[], label: string, notes: string[], [qualifier, ...rest] = QUALIFIERS): void {
    if (group.length === 1 || !qualifier) {
      const name = readable(notes.length === 0 ? label : `${label} (${notes.join(', ')})`);
      group.forEach((release, index) => names.set(release, index === 0 ? name : `${name} #${index + 1}`));
      return;
    }
    const parts = groupBy(group, qualifier);
    for (const [part, members] of parts) {
      // A file's path says its folder too.
      const fuller = parts.size > 1 && part ? [...notes.filter((note) => !part.startsWith(`${note}/`)), part] : notes;
      settle(members, label, fuller, rest);
    }
  }
  for (const [label, group] of groupBy(releases, (release) => release.label || release.place.file))
    settle(group, label, []);
  return names;
}
