import { layersOf, looksLike, nameOf, type Call, type Engine, type Expr, type Value, type Write } from '../go/index.js';
import { callName, guessed } from './call.js';
import { PRINTS_TO } from './library.js';

/** Text that is written to a builder, a buffer or a hash is added to what that holds. */
export function writing(engine: Engine, call: Call, text: () => Value): Write[] | undefined {
  const { graph, places, objects, types } = engine;
  const { step, position, receiver } = call;
  const isMethod = receiver !== undefined && step.callee.kind === 'select' && guessed(engine, call, 'write');
  const writer = isMethod && 'base' in step.callee ? step.callee.base : PRINTS_TO.test(callName(call)) && step.args[0];
  const sink = writer ? sinkOf(writer) : undefined;
  if (!sink || sink.kind === 'global') return undefined;
  const pointer = graph.map(engine.value(sink, position.frame), (held) => {
    if (held.kind === 'operation' && looksLike('maker', held.name)) return held;
    if (held.kind !== 'pointer') return sink.kind === 'local' ? places.address(sink, position) : graph.nil;
    const type = objects.typeOf(held);
    return type && types.nameOf(type) === 'Builder' ? graph.make({ ...held, path: [...held.path, 'text'] }) : held;
  });
  return [{ pointer, value: (before) => graph.concat([before(), text()]) }];
}

/** What an encoder or a buffered writer writes to in the end. */
function sinkOf(writer: Expr): Expr {
  const made = writer.kind === 'local' ? writer.variable.initial : writer;
  const inner = made.kind === 'result' && looksLike('writer', nameOf(made.call.callee)) ? layersOf(made)[1] : undefined;
  return inner ? sinkOf(inner) : writer;
}
