import type { Files } from './files.js';
import type { Resource } from './manifests/resource.js';
import type { Release } from './release.js';

export interface Scan {
  files: Files;
  /** The Kubernetes objects that concern charts, as kustomize and Flux would apply them. */
  resources: readonly Resource[];
  /** The objects that `resources` may refer to, themselves included. */
  cluster: readonly Resource[];
  /** The files that this format claimed. */
  claimed: readonly string[];
  /** Runs `work`. If `file` turns out to be unreadable, records that and returns nothing, so that the scan goes on. */
  attempt: <T>(file: string, work: () => T[] | Promise<T[]>) => Promise<T[]>;
}

/** One tool's way of pinning charts. */
export interface Format {
  /** Whether this is one of the tool's own files. Formats that live in Kubernetes objects need none. */
  claims?: (path: string, text: string) => boolean;
  find(scan: Scan): Release[] | Promise<Release[]>;
}
