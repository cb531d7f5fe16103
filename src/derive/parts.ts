import { unique } from '../core/values.js';
import { digestOf, shortName, type Coverage, type Declaration, type Expr, type Variable } from '../go/index.js';
import { sha256 } from '../host/cache.js';
import type { SlicePart } from './analysis.js';

/** The functions and package-level values that an evaluation went through, so that a change can be laid at one. */
export function partsOf({ used, deciding }: Coverage): SlicePart[] {
  return [...used]
    .filter(([{ file }]) => file.pkg.origin === 'local' || file.pkg.origin === 'vendor')
    .map(([declaration, exprs]) => ({
      ...describe(declaration, exprs),
      ...(declaration.kind === 'func' && !deciding.has(declaration) && { wiring: operators(exprs) }),
    }));
}

function describe(declaration: Declaration, exprs: ReadonlySet<Expr>): SlicePart {
  const { file, syntax } = declaration;
  const numbers = new Map<Variable, number>();
  const signatures = [...exprs].sort((a, b) => a.at - b.at).map((expr) => signature(expr, numbers));
  return {
    name: shortName(declaration),
    directory: file.pkg.directory,
    at: { file: file.path, line: file.line(syntax.start) },
    text: syntax.text,
    usedDigest: sha256(signatures.join('\n')).slice(0, 16),
    usedLines: unique([...exprs].map(({ at }) => file.line(at))),
    wholeDigest: digestOf(syntax),
  };
}

function operators(exprs: ReadonlySet<Expr>): string {
  return [...exprs]
    .flatMap((expr) => (expr.kind === 'operation' ? [expr.name] : []))
    .sort()
    .join(' ');
}

/** An expression without its operands. Variables are numbered as they come, so that their names do not count. */
function signature(expr: Expr, numbers: Map<Variable, number>): string {
  switch (expr.kind) {
    case 'constant':
      return JSON.stringify(expr.value);
    case 'local':
      if (!numbers.has(expr.variable)) numbers.set(expr.variable, numbers.size);
      return `$${numbers.get(expr.variable) ?? 0}`;
    case 'global':
      return expr.member.name;
    case 'result': {
      const { callee } = expr.call;
      return `${callee.kind === 'local' ? '' : signature(callee, numbers)}(${expr.index})`;
    }
    default:
      return 'name' in expr ? expr.name : expr.kind;
  }
}
