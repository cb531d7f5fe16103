import { CannotRun } from '../../../core/cannot-run.js';
import { groupBy, unique, uniqueBy } from '../../../core/values.js';
import { Allowance } from '../../allowance.js';
import { at, itemsAt, mappingAt, textAt, textsAt, toJson, type Data, type Mapping } from '../../data/data.js';
import { folderOf, resolvePath, type Files, type ReadNow } from '../../files.js';
import type { Format } from '../../format.js';
import type { Release } from '../../release.js';
import { remoteEntries } from '../../remote.js';
import { everyBranch, labelUnder, type Assumptions } from '../../languages/template/assumptions.js';
import { isInstalled, settle, toReleases } from './release.js';
import { loadStates, type State } from './state.js';

const SHARED_SETTINGS = ['repositories', 'lockFilePath', 'namespace', 'kubeVersion', 'apiVersions'];
const MAX_LOADS = 1000;
/** Some helmfiles declare their environments only when they are asked for one. */
const ANOTHER = 'another-environment';

interface Entry {
  environment: string;
  assumptions: Assumptions;
  state: State;
  release: Mapping;
}

interface Helmfile {
  file: string;
  environments: string[];
  states: State[];
  entries: Entry[];
}

export const helmfile: Format = {
  claims: (path, text) =>
    (text.includes('releases') || text.includes('helmfile') || path.includes('helmfile')) &&
    /\.(?:ya?ml|gotmpl)$/.test(path) &&
    (/(?:^|\/)helmfile[^/]*$|(?:^|\/)helmfile\.d\/[^/]*$/.test(path) ||
      (/^(?:releases|helmfiles):/m.test(text) &&
        /^\s*(?:- )?(?:chart|path|inherit|defaultInherit|bases):/m.test(text))),

  async find({ files, claimed, attempt, remotes }) {
    const loaded: Helmfile[] = [];
    for (const file of claimed.filter((path) => !files.isExcluded(path))) {
      loaded.push(...(await attempt(file, async () => [await files.reading((read) => load(file, files, read))])));
    }
    for (const { settings, file } of loaded.flatMap(({ states }) => states))
      remotes.push(...remoteEntries(settings, ['helmfiles', 'bases'], file));
    const included = new Set(
      loaded.flatMap((each) => includedFiles(each).filter((path) => files.supersedes(each.file, path))),
    );
    // Helm keeps the repositories that one helmfile adds, so another may use them without listing them.
    const everywhere = repositoriesOf(loaded.flatMap(({ states }) => states));
    const releases: Release[][] = [];
    for (const root of loaded.filter(({ file }) => !included.has(file))) {
      releases.push(await attempt(root.file, () => releasesOf(root, everywhere, files)));
    }
    return releases.flat();
  },
};

function load(file: string, files: Files, read: ReadNow): Helmfile {
  const runsIn = (environment: string): Omit<Entry, 'release'>[] =>
    everyBranch((assumptions) => {
      const loads = new Allowance(MAX_LOADS, 'loads of a helmfile');
      return loadStates(file, { environment, files, read, loads, assumptions });
    }).flatMap(({ result, assumptions }) => result.map((state) => ({ environment, assumptions, state })));
  const byDefault = runsIn('default');
  const declared = [...byDefault, ...unlessInvalid(() => runsIn(ANOTHER))]
    .flatMap(({ state }) => [...mappingAt(state.settings, 'environments').keys()])
    .filter((name) => name !== ANOTHER);
  const environments = declared.length > 0 ? unique(declared) : ['default'];
  const runs = environments.flatMap((environment) => (environment === 'default' ? byDefault : runsIn(environment)));
  const entries = runs.flatMap((run) =>
    itemsAt(run.state.settings, 'releases')
      .map((written) => ({ ...run, release: settle(written, run.state, { files, read }) }))
      // Helmfile demands a name. Without one, this is some other tool's list of releases.
      .filter(({ release, state }) => release.has('name') && isInstalled(release, state)),
  );
  return {
    file,
    environments,
    states: runs.map(({ state }) => state),
    // Most releases are the same on every branch, but for when and whether they are installed.
    entries: uniqueBy(entries, (entry) => {
      const release = new Map([...entry.release].filter(([key]) => key !== 'needs' && key !== 'installed'));
      return `${entry.environment}\n${identity({ ...entry, release })}`;
    }),
  };
}

function unlessInvalid<T>(work: () => T[]): T[] {
  try {
    return work();
  } catch (error) {
    if (error instanceof CannotRun) return [];
    throw error;
  }
}

function includedFiles({ file, states }: Helmfile): string[] {
  const paths = states.flatMap((state) => [
    state.file,
    ...textsAt(state.settings, 'bases').flatMap((name) => resolvePath(folderOf(state.file), name) ?? []),
  ]);
  return paths.filter((path) => path !== file);
}

function repositoriesOf(states: readonly State[]): Map<string, string> {
  const entries = states.flatMap(({ settings }) => itemsAt(settings, 'repositories'));
  return new Map(entries.map((entry) => [textAt(entry, 'name') ?? '', textAt(entry, 'url') ?? '']));
}

async function releasesOf(root: Helmfile, everywhere: ReadonlyMap<string, string>, files: Files): Promise<Release[]> {
  const releases: Release[] = [];
  for (const same of groupBy(root.entries, identity).values()) {
    const isEverywhere = same.length === root.environments.length;
    for (const { environment, assumptions, state, release } of isEverywhere ? same.slice(0, 1) : same) {
      const name = textAt(release, 'name') ?? '';
      const repositories = new Map([...everywhere, ...repositoriesOf([state])]);
      const around = { files, repositories, locks: await locksOf(state, files) };
      const label = labelUnder(assumptions, isEverywhere ? name : `${name} in ${environment}`);
      releases.push(...toReleases(release, label, state, around));
    }
  }
  return releases;
}

/** Equal for a release that no environment changes. A templated values file may, so it counts as a change. */
function identity({ environment, state, release }: Entry): string {
  const written = toJson([release, ...SHARED_SETTINGS.map((key) => at(state.settings, key) ?? [])]);
  return [state.file, textAt(release, 'version'), written, written.includes('.gotmpl') ? environment : ''].join('\n');
}

async function locksOf({ file, settings }: State, files: Files): Promise<Data[]> {
  const named = textAt(settings, 'lockFilePath');
  const path =
    named === undefined ? file.replace(/(?:\.ya?ml)?(?:\.gotmpl)?$/, '.lock') : resolvePath(folderOf(file), named);
  return path !== undefined && files.has(path) ? itemsAt((await files.documents(path))?.[0], 'dependencies') : [];
}
