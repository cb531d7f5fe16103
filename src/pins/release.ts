import type { Place } from '../core/finding.js';
import { mappingAt, NULL, textAt, textsAt, type Data, type Scalar } from './data/data.js';
import { hasUnknown } from './data/unknown.js';
import type { Values } from './values.js';

/** A chart by its name and version. Any part may be missing or unknown. */
export interface NamedChart {
  name: string;
  repository: string | undefined;
  /** Absent where the tool takes the latest. */
  version: Scalar | undefined;
  digest?: string;
  tagFilter?: string;
  /** Its folder or archive, where it is kept in this repository. */
  path?: string;
}

/** A path in this repository, which has yet to be looked into. */
interface LocalChart {
  folder: string;
  /** Where nothing but a Chart.yaml would show that it is a chart. */
  mayBeManifests?: boolean;
}

/** One installation of a chart, as a format finds it. */
export interface Release {
  format: string;
  /** What the tool calls this installation. */
  label: string;
  /** Where it is declared. */
  place: Place;
  chart: NamedChart | LocalChart;
  releaseName?: string;
  namespace?: string;
  kubeVersion?: string;
  apiVersions?: string[];
  skipsSchema?: boolean;
  /** What may tell it from another installation with the same label, best first. Never a chart's version. */
  hints?: readonly string[];
  /** A key of its declaration that may change what is installed, for all we know. */
  strangeKey?: string;
  /** Why its pin cannot be trusted, as the end of "… cannot be read: ". */
  problem?: string;
  /** Not worth a mention, unless the chart is watched. */
  quiet?: boolean;
  /** A local chart that may only be named after the real one. It counts where no other has the name. */
  mayBeNamesake?: boolean;
  /** Other files in which a name that could not be worked out may stand. */
  related?: readonly string[];
  gather(values: Values): void | Promise<void>;
}

export type NamedRelease = Release & { chart: NamedChart };

/** The first key of a mapping that is not among `known`, which are separated by white space. */
export function strangeKey(data: Data | undefined, known: string): string | undefined {
  const keys = known.split(/\s+/);
  return [...mappingAt(data).keys()].find((key) => !keys.includes(key) && !hasUnknown(key));
}

/** Helm's `--kube-version` and `--api-versions`, which Argo CD, helmfile and kustomize spell alike. */
export function capabilitiesIn(data: Data | undefined): Pick<Release, 'kubeVersion' | 'apiVersions'> {
  const apiVersions = textsAt(data, 'apiVersions').filter((text) => !hasUnknown(text));
  return { kubeVersion: textAt(data, 'kubeVersion'), apiVersions: apiVersions.length > 0 ? apiVersions : undefined };
}

/** A chart's name and repository, however a tool splits them: the name may be an `oci://` path or an archive's URL. */
export function remoteChart(repository: string | undefined, name: string, version: Scalar | undefined): NamedChart {
  const [, path = name, digest] = /^(.*)@(sha256:[\da-f]+)$/.exec(name) ?? [];
  const whole = path.includes('://') || repository === undefined ? path : `${withScheme(repository)}/${path}`;
  const slash = whole.replace(/\/+$/, '').lastIndexOf('/');
  if (!whole.includes('://')) return { name: whole.slice(slash + 1), repository, version };
  const last = whole.slice(slash + 1).replace(/\/+$/, '');
  const [, chart = last, embedded] = /^(.+?)-(v?\d+\.\d+\.\d+.*)\.tgz$/.exec(last) ?? /^([^:]+):(.+)$/.exec(last) ?? [];
  const [, tag, versionDigest] = /^(?:(.*)@)?(sha256:[\da-f]+)$/.exec(version?.text ?? '') ?? [];
  return {
    name: chart,
    repository: whole.slice(0, slash),
    version: embedded === undefined ? (tag ? version?.with(tag) : version) : (version ?? NULL).with(embedded),
    digest: digest ?? versionDigest,
  };
}

/** A repository without a scheme is a registry path. */
function withScheme(repository: string): string {
  const url = repository.trim().replace(/\/+$/, '');
  return url.includes('://') || hasUnknown(url) ? url : `oci://${url}`;
}
