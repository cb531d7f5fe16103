import type { Evaluator } from '../go/evaluator.js';
import { shortName, type Declaration } from '../go/file.js';
import type { Term, Variable } from '../go/ir.js';
import { digestOf } from '../go/as-written.js';
import { sha256 } from '../host/cache.js';
import type { SlicePart } from './slice.js';

/** The functions and package-level values that an evaluation went through, so that a change can be laid at one. */
export function partsOf({ used, deciding }: Evaluator): SlicePart[] {
  return [...used]
    .filter(([{ file }]) => file.pkg.origin === 'local' || file.pkg.origin === 'vendor')
    .map(([declaration, terms]) => ({
      ...describe(declaration, terms),
      ...(declaration.kind === 'func' && !deciding.has(declaration) && { wiring: operators(terms) }),
    }));
}

function describe(declaration: Declaration, terms: ReadonlySet<Term>): SlicePart {
  const { file, syntax } = declaration;
  const numbers = new Map<Variable, number>();
  const signatures = [...terms].sort((a, b) => a.at - b.at).map((term) => signature(term, numbers));
  return {
    name: shortName(declaration),
    directory: file.pkg.directory,
    at: { file: file.path, line: file.line(syntax.start) },
    text: syntax.text,
    usedDigest: sha256(signatures.join('\n')).slice(0, 16),
    wholeDigest: digestOf(syntax),
  };
}

function operators(terms: ReadonlySet<Term>): string {
  return [...terms]
    .flatMap((term) => (term.kind === 'operation' ? [term.name] : []))
    .sort()
    .join(' ');
}

/** A term without its operands. Variables are numbered as they come, so that their names do not count. */
function signature(term: Term, numbers: Map<Variable, number>): string {
  switch (term.kind) {
    case 'constant':
      return JSON.stringify(term.value);
    case 'local':
      if (!numbers.has(term.variable)) numbers.set(term.variable, numbers.size);
      return `$${numbers.get(term.variable) ?? 0}`;
    case 'global':
      return term.member.name;
    case 'result': {
      const { callee } = term.call;
      return `${callee.kind === 'local' ? '' : signature(callee, numbers)}(${term.index})`;
    }
    default:
      return 'name' in term ? term.name : term.kind;
  }
}
