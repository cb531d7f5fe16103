import { posix } from 'node:path';
import { folderOf, inFolder } from '../../files.js';

export const VARIABLES = /\.tfvars(?:\.json)?$/;
const AUTOMATIC = /(?:^|\/)terraform\.tfvars(?:\.json)?$|\.auto\.tfvars(?:\.json)?$/;
const NOT_VARIABLES = /example|sample|backend/i;
const SHARED = /^(?:common|globals?|shared|secrets?)\./i;

/** Terraform loads some files by itself. Each other one is for `-var-file`, and so an environment or a part of each. */
export function environmentsOf(root: string, paths: readonly string[]): { name: string; paths: string[] }[] {
  const isAutomatic = (path: string): boolean => folderOf(path) === root && AUTOMATIC.test(path);
  const automatic = paths
    .filter(isAutomatic)
    .sort((a, b) => Number(a.includes('.auto.')) - Number(b.includes('.auto.')));
  const given = paths.filter((path) => !isAutomatic(path) && !NOT_VARIABLES.test(path.slice(root.length)));
  const isBelow = (path: string, other: string): boolean => path.startsWith(inFolder(folderOf(other), ''));
  const shared = given.filter(
    (path) => SHARED.test(posix.basename(path)) && given.some((other) => other !== path && isBelow(other, path)),
  );
  const named = given.filter((path) => !shared.includes(path));
  if (named.length === 0) return [{ name: root, paths: [...automatic, ...shared] }];
  return named.map((path) => ({
    name: path.replace(VARIABLES, ''),
    paths: [...automatic, ...shared.filter((common) => isBelow(path, common)), path],
  }));
}
