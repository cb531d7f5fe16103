import type { CannotRun } from '../core/cannot-run.js';
import type { Files } from './files.js';
import type { Cluster } from './manifests/cluster.js';
import type { Resource } from './manifests/resource.js';
import type { Release } from './release.js';
import type { Remote } from './remote.js';

export interface Reading {
  files: Files;
  /** Takes what lies in other repositories. */
  remotes: Remote[];
  /**
   * Runs `work`, which reads pins from `file`. If it cannot, records that and returns nothing, so that the scan goes
   * on. `related` lists the other files that the name of an affected chart may stand in.
   */
  attempt: <T>(file: string, work: () => T[] | Promise<T[]>, related?: () => readonly string[]) => Promise<T[]>;
}

export interface Failure {
  file: string;
  related: readonly string[];
  error: CannotRun;
  /** Nothing of its text is known, so it may concern any chart. */
  unread?: boolean;
}

export interface Scan extends Reading {
  /** The watched charts. Without, all are sought. */
  charts: readonly string[] | undefined;
  /** The Kubernetes objects that concern charts, as kustomize and Flux would apply them. */
  resources: readonly Resource[];
  /** Where their references lead. */
  cluster: Cluster;
  /** The files that this format claimed. */
  claimed: readonly string[];
  /** The releases in Kubernetes objects that this format renders. */
  findIn: (resources: readonly Resource[]) => Promise<Release[]>;
  /** Takes the manifests that this format fills in and applies, so that they are not read again as they stand. */
  templates: Set<string>;
}

/** One tool's way of pinning charts. */
export interface Format {
  /** Whether this is one of the tool's own files. Formats that live in Kubernetes objects need none. */
  claims?: (path: string, text: string) => boolean;
  find(scan: Scan): Release[] | Promise<Release[]>;
}
