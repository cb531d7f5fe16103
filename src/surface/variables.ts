import { fallbackOf } from '../derive/fallbacks.js';
import { Slicer } from '../derive/slicer.js';
import { endOf, looksLike, type CallChain, type CallStep, type Expr, type Frame, type Point } from '../go/index.js';
import { printed } from '../models/defaults.js';
import { READS_VARIABLE } from '../models/library.js';
import { siteOf, type Scan, type Sighting, type Task } from './scan.js';

/** Where a variable's name is given, and how to learn its default there. */
interface Naming {
  name: Expr;
  point: Point;
  defaultIn: (frame: Frame, chain: CallChain, name: string) => string | undefined;
}

/** The environment variables that the source reads. */
export function variableTasks(scan: Scan): Task[] {
  const isRead = ({ callee }: CallStep): boolean =>
    callee.kind === 'global' && READS_VARIABLE.test(`${callee.member.path}.${callee.member.name}`);
  const namings = scan
    .code(/\.(?:Getenv|LookupEnv)\(/)
    .flatMap(({ calls }) => calls.filter(isRead))
    .flatMap((call) => namingsOf(scan, call));
  return [...new Map(namings.map((naming) => [naming.name, naming])).values()].map(
    (naming) => () => sightingsOf(scan, naming),
  );
}

function sightingsOf(scan: Scan, { name, point, defaultIn }: Naming): Sighting[] {
  const { engine, speller } = scan;
  const spell = (frame: Frame): ReturnType<typeof speller.of> =>
    scan.isReached(frame, point) ? speller.of(engine.value(name, frame)) : [];
  return scan.atEachCall(point, ['env'], spell).flatMap(({ found, chain }) => {
    const top = chain.at(-1)?.call;
    const site = siteOf(top?.before ?? point, top?.at ?? name.at);
    return found.map(({ text }) => {
      const [initial] = scan.attempt(point.block.region.routine.declaration, [], () => [
        defaultIn(scan.chains.frameOf(point.block.region, chain), chain, text),
      ]);
      return { kind: 'env', name: text, default: initial, site };
    });
  });
}

/** A name that is read from a struct, as in `os.Getenv(v.Name)`, is given where such a struct is made. */
function namingsOf(scan: Scan, call: CallStep): Naming[] {
  const { typing } = scan.engine;
  const [name] = call.args;
  if (!name) return [];
  const selection = name.kind === 'select' ? typing.selection(name) : undefined;
  const literals = selection?.kind === 'field' ? scan.usages.literalsOf(selection.owner, selection.field.name) : [];
  const registered = literals.flatMap(({ elements, point }): Naming[] => {
    const given = elements.find((each) => selection?.kind === 'field' && each.name === selection.field.name);
    const initial = elements.find((each) => looksLike('gateDefault', each.name ?? ''));
    const defaultIn = (frame: Frame): string | undefined =>
      initial && printed(scan.engine.value(initial.value, frame), false);
    return given ? [{ name: given.value, point, defaultIn }] : [];
  });
  if (registered.length > 0) return registered;
  return [{ name, point: call.before, defaultIn: (frame, chain, text) => fallback(scan, call, frame, chain, text) }];
}

/** What takes the variable's place in the result of the helper that is given its name, or in the variable that gets it. */
function fallback(scan: Scan, read: CallStep, frame: Frame, chain: CallChain, name: string): string {
  const { engine } = scan;
  const top = chain.at(-1)?.call;
  const { block } = read.before;
  const holder = [...scan.flowsIn(block.region.routine).exprs].find(
    (expr) => expr.kind === 'local' && expr.variable.initial.kind === 'result' && expr.variable.initial.call === read,
  );
  const value = top
    ? engine.value(
        { kind: 'result', call: top, index: 0, at: top.at },
        scan.chains.frameOf(top.before.block.region, []),
      )
    : holder?.kind === 'local' && holder.variable.assigned && engine.value({ ...holder, point: endOf(block) }, frame);
  if (!value) return '';
  const logic = new Slicer(engine, { frame, point: read.before }).slice({ results: [value], effects: [] });
  const setting = logic.terms.findIndex((term) => term.op === 'input' && term.input.root === name);
  return fallbackOf(logic, logic.terms.keys(), setting) ?? '';
}
