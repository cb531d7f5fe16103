import { unique, uniqueBy } from '../core/values.js';
import { likelyName, looksLike, type Program } from '../go/index.js';
import { LIBRARY_FLAGS, MAKES_UP_FLAGS, SHARED_HOSTS } from '../models/library.js';
import type { ModuleVersion } from '../source/files.js';
import type { Gap } from './types.js';

/** The modules that hold a part of the controller's own logic: those of its makers, or of its name, that it runs. */
export function ownModules(program: Program): ModuleVersion[] {
  const imports = program.files.flatMap((file) =>
    file.imports.filter(({ path }) => looksLike('controllerPackage', path)).map(({ path }) => ({ path, file })),
  );
  const modules = uniqueBy(imports, ({ path }) => path).flatMap(({ path, file }) => {
    const module = program.placeElsewhere(path, file)?.module;
    const own = program.modulePathOf(file);
    return module && !looksLike('clientPackage', module.path) && areRelated(module.path, own) ? [module] : [];
  });
  return uniqueBy(modules, ({ path }) => path);
}

/** The flags that a library may add, which the source does not spell out. */
export function libraryFlags(program: Program): string[] {
  const paths = [...new Set(program.files.flatMap(({ imports }) => imports.map(({ path }) => path)))];
  return LIBRARY_FLAGS.flatMap(([library, flags]) =>
    paths.some((path) => library.test(path)) ? flags.split(' ') : [],
  );
}

/** A library that makes up flags and variables from the fields of a struct may have any. */
export function unreadSettings({ files }: Program): Gap[] {
  const importers = files.filter(({ imports }) => imports.some(({ path }) => MAKES_UP_FLAGS.test(path)));
  const paths = importers.flatMap(({ path, imports }) => (looksLike('tooling', path) ? [] : imports));
  return unique(paths.flatMap(({ path }) => MAKES_UP_FLAGS.exec(path)?.[0] ?? [])).map((name) => ({
    name,
    why: 'it makes up flags and variables, which are not all known',
    kinds: ['flag', 'env'],
  }));
}

export function areRelated(module: string, own: string): boolean {
  const isNamesake = likelyName(module).length > 3 && likelyName(own).startsWith(likelyName(module));
  return isNamesake || (makerOf(module) !== undefined && makerOf(module) === makerOf(own));
}

/** `github.com/acme` or `acme.io`. */
function makerOf(path: string): string | undefined {
  const [host = '', owner = ''] = path.split('/');
  if (SHARED_HOSTS.test(host)) return undefined;
  return /^(?:github|gitlab|bitbucket|codeberg)\./.test(host) ? `${host}/${owner}` : host;
}
