import { at, itemsAt, scalarAt, textAt, type Data, type Scalar } from '../../data/data.js';
import { folderOf, inFolder, resolvePath, type Files } from '../../files.js';
import { admits, lockedVersion } from '../../lock.js';
import { remoteChart, type Release } from '../../release.js';

interface Dependency {
  name: Scalar;
  alias: string | undefined;
  chart: Release['chart'];
}

export async function metadataOf(folder: string, files: Files): Promise<Data | undefined> {
  return (await files.documents(inFolder(folder, 'Chart.yaml')))?.[0];
}

/** What installing the chart in `folder` installs besides. */
export async function dependencyReleases(installer: Release, folder: string, files: Files): Promise<Release[]> {
  return (await dependenciesOf(folder, files)).map(({ name, alias, chart }) => ({
    ...installer,
    format: 'chart',
    label: alias === undefined ? installer.label : `${installer.label} as ${alias}`,
    place: name.place ?? installer.place,
    chart,
    async gather(values) {
      values.from(installer.place.file);
      await installer.gather(values);
      await values.addDefaults(folder);
      values.narrow(alias ?? name.text);
    },
  }));
}

export async function dependenciesOf(folder: string, files: Files): Promise<Dependency[]> {
  const listed = async (name: string): Promise<Data[]> => {
    const path = inFolder(folder, name);
    return files.has(path) ? itemsAt((await files.documents(path))?.[0], 'dependencies') : [];
  };
  const declared = [...(await listed('Chart.yaml')), ...(await listed('requirements.yaml'))];
  if (declared.length === 0) return [];
  const locks = [...(await listed('Chart.lock')), ...(await listed('requirements.lock'))];
  const copies = await unpackedIn(inFolder(folder, 'charts'), files);

  return declared.flatMap((dependency, index) => {
    const name = scalarAt(dependency, 'name');
    if (!name) return [];
    // A lock has no aliases: it tells two entries of one chart apart by their order.
    const sameName = (other: Data | undefined): boolean => textAt(other, 'name') === name.text;
    const lock = locks.filter(sameName)[declared.slice(0, index).filter(sameName).length];
    const version = lockedVersion(scalarAt(dependency, 'version'), lock ? [lock] : []);
    const copy = copies.find(
      ({ metadata }) => sameName(metadata) && admits(version, textAt(metadata, 'version') ?? ''),
    );
    const chart = copy ? { folder: copy.folder } : chartOf(dependency, { name, version, lock }, folder, files);
    return chart ? [{ name, alias: textAt(dependency, 'alias'), chart }] : [];
  });
}

async function unpackedIn(charts: string, files: Files): Promise<{ folder: string; metadata: Data | undefined }[]> {
  const folders = files
    .under(charts)
    .filter((path) => path.endsWith('/Chart.yaml') && folderOf(folderOf(path)) === charts)
    .map(folderOf);
  return Promise.all(folders.map(async (folder) => ({ folder, metadata: await metadataOf(folder, files) })));
}

function chartOf(
  dependency: Data,
  { name, version, lock }: { name: Scalar; version: Scalar | undefined; lock: Data | undefined },
  folder: string,
  files: Files,
): Release['chart'] | undefined {
  const archive = `charts/${name.text}-${version?.text ?? ''}.tgz`;
  const beside = files.has(inFolder(folder, archive)) ? archive : `charts/${name.text}`;
  const written = textAt(dependency, 'repository') ?? `file://${beside}`;
  if (written.startsWith('file://')) {
    const path = resolvePath(folder, written.slice('file://'.length));
    return path === undefined ? undefined : { folder: path };
  }
  // `@stable` and `alias:stable` name a repository that someone's own Helm was told about.
  const repository = [written, textAt(at(lock, 'repository'))].find((url) => url?.includes('://'));
  return remoteChart(repository, name.text, version);
}
