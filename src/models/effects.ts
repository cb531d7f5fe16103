import {
  isContext,
  isError,
  looksLike,
  UNKNOWN,
  type Call,
  type Engine,
  type Outcome,
  type Type,
  type Value,
} from '../go/index.js';
import { dataArguments, guessed, hintOf } from './call.js';
import { isPure } from './library.js';

/** Keeps the record of what a decision does through code that is not read. */
export class Effects {
  readonly world: Value;

  constructor(
    private readonly engine: Engine,
    private readonly countsSideEffects: boolean,
  ) {
    this.world = engine.objects.allocate(UNKNOWN, () => engine.graph.nil, undefined);
  }

  /** A call acts if it has the verb of a client. */
  ofKnown(call: Call, outcome: Outcome): Outcome {
    if (!asksClient(call)) return outcome;
    const operands = (): Value[] => (call.receiver ? dataArguments(this.engine, call) : [outcome.result(0)]);
    return this.recorded(call, outcome, call.name, operands);
  }

  /** A call that cannot be followed has a side effect if it is handed something and is not asked for an answer. */
  ofUnresolved(call: Call, outcome: Outcome): Outcome {
    const isData = (type: Type): boolean => !isContext(type) && !isError(type);
    const hasSideEffect =
      this.countsSideEffects &&
      call.step.discarded &&
      call.args.some((arg) => isData(arg.type())) &&
      !guessed(this.engine, call, 'report');
    if (asksClient(call) || !hasSideEffect) return this.ofKnown(call, outcome);
    return this.recorded(call, outcome, 'call', () => [outcome.result(0)]);
  }

  private recorded(call: Call, outcome: Outcome, name: string, operands: () => Value[]): Outcome {
    const { graph } = this.engine;
    if (call.position.frame.isWiring) return outcome;
    const verb = graph.constant(name + (hintOf(call.receiver?.type).endsWith('.Status') ? ' status' : ''));
    const value = (before: () => Value): Value => {
      guessed(this.engine, call, 'action');
      return graph.unknown('effect', before(), verb, ...operands());
    };
    return { ...outcome, writes: () => [...(outcome.writes?.() ?? []), { pointer: this.world, value }] };
  }
}

function asksClient({ receiver, args, path, name }: Call): boolean {
  return (
    (receiver !== undefined || args.some((arg) => isContext(arg.type()))) && !isPure(path) && looksLike('action', name)
  );
}
