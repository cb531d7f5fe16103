import type { Place } from '../core/finding.js';
import { NULL, type Scalar } from './data/data.js';
import { hasUnknown } from './data/unknown.js';
import type { Values } from './values.js';

/** A chart in a chart repository or a registry. Any part may be missing or unknown. */
export interface RemoteChart {
  name: string;
  repository: string | undefined;
  /** Absent where the tool takes the latest. */
  version: Scalar | undefined;
  digest?: string;
}

/** A chart that is kept in this repository. Its dependencies are the pins. */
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
  chart: RemoteChart | LocalChart;
  releaseName?: string;
  namespace?: string;
  /** Why its pin cannot be trusted, as the end of "… cannot be read: ". */
  problem?: string;
  /** Its problem is an ordinary thing, unless the chart is watched. */
  quiet?: boolean;
  /** Other files in which a name that could not be worked out may stand. */
  related?: readonly string[];
  gather(values: Values): void | Promise<void>;
}

export type RemoteRelease = Release & { chart: RemoteChart };

/** A chart's name and repository, however a tool splits them: the name may be an `oci://` path or an archive's URL. */
export function remoteChart(repository: string | undefined, name: string, version: Scalar | undefined): RemoteChart {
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
