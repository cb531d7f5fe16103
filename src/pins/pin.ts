import type { ChartFiles } from '../chart/types.js';
import type { Finding, Place } from '../core/finding.js';

/** One place where the repository installs a chart at a version. */
export interface Pin {
  chart: string;
  /** As written: exact, or a range. */
  version: string;
  /** `https://…` for an index and `oci://…` for a registry, without the chart's name; `file://path` for a local chart. */
  repository: string;
  /** Where the version is written. */
  file: string;
  line: number;
  /** The tool whose file this is. */
  format: string;
  /** Tells this installation from others of the same chart, in words that a person knows. */
  environment: string;
  releaseName?: string;
  namespace?: string;
  /** An OCI manifest digest, which beats the version. */
  digest?: string;
  /** A regular expression for the tags among which a range chooses. */
  tagFilter?: string;
  /** What its tool tells Helm about the cluster. */
  kubeVersion?: string;
  apiVersions?: string[];
  /** Its tool does not hold the values to the chart's schema. */
  skipsSchema?: true;
  /** Reads a chart that is kept in the repository. */
  local?: () => Promise<ChartFiles>;
  /** Reads this installation's values from wherever its tool keeps them. */
  values(): Promise<PinValues>;
  /** Each scalar of those values, with its place. */
  written?: () => Promise<WrittenValue[]>;
}

export interface WrittenValue {
  path: (string | number)[];
  text: string;
  place: Place | undefined;
}

export interface PinValues {
  /** Merged in the tool's order of precedence, without the chart's defaults. */
  values: Record<string, unknown>;
  /** Values that apply only where the chart has no default. */
  fallbacks?: Record<string, unknown>;
  /** The repository's files that they came from or would come from. */
  files: string[];
  /** What only a cluster knows, each in a few words: "Secret lb-values". */
  unknown: string[];
}

export interface PinScan {
  pins: Pin[];
  /** `unreadable-pin` findings. */
  findings: Finding[];
}

/** A file and a path in it that hold a chart version or a source tag, for what no format covers. */
export interface PinPointer {
  file: string;
  /** Dotted, with `[0]` for a list item. */
  path: string;
  /** With it the text is a chart version; without it, a source tag. */
  repository?: string;
  valueFiles?: readonly string[];
}
