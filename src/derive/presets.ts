import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { load } from 'js-yaml';
import { packageFile } from '../core/package.js';

/** What a ledger needs to know about a well-known controller. */
export interface Preset {
  name: string;
  chart?: string;
  source: string;
  decisions: Record<string, string>;
  opaque?: string[];
  tag?: string;
  container?: string;
}

export function loadPresets(): Preset[] {
  return readdirSync(packageFile('presets'))
    .filter((file) => file.endsWith('.yml'))
    .sort()
    .map((file) => ({
      name: basename(file, '.yml'),
      ...(load(readFileSync(packageFile(`presets/${file}`), 'utf8')) as Omit<Preset, 'name'>),
    }));
}
