import { leavesOf, looksLike, nameOf, textOf, type Frame, type Lowered, type Point, type Value } from '../go/index.js';
import { STAGED_GATES } from '../models/library.js';
import { siteOf, type Scan, type Sighting, type Task } from './scan.js';

const LISTS_GATES = /map\[[\w.]*(?:[fF]eature|[gG]ate)\w*\]|Register\(/;

/** The feature gates in the source's tables, and those that it registers one by one. */
export function gateTasks(scan: Scan): Task[] {
  return scan.code(LISTS_GATES, /[fF]eature|[gG]ate\b/).map((lowered) => () => listedIn(scan, lowered));
}

/** With no table, the gates may be listed in the default of the flag that sets them: `A=true,B=false`. */
export function gatesInDefault({ kind, name, default: initial = '', site }: Sighting): Sighting[] {
  const pairs = kind === 'flag' && looksLike('gates', name) ? [...initial.matchAll(/(\w+)=(true|false)\b/g)] : [];
  return pairs.map(([, gate = '', state]) => ({ kind: 'gate', name: gate, default: state, site }));
}

function listedIn(scan: Scan, { composites, calls }: Lowered): Sighting[] {
  const { engine } = scan;
  const inTables = composites.flatMap((table) => {
    const { elements, point } = table;
    const shape = engine.types.shape(table.type());
    return elements.flatMap(({ key }) =>
      key && shape.kind === 'map'
        ? gatesAt(scan, point, key.at, (frame) =>
            engine.domain.index(shape.key, () => engine.value(key, frame), siteOf(point, key.at)),
          )
        : [],
    );
  });
  const registered = calls.flatMap((call) => {
    const type = engine.typing.of(call.callee);
    if (!nameOf(call.callee).endsWith('Register') || !('path' in type) || !STAGED_GATES.test(type.path)) return [];
    const result = { kind: 'result', call, index: 0, at: call.at } as const;
    return gatesAt(scan, call.before, call.at, (frame) => engine.value(result, frame));
  });
  return [...inTables, ...registered];
}

function gatesAt(scan: Scan, point: Point, offset: number, gate: (frame: Frame) => Value | undefined): Sighting[] {
  const { region } = point.block;
  return scan
    .attempt(region.routine.declaration, ['gate'], () => [gate(scan.chains.frameOf(region, [])) ?? []].flat())
    .flatMap(leavesOf)
    .flatMap((leaf): Sighting[] => {
      if (leaf.kind !== 'source' || leaf.source !== 'gate') return [];
      const locked = leaf.args().some((arg) => textOf(arg) === 'locked') || undefined;
      return [{ kind: 'gate', name: leaf.name, default: leaf.default, locked, site: siteOf(point, offset) }];
    });
}
