import { at, itemsAt, scalarAt, textAt, type Data, type Scalar } from '../../data/data.js';
import { inFolder, resolvePath, type Files } from '../../files.js';
import { lockedVersion } from '../../lock.js';
import { remoteChart, type Release } from '../../release.js';

/** What installing the chart in `folder` installs besides. */
export async function dependenciesOf(installer: Release, folder: string, files: Files): Promise<Release[]> {
  const listed = async (name: string): Promise<Data[]> => {
    const path = inFolder(folder, name);
    return files.has(path) ? itemsAt((await files.documents(path))?.[0], 'dependencies') : [];
  };
  const declared = [...(await listed('Chart.yaml')), ...(await listed('requirements.yaml'))];
  if (declared.length === 0) return [];
  const locks = [...(await listed('Chart.lock')), ...(await listed('requirements.lock'))];

  return declared.flatMap((dependency, index) => {
    const name = scalarAt(dependency, 'name');
    if (!name) return [];
    const alias = textAt(dependency, 'alias');
    // A lock has no aliases: it tells two entries of one chart apart by their order.
    const sameName = (other: Data): boolean => textAt(other, 'name') === name.text;
    const lock = locks.filter(sameName)[declared.slice(0, index).filter(sameName).length];
    const chart = chartOf(dependency, name, lock, folder);
    if (!chart) return [];
    const release: Release = {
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
    };
    return [release];
  });
}

function chartOf(dependency: Data, name: Scalar, lock: Data | undefined, folder: string): Release['chart'] | undefined {
  const written = textAt(dependency, 'repository') ?? `file://charts/${name.text}`;
  if (written.startsWith('file://')) {
    const path = resolvePath(folder, written.slice('file://'.length));
    return path === undefined ? undefined : { folder: path };
  }
  // `@stable` and `alias:stable` name a repository that someone's own Helm was told about.
  const repository = [written, textAt(at(lock, 'repository'))].find((url) => url?.includes('://'));
  return remoteChart(repository, name.text, lockedVersion(scalarAt(dependency, 'version'), lock ? [lock] : []));
}
