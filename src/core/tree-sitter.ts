import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Language, Parser } from 'web-tree-sitter';
import { packageFile } from './package.js';

// Once for every grammar: a second start, while the first is under way, would replace the runtime beneath it.
await Parser.init();

/** A parser for the grammar that the build copied to `shipped`, or, before a build, that of the package. */
export async function startParser(shipped: string, inPackage: string): Promise<Parser> {
  const copy = packageFile(shipped);
  const grammar = existsSync(copy) ? copy : createRequire(import.meta.url).resolve(inPackage);
  return new Parser().setLanguage(await Language.load(readFileSync(grammar)));
}
