import type { Format } from '../../format.js';
import { APPLICATION, APPLICATION_SET } from '../../manifests/resource.js';
import type { Release } from '../../release.js';
import { applicationSetReleases } from './application-set.js';
import { applicationReleases } from './application.js';

export const argo: Format = {
  async find(scan) {
    const releases: Release[][] = [];
    for (const resource of scan.resources) {
      if (resource.type === APPLICATION) {
        releases.push(await scan.attempt(resource.origin.file, () => applicationReleases(resource, scan.files)));
      }
      if (resource.type === APPLICATION_SET) {
        releases.push(await scan.attempt(resource.origin.file, () => applicationSetReleases(resource, scan)));
      }
    }
    return releases.flat();
  },
};
