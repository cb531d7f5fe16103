// Errors are told apart by identity, type and reason. Their wording counts only where the code tests it.
import { once } from '../core/memo.js';
import {
  isError,
  isOpaque,
  pointee,
  sameNamed,
  selectMember,
  textOf,
  UNKNOWN,
  type Call,
  type Engine,
  type Outcome,
  type Type,
  type Value,
} from '../go/index.js';
import { ownCode } from './as-written.js';
import { argument, callName, yielding } from './call.js';
import { API_ERRORS, MAKES_ERROR, WRAPS_ERROR } from './library.js';

const LONGEST_CHAIN = 6;

/** Models of the functions that make, wrap and test errors. */
export function errorModel(engine: Engine, call: Call): Outcome | undefined {
  const { graph, typing, types, objects } = engine;
  const name = callName(call).replace(/^\w*errors\./, 'errors.');
  const arg = (index: number): Value => call.args[index]?.value() ?? graph.nil;
  const model = (value: () => Value): Outcome => yielding(engine, once(value));
  const some = (test: Test): Value => someInChain(engine, call, arg(0), test);
  const isOwn = (error: Value): boolean => {
    const type = pointee(objects.typeOf(error) ?? UNKNOWN);
    return type.kind === 'named' && type.declaration !== undefined;
  };
  const mayEqual = (error: Value): boolean =>
    error.kind === 'struct' || objects.selection(error, 'Is')?.kind === 'method';
  const hasReason = (reason: string): Value =>
    some({
      label: [`errors.Is${reason}`],
      holds: (error) => (error.kind === 'failure' ? error.reason === reason : isOwn(error) ? false : undefined),
    });
  const hasType = (type: Type): Value =>
    some({
      label: ['errors.As', graph.constant(types.nameOf(pointee(type)))],
      methods: ['As'],
      holds: (error) =>
        error.kind !== 'failure' && types.shape(type).kind === 'interface'
          ? undefined
          : sameNamed(objects.typeOf(error) ?? UNKNOWN, type),
    });
  if (MAKES_ERROR.test(name)) return model(() => failure(engine, call));
  if (WRAPS_ERROR.test(name))
    return model(() => graph.choose(graph.equal(arg(0), graph.nil), graph.nil, failure(engine, call)));
  if (name === 'errors.Joined') return model(() => joined(engine, argument(engine, call, 0)));
  if (API_ERRORS.test(call.path) && /^Is./.test(call.name)) return model(() => hasReason(call.name.slice(2)));
  const ignored = /^client\.Ignore(\w+)$/.exec(name)?.[1];
  if (ignored !== undefined) return model(() => graph.choose(hasReason(ignored), graph.nil, arg(0)));
  if (name === 'errors.Is')
    return model(() =>
      some({
        label: [name, arg(1)],
        holds: (error) => error === arg(1) || (mayEqual(error) ? undefined : false),
        methods: ['Is'],
      }),
    );
  if (name === 'errors.As') {
    const type = pointee(call.args[1]?.type() ?? UNKNOWN);
    return {
      ...model(() => hasType(type)),
      writes: () => [{ pointer: arg(1), value: () => unwrapped(engine, arg(0)) }],
    };
  }
  const { callee } = call.step;
  const wanted = name === 'errors.AsType' && callee.kind === 'index' ? typing.typeArgument(callee.key) : undefined;
  return wanted && { result: (index) => (index === 0 ? unwrapped(engine, arg(0)) : hasType(wanted)) };
}

/** A text that is about to be tested, with the words of an error in place of `err.Error()`. */
export function worded({ graph }: Engine, text: Value): Value {
  return graph.map(text, (leaf) => {
    const error = leaf.kind === 'operation' && leaf.op === 'method' && leaf.name === 'Error' ? leaf.args[0] : undefined;
    return error
      ? graph.map(error, (each) => (each.kind === 'failure' ? each.wording() : graph.method('Error', each)))
      : leaf;
  });
}

interface Test {
  /** The operation that stands for the test where the error is not known. */
  label: [name: string, ...args: Value[]];
  /** Undefined where that cannot be told. */
  holds(error: Value): boolean | undefined;
  /** The methods by which an error may answer the test itself. */
  methods?: string[];
}

function someInChain(engine: Engine, call: Call, error: Value, test: Test, depth = 0): Value {
  const { graph } = engine;
  const [name, ...args] = test.label;
  return graph.map(error, (leaf) => {
    const holds = leaf !== graph.nil && test.holds(leaf);
    if (holds) return graph.true;
    if (isOpaque(leaf) || depth === LONGEST_CHAIN) return graph.call(name, leaf, ...args);
    const own = ownCode(engine, engine.objects.typeOf(leaf) ?? UNKNOWN, test.methods ?? []);
    return causesOf(engine, call, leaf)
      .map((cause) => someInChain(engine, call, cause, test, depth + 1))
      .reduce(
        (earlier, found) => graph.or(earlier, found),
        holds === undefined || own.length > 0 ? graph.call(name, leaf, ...args, ...own) : graph.false,
      );
  });
}

/** Without the layers that only add wording. */
function unwrapped(engine: Engine, error: Value): Value {
  return engine.graph.map(error, (leaf) => {
    const cause = leaf.kind === 'failure' ? leaf.causes().at(-1) : undefined;
    return cause ? unwrapped(engine, cause) : leaf;
  });
}

function causesOf({ graph, objects, calls }: Engine, call: Call, error: Value): Value[] {
  if (error.kind === 'failure') return error.causes();
  const unwrap = objects.selection(error, 'Unwrap');
  if (unwrap?.kind !== 'method') return [];
  const method = graph.make({ kind: 'method', name: 'Unwrap', receiver: error, type: unwrap.owner });
  return calls.callBack(call, method, () => graph.nil).map((frame) => calls.returned(frame, 0));
}

function joined({ graph, collections }: Engine, errors: Value): Value {
  const causes = (): Value[] =>
    collections.visited(errors).map(({ item, guard }) => graph.choose(guard, item.value(), graph.nil));
  const wordingOf = (leaf: Value): Value => (leaf.kind === 'failure' ? leaf.wording() : leaf);
  const wording = (): Value => graph.concat(causes().map((cause) => graph.map(cause, wordingOf)));
  return graph.make({ kind: 'failure', causes, wording });
}

function failure({ graph, types }: Engine, { path, name, args }: Call): Value {
  const mayBeError = args.filter(
    (arg) =>
      isError(arg.type()) ||
      selectMember(types, arg.type(), 'Error')?.kind === 'method' ||
      ['foreign', 'unknown'].includes(types.shape(arg.type()).kind),
  );
  const wraps = (): boolean => name !== 'Errorf' || (textOf(args[0]?.value())?.includes('%w') ?? true);
  return graph.make({
    kind: 'failure',
    reason: API_ERRORS.test(path) ? name.replace(/^New/, '') : undefined,
    causes: () => (wraps() ? mayBeError.map((arg) => arg.value()) : []),
    wording: () =>
      graph.concat(
        args.map((arg) => graph.map(arg.value(), (leaf) => (leaf.kind === 'failure' ? leaf.wording() : leaf))),
      ),
  });
}
