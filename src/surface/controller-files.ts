import { groupBy } from '../core/values.js';
import { looksLike, type GoFile, type Program } from '../go/index.js';

const COMMAND_LINE_TOOL = /(?:^|\/)(?:\w*ctl|kubectl-[\w-]+|cmd\/plugin)\//;

/** The source's files, without its tools and the packages that only a command-line tool imports. */
export function controllerFiles({ files }: Program): GoFile[] {
  const own = files.filter(({ path }) => !looksLike('tooling', path));
  const tools = files.filter(({ path }) => COMMAND_LINE_TOOL.test(path));
  // Where the tool is the only program, the rest is a library, and may be all that the controller runs.
  if (tools.length === 0 || !own.some(({ packageName }) => packageName === 'main')) return own;
  const packages = groupBy(files, ({ pkg }) => pkg.importPath);
  const reachedFrom = (start: readonly GoFile[]): Set<string> => {
    const reached = new Set(start.map(({ pkg }) => pkg.importPath));
    for (const each of reached)
      for (const { imports } of packages.get(each) ?? []) for (const { path } of imports) reached.add(path);
    return reached;
  };
  const ofTools = reachedFrom(tools);
  const kept = reachedFrom(own.filter(({ pkg }) => !ofTools.has(pkg.importPath)));
  return own.filter(({ pkg }) => kept.has(pkg.importPath));
}
