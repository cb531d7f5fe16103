import type { Controller } from '../chart/controller.js';
import type { Manifest } from '../chart/types.js';
import type { Pin, WrittenValue } from '../pins/pin.js';
import type { Surface, SurfaceDifference } from '../surface/types.js';

/** What one pin installs. */
export interface Install {
  pin: Pick<Pin, 'file' | 'line' | 'environment' | 'skipsSchema'>;
  written: WrittenValue[];
  /** Undefined where the chart does not render. */
  manifests: Manifest[] | undefined;
  /** Those that run the controller's release, the likeliest to be the controller first. */
  containers: Controller[];
}

/** A release of a controller, as the repository installs it. */
export interface Version {
  chart: string;
  source: string;
  ref: string;
  commit: string;
  surface: Surface;
  installs: Install[];
}

/** A bump. Each install has the same index on both sides. */
export interface Move {
  before: Version;
  after: Version;
  difference: SurfaceDifference;
}
