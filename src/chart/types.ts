export interface ChartName {
  /** `https://…` for an index, `oci://…` for a registry; without the chart's name. */
  repository: string;
  chart: string;
}

export interface ChartRequest extends ChartName {
  /** Exact, or a range. */
  version: string;
  /** An OCI manifest digest, which beats the version. */
  digest?: string;
  /** A regular expression for the registry's tags among which a range chooses. */
  tagFilter?: string;
  /** Reads the chart, where it is kept in the user's repository. */
  local?: () => Promise<ChartFiles>;
}

/** A local chart: its archive, or its files by their paths in it, with the dependencies that it has no copy of. */
export type ChartFiles =
  Buffer | { files: Map<string, Buffer>; dependencies: { folder: string; request: ChartRequest }[] };

export interface Chart {
  name: string;
  version: string;
  appVersion?: string;
  /** `sha256:…` of the archive, wherever it is published. */
  digest: string;
  /** The path of the .tgz in the cache. */
  archive: string;
}

/** A chart version as its repository lists it. */
export interface Published {
  /** Undefined where only the archive can tell. */
  version: string | undefined;
  /** Of the archive that is served now. Undefined where only the archive can tell. */
  digest: string | undefined;
  download(): Promise<Buffer>;
}

/** One chart in an index or a registry. */
export interface Repository {
  /** The best of the published versions for a constraint; CannotRun where there is none. */
  resolve(constraint: string): Promise<string>;
  find(request: ChartRequest): Promise<Published>;
}

export type Manifest = Record<string, unknown>;
