import type { Scan } from '../format.js';
import { resourcesIn, type Resource } from './resource.js';

const KIND =
  /kind["']?\s*:\s*(?:[&!]\S+\s+)?["']?(?:Application(?:Set)?|Helm(?:Release|Repository|Chart(?:Config)?)|OCIRepository|Kustomization)\b/;

export function holdsResources(path: string, text: string): boolean {
  return KIND.test(text) && !path.includes('templates/');
}

export async function readResources({
  files,
  claimed,
  attempt,
}: Omit<Scan, 'resources' | 'cluster'>): Promise<Resource[]> {
  const resources: Resource[][] = [];
  for (const file of claimed) {
    resources.push(await attempt(file, async () => resourcesIn((await files.documents(file)) ?? [], file)));
  }
  return resources.flat();
}
