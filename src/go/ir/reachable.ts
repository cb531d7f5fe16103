import type { Declaration } from '../syntax/file.js';
import type { Lowered } from './ir.js';
import type { Typing } from './typing.js';
import type { Usages } from './usages.js';

/** A declaration, with the functions and values of its own package that it names. */
export function* withNamed(typing: Typing, declaration: Declaration): Iterable<Declaration> {
  yield declaration;
  for (const expr of typing.lowered(declaration).references) {
    const named = expr.kind === 'global' ? typing.declarationOf(expr) : undefined;
    if (named && named.kind !== 'type' && named.file.pkg === declaration.file.pkg) yield named;
  }
}

/** A declaration, with every function and value of the repository that it may come to use. */
export function* reachableFrom(typing: Typing, usages: Usages, start: Declaration): Iterable<Declaration> {
  const denoted = (expr: Lowered['references'][number]): Declaration[] => {
    if (expr.kind === 'global') return [typing.declarationOf(expr) ?? []].flat();
    if (expr.kind !== 'select') return [];
    const selection = typing.selection(expr);
    if (selection?.kind === 'method') return [selection.declaration];
    return selection?.kind === 'abstract' ? usages.implementations(selection.owner, expr.name) : [];
  };
  const found = new Set([start]);
  for (const declaration of found) {
    yield declaration;
    for (const each of typing.lowered(declaration).references.flatMap(denoted))
      if (each.kind !== 'type' && ['local', 'vendor'].includes(each.file.pkg.origin)) found.add(each);
  }
}
