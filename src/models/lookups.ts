import { once } from '../core/memo.js';
import {
  fieldsOf,
  isContext,
  isError,
  leavesOf,
  likelyName,
  looksLike,
  pointee,
  receiverType,
  UNKNOWN,
  type Call,
  type CallStep,
  type Declaration,
  type Engine,
  type Outcome,
  type Type,
  type Value,
  type Write,
} from '../go/index.js';
import { dataArguments, guessed, hintOf } from './call.js';
import type { Inputs } from './inputs.js';
import { ANSWER_AT, BARE_VERB, CONTROLLER_RUNTIME, OUTSIDE_FUNCTION } from './library.js';

const DEEPEST_FETCH = 5;
const MOST_FUNCTIONS = 80;

/** Calls that fetch from outside the process. */
export class Lookups {
  private readonly fetchers = new Map<Declaration, boolean>();

  constructor(
    private readonly engine: Engine,
    private readonly inputs: Inputs,
  ) {}

  /**
   * Whether a function of the source only fetches: it is handed no object, reaches a client, reads no annotation or
   * label, and gives back what it found rather than a verdict on it.
   */
  onlyFetches({ args, name }: Call, declaration: Declaration): boolean {
    const { types } = this.engine;
    if (!looksLike('fetch', name) && !args.some((arg) => isContext(arg.type()))) return false;
    const receiver = receiverType(types, declaration);
    const held = [
      ...args.map((arg) => arg.type()),
      ...fieldsOf(types, receiver ?? UNKNOWN).map((field) => field.type()),
    ];
    const [result] = this.results(declaration);
    if (!result || types.shape(result).kind === 'basic' || held.some((type) => this.holdsObject(type))) return false;
    const known = this.fetchers.get(declaration) ?? this.reachesClient(declaration);
    this.fetchers.set(declaration, known);
    return known;
  }

  outcome(call: Call): Outcome {
    const { engine, inputs } = this;
    const { graph } = engine;
    const target = targetOf(call);
    const kind = this.kindOf(call);
    const name = lookupName(call, kind);
    const args = (): Value[] => dataArguments(engine, call);
    const lookup = once(() => {
      if (!guessed(engine, call, 'fetch')) guessed(engine, call, 'clientPackage', call.path);
      return graph.make({ kind: 'source', source: 'lookup', name, site: call.site, args, isDirect: !call.declaration });
    });
    const isListed = !call.declaration && kind !== '' && !target && /client-go|listers|clientset/.test(call.path);
    const fill = (pointer: Value): Write[] => {
      const type = engine.objects.typeOf(pointer) ?? UNKNOWN;
      return pointer.kind === 'pointer' ? [{ pointer, value: () => inputs.root(type, 0, lookup()) ?? lookup() }] : [];
    };
    return {
      result: (index) => (index === 0 && isListed ? inputs.object(kind, lookup()) : this.result(call, lookup(), index)),
      writes: () => (target && looksLike('fetch', call.name) ? leavesOf(target.value()).flatMap(fill) : []),
    };
  }

  /** The error of a lookup is its second result, wherever the call returns it. Any other is a part of the answer. */
  private result({ step, path, receiver }: Call, lookup: Value, index: number): Value {
    const { graph, typing } = this.engine;
    const type = typing.results(step)[index];
    const isDeclared = type !== undefined && type.kind !== 'foreign' && type.kind !== 'unknown';
    const fails = isDeclared ? isError(type) : index > 0 || (receiver !== undefined && CONTROLLER_RUNTIME.test(path));
    if (fails) return graph.operation('result', lookup, graph.constant(Math.max(index, 1)));
    return index === 0 ? lookup : graph.field(`result${index + 1}`, lookup);
  }

  /** A clock that is handed in tells the same time as the standard library's. */
  clock(call: Call): Outcome {
    const { graph } = this.engine;
    const now = this.outcome({
      ...call,
      path: 'time',
      name: 'Now',
      receiver: undefined,
      declaration: undefined,
      args: [],
    });
    const value = (): Value => {
      const times = [now.result(0), ...dataArguments(this.engine, call)];
      return call.name === 'Now'
        ? now.result(0)
        : graph.apply('method', 'Sub', call.name === 'Since' ? times : times.reverse());
    };
    return { result: value };
  }

  /** The kind of thing that a call asks for, from its result, the pointer it fills or the client it goes through. */
  private kindOf(call: Call): string {
    const { declaration, receiver } = call;
    const given = targetOf(call)?.type();
    const filled = given?.kind === 'pointer' ? given : undefined;
    const type = (declaration && this.results(declaration)[0]) ?? filled;
    const held = type && 'element' in type ? pointee(type.element) : type;
    if (held?.kind === 'named') return held.name.replace(/List$/, '');
    const steps = hintOf(receiver?.type).split('.');
    const lister = steps
      .map((step) => /^(\w+?)(?:Namespace)?(?:Lister|Informer|Interface)$/.exec(step)?.[1])
      .findLast(Boolean);
    const plural = steps.length > 1 ? steps.at(-1) : undefined;
    return lister ?? (plural?.endsWith('s') ? singular(plural) : '');
  }

  private results(declaration: Declaration): Type[] {
    const type = this.engine.typing.ofDeclaration(declaration);
    return type.kind === 'func' ? type.results().filter((each) => !isError(each)) : [];
  }

  private holdsObject(type: Type): boolean {
    return this.engine.types.shape(type).kind !== 'map' && this.inputs.dataTypes.classify(type)?.role === 'object';
  }

  private reachesClient(start: Declaration): boolean {
    const { typing } = this.engine;
    const depths = new Map([[start, 0]]);
    let reaches = false;
    for (const [declaration, depth] of depths) {
      const { calls, references } = typing.lowered(declaration);
      if (references.some((expr) => expr.kind === 'select' && looksLike('keyReader', expr.name))) return false;
      reaches ||= calls.some((step) => this.isClientCall(step));
      if (depth === DEEPEST_FETCH || depths.size > MOST_FUNCTIONS) continue;
      for (const callee of calls.flatMap((step) => this.callees(step, reaches))) {
        if (!depths.has(callee)) depths.set(callee, depth + 1);
      }
    }
    return reaches;
  }

  private isClientCall({ callee, args }: CallStep): boolean {
    const { typing } = this.engine;
    if (callee.kind === 'global')
      return OUTSIDE_FUNCTION.test(`${callee.member.path}.${callee.member.name}`) && callee.member.path !== 'time';
    const selection = callee.kind === 'select' ? typing.selection(callee) : undefined;
    if (callee.kind !== 'select' || !selection || !('path' in selection.owner)) return false;
    const { path } = selection.owner;
    const isClient =
      selection.kind === 'foreign' ? looksLike('clientPackage', path) : looksLike('generatedClient', path);
    return isClient && (looksLike('fetch', callee.name) || args.some((arg) => isContext(typing.of(arg))));
  }

  /** Interfaces are looked behind only until a client is found, since that takes a search of the source. */
  private callees({ callee }: CallStep, isFound: boolean): Declaration[] {
    const { typing, usages } = this.engine;
    const named = typing.uninstantiated(callee);
    const selection = named.kind === 'select' ? typing.selection(named) : undefined;
    const direct =
      named.kind === 'global'
        ? typing.declarationOf(named)
        : selection?.kind === 'method'
          ? selection.declaration
          : undefined;
    const isSearched =
      !isFound && named.kind === 'select' && selection?.kind === 'abstract' && looksLike('fetch', named.name);
    const found = isSearched ? usages.implementations(selection.owner, named.name) : direct ? [direct] : [];
    return found.filter(
      ({ kind, file }) =>
        kind === 'func' && file.pkg.origin === 'local' && !looksLike('observerPackage', file.pkg.importPath),
    );
  }
}

/** The argument that a client writes its answer into. Options may be given by pointer too, and come after it. */
function targetOf({ path, name, args, declaration }: Call): Call['args'][number] | undefined {
  const index = !declaration && CONTROLLER_RUNTIME.test(path) ? ANSWER_AT.get(name) : undefined;
  const known = index === undefined ? undefined : args[index];
  return known ?? args.findLast((arg) => arg.type().kind === 'pointer' && !looksLike('options', hintOf(arg.type())));
}

function lookupName({ name, receiver, path }: Call, kind: string): string {
  if (!receiver && OUTSIDE_FUNCTION.test(`${path}.${name}`)) return `${likelyName(path)}.${name}`;
  const owner = kind || (hintOf(receiver?.type).split('.').at(-1) ?? '');
  return BARE_VERB.test(name) && owner ? `${owner}.${name}` : name;
}

function singular(plural: string): string {
  return plural === 'Endpoints' ? plural : plural.replace(/ies$/, 'y').replace(/(?<=ss)es$|(?<!s)s$/, '');
}
