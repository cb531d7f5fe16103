import { groupBy } from '../core/values.js';
import { readable } from './data/unknown.js';
import { folderOf } from './files.js';
import type { Release } from './release.js';

/** Tried in turn on releases that share a name. None uses a version or a line, so that a bump renames nothing. */
const QUALIFIERS: ((release: Release) => string | undefined)[] = [
  ({ place }) => folderOf(place.file),
  ({ place }) => place.file,
  ({ namespace }) => namespace,
  ({ releaseName }) => releaseName,
];

/** A name for each installation of one chart, no longer than it takes to tell them apart. */
export function nameEnvironments(releases: readonly Release[]): Map<Release, string> {
  const names = new Map<Release, string>();
  function settle(group: readonly Release[], name: string, [qualifier, ...rest] = QUALIFIERS): void {
    if (group.length === 1 || !qualifier) {
      group.forEach((release, index) => names.set(release, readable(index === 0 ? name : `${name} #${index + 1}`)));
      return;
    }
    const parts = groupBy(group, qualifier);
    for (const [part, members] of parts) settle(members, parts.size > 1 && part ? `${name} (${part})` : name, rest);
  }
  for (const [label, group] of groupBy(releases, (release) => release.label || release.place.file))
    settle(group, label);
  return names;
}
