// What can be said of a decision that is too large to follow: some of its inputs, and nothing of its logic.
import {
  argsOf,
  isOp,
  leavesOf,
  shortName,
  survey,
  type Evaluator,
  type Frame,
  type Value,
  type ValueOf,
} from '../go/index.js';
import type { ControllerDomain } from '../models/controller-domain.js';
import type { SourceFiles } from '../source/files.js';
import type { Outputs } from './outputs.js';
import { digestOfFiles } from './unread-code.js';

const LARGEST_FALLBACK = 20;

/** The one result is unknown. It hangs on the whole source, so no two sources can be taken to decide alike. */
export function partialOutputs(source: SourceFiles, why: string) {
  return (evaluator: Evaluator, domain: ControllerDomain, frame: Frame): Outputs => {
    const { graph } = evaluator;
    const { declaration } = frame.routine;
    const met = survey(evaluator, frame);
    const read = [...domain.readings].filter(([, all]) => all.some(({ position }) => !position.frame.isWiring));
    const inputs = new FoundInputs(evaluator, domain).among([...met, ...read.map(([value]) => value)]);
    const site = { file: declaration.file, offset: declaration.syntax.start };
    const rest = graph.unresolved(
      shortName(declaration),
      `it may read more than is listed. ${why.replace(/\.$/, '')}`,
      site,
    );
    const result = graph.unknown('limit', graph.constant(digestOfFiles(source)), ...inputs, rest);
    return { results: [result], effects: [], fails: result };
  };
}

/** Cuts inputs loose from the computations around them, which would take too long to write out. */
class FoundInputs {
  private readonly known = new Map<Value, Value>();

  constructor(
    private readonly evaluator: Evaluator,
    private readonly domain: ControllerDomain,
  ) {}

  among(values: readonly Value[]): Value[] {
    const parts = new Set(values);
    for (const part of parts) for (const operand of operandsOf(part)) parts.add(operand);
    const inputs = [...parts].filter((part) => part.kind === 'input');
    const holders = new Set(inputs.flatMap(holdersOf));
    const fields = inputs.filter((input) => input.path.length > 0 && !isKeyMap(input) && !holders.has(nameOf(input)));
    const others = [...parts].filter((part) => part.kind === 'source' || isKeyRead(part) || isKeyTest(part));
    return [...new Set([...others, ...fields].map((value) => this.alone(value))), ...[...parts].filter(isFallback)];
  }

  private alone(value: Value): Value {
    const { readings } = this.domain;
    const alone = this.known.get(value) ?? this.stripped(value);
    this.known.set(value, alone);
    if (!readings.has(alone)) readings.set(alone, readings.get(value) ?? []);
    return alone;
  }

  private stripped(value: Value): Value {
    const { graph } = this.evaluator;
    if (value.kind === 'constant' || value.kind === 'external') return value;
    if (value.kind === 'input') return this.domain.detached(value);
    if (value.kind === 'choice') return graph.unknown('among', ...leavesOf(value).map((leaf) => this.alone(leaf)));
    if (value.kind === 'source')
      return value.source === 'lookup' || value.source === 'unresolved'
        ? graph.make({ ...value, args: () => [] })
        : value;
    const isKept = isKeyRead(value) || isKeyTest(value) || isOp(value, 'concat', 'format', 'key', 'field');
    return value.kind === 'operation' && isKept
      ? graph.apply(
          value.op,
          value.name,
          value.args.map((arg) => this.alone(arg)),
        )
      : graph.unknown('limit');
  }
}

function nameOf({ root, path }: Pick<ValueOf<'input'>, 'root' | 'path'>): string {
  return [root, ...path].join('.').replaceAll('[]', '');
}

function holdersOf({ root, path }: ValueOf<'input'>): string[] {
  return path.map((_, length) => nameOf({ root, path: path.slice(0, length) }));
}

function isKeyMap(value: Value | undefined): boolean {
  return (
    value?.kind === 'input' && value.role === 'object' && ['annotations', 'labels'].includes(value.path.at(-1) ?? '')
  );
}

function isKeyRead(value: Value): boolean {
  return isKeyMap(argsOf(value, 'get', 'has')[0]);
}

/** A test that picks keys out of a scan. */
function isKeyTest(value: Value): boolean {
  return isKeyMap(argsOf(argsOf(value, 'equal', 'call')[0], 'key')[0]);
}

/** The choice between a variable and the constant that takes its place, which is how its default is known. */
function isFallback(value: Value): boolean {
  const parts = new Set([value]);
  for (const part of parts) {
    if (parts.size > LARGEST_FALLBACK) return false;
    for (const operand of operandsOf(part)) parts.add(operand);
  }
  const [only, another] = [...parts].filter(({ kind }) => !['constant', 'choice', 'operation'].includes(kind));
  return value.kind === 'choice' && only?.kind === 'source' && only.source === 'env' && !another;
}

function operandsOf(value: Value): readonly Value[] {
  if (value.kind === 'choice') return [value.when, value.then, value.otherwise];
  return value.kind === 'operation' ? value.args : [];
}
