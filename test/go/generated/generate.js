// Writes a small deciding function in Go from a seed, with one small edit to it and objects to run both on.
//
// A form is Go text with holes:
//   $kind     an expression or a statement of that kind
//   #x:kind   a new variable, which holes can use from the next `{`, `;` or line on. Without a kind, only the form does
//   ~x:kind   something in scope that can be read
//   @x:kind   something in scope that can be written
//   #x        any of these three again
import { EXPRESSIONS, FIELDS, SUMMARIES } from './expressions.js';
import { objectFrom } from './objects.js';
import { Random } from './random.js';
import {
  BRANCHES,
  CALLS,
  DECLARATIONS,
  HELPERS,
  JUMPS,
  LOOPS,
  SEARCHES,
  STATE,
  UPDATES,
  WRITES,
} from './statements.js';
import { nodesOf, sourceOf } from './tree.js';

const OBJECTS = 24;
const TOKEN = /(\$[a-zA-Z]+|[#~@][a-z]+(?::[a-zA-Z]\w*)?|[{;\n])/;
const RESULTS = ['string', 'string', 'string', '(string, error)', '(string, error)', 'bool', 'int'];
const FUNCTION_BODIES = { boolFunction: 'bool', stringFunction: 'string', parseFunction: '(int, error)' };
const ANSWERS = {
  string: ['return svc.Spec.Type', ''],
  '(string, error)': ['return svc.Spec.Type', ', nil'],
  int: ['return len(svc.Spec.Type', ')'],
  bool: ['return len(svc.Spec.Type', ')%2 == 0'],
};
const SCALARS = ['string', 'int', 'bool'];

/** `{ seed, tree, objects }`, where one node of the tree has an `edit`. */
export function generate(seed) {
  const random = new Random(seed);
  const writer = new Writer(random);
  const tree = writer.program();
  writer.edit(tree);
  return { seed, tree, objects: Array.from({ length: OBJECTS }, () => objectFrom(random)) };
}

class Writer {
  names = 0;

  constructor(random) {
    this.random = random;
  }

  program() {
    const { random } = this;
    // `depth` is how much deeper statements may nest, and `room` the same for expressions.
    let scope = { variables: [{ name: 'svc', kind: 'service' }], depth: 2, room: 2, loops: 0 };
    const helpers = random.some(0, random.chance(0.7) ? 1 : 2, () => this.helper(scope));
    const result = random.pick(RESULTS);
    scope = {
      ...withVariables(
        scope,
        helpers.map(({ declares }) => declares[0]),
      ),
      result,
    };
    const steps = [
      ...random.some(2, 3, () => (inner) => this.state(inner)),
      ...random.some(0, 1, () => (inner) => this.statement(inner)),
      (inner) => this.fill('statement', random.chance(0.75) ? LOOPS : BRANCHES, inner),
      ...helpers.map(
        ({ declares }) =>
          (inner) =>
            this.fill('statement', CALLS[declares[0].kind], inner),
      ),
      ...random.some(0, 1, () => (inner) => this.statement(inner)),
      (inner) => this.answer(inner),
    ];
    const decide = [`func decide(svc *api.Service) ${result} {\n`, this.sequence(steps, scope), '\n}'];
    return { kind: 'program', scope, parts: [...helpers.flatMap((helper) => [helper, '\n\n']), ...decide] };
  }

  /** Puts something else of its kind in the place of one node, or leaves a statement out. */
  edit(tree) {
    const nodes = nodesOf(tree).filter(({ kind }) => kind in EXPRESSIONS || kind === 'update' || kind === 'jump');
    const before = sourceOf(tree);
    for (let node; sourceOf(tree, true) === before;) {
      delete node?.edit;
      node = this.random.pick(nodes);
      const isDropped = !(node.kind in EXPRESSIONS) && this.random.chance(0.5);
      node.edit = isDropped ? { ...node, parts: [] } : this.node(node.kind, { ...node.scope, room: 0 });
    }
  }

  helper(scope) {
    const form = this.random.pick(HELPERS);
    const variables = form.includes('svc') ? scope.variables : [];
    return this.fill('helper', [form], { ...scope, variables, depth: 1, room: 1 });
  }

  state(scope) {
    const node = this.fill('statement', STATE, scope);
    for (const variable of node.leaves) variable.isState = true;
    return node;
  }

  /** Mostly one that shows every variable, since what no answer depends on is not tested. */
  answer(scope) {
    const [start, end] = ANSWERS[scope.result];
    if (this.random.chance(0.1)) return this.fill('return', JUMPS[scope.result], scope);
    const summaries = scope.variables
      .filter(({ kind }) => kind in SUMMARIES)
      .map(({ name, kind }) => ({
        kind: 'summary',
        scope,
        parts: [` + "|" + ${SUMMARIES[kind].replaceAll('#', name)}`],
      }));
    return { kind: 'return', scope, parts: [start, ...summaries, end] };
  }

  sequence(steps, outer) {
    let scope = outer;
    const parts = steps.flatMap((step) => {
      const node = step(scope);
      scope = withVariables(scope, node.leaves ?? []);
      return ['\n', node];
    });
    return { kind: 'block', scope: outer, parts };
  }

  statement(scope) {
    const { random } = this;
    if (scope.depth > 0 && random.chance(0.6)) {
      const mayLoop = scope.loops < 2 && random.chance(0.3);
      return this.fill('statement', mayLoop ? (random.chance(0.6) ? LOOPS : SEARCHES) : BRANCHES, scope);
    }
    return random.chance(scope.depth > 0 ? 0.5 : 0.1)
      ? this.fill('statement', DECLARATIONS, scope)
      : this.node('update', scope);
  }

  block(scope, ...last) {
    const steps = this.random.some(1, 2, () => (inner) => this.statement(inner));
    return this.sequence([...steps, ...last], { ...scope, depth: scope.depth - 1 });
  }

  node(kind, scope) {
    const { random } = this;
    if (kind in EXPRESSIONS) return this.expression(kind, scope);
    if (kind in FUNCTION_BODIES) {
      // Go does not say in which order an expression reads variables and makes calls, so these change nothing outside.
      const variables = scope.variables.map((variable) => ({ ...variable, isFixed: true }));
      const inner = { ...functionScope({ ...scope, variables }, FUNCTION_BODIES[kind]), isPure: true };
      const state = this.state(inner);
      const body = this.block(withVariables(inner, state.leaves), (last) =>
        this.fill('return', JUMPS[inner.result], last),
      );
      return { kind: 'body', scope: inner, parts: [state, body] };
    }
    switch (kind) {
      case 'procedure':
        return this.block({ ...functionScope(scope, ''), loops: scope.loops + 1 });
      case 'block':
        return this.block(scope);
      case 'loop':
      case 'mapLoop':
        // Nor does it say whether a loop over a map visits a key that the loop adds.
        return this.block({
          ...scope,
          depth: scope.depth + Number(scope.loops === 0),
          loops: scope.loops + 1,
          isInLoop: true,
          isInMap: scope.isInMap || kind === 'mapLoop',
        });
      case 'update':
        return this.fill(kind, !scope.isPure && !scope.isInMap && random.chance(0.04) ? WRITES : UPDATES, scope);
      case 'jump':
        return this.fill(kind, JUMPS[scope.isInLoop && random.chance(0.7) ? 'loop' : scope.result], scope);
      default:
        throw new Error(`There is no form for $${kind}.`);
    }
  }

  expression(kind, scope) {
    const { plain, nested } = EXPRESSIONS[kind];
    if (nested && scope.room > 0 && this.random.chance(0.35))
      return this.fill(kind, [...nested, plain[0]], scope, { ...scope, room: scope.room - 1 });
    // Little is learned from constants.
    const forms =
      nested && this.random.chance(0.85) ? [...plain.slice(1), ...plain.filter((form) => form[0] === '~')] : plain;
    return this.fill(kind, forms, scope, { ...scope, room: 0 });
  }

  /** A node from one of the forms that the scope has the variables for. */
  fill(kind, forms, scope, start = scope) {
    const { random } = this;
    // A write counts for most where it reaches the answer.
    const isNarrow = kind === 'update' && random.chance(0.8);
    const variables = scope.variables.map((each) => (isNarrow && !each.isState ? { ...each, isFixed: true } : each));
    const within = { ...scope, variables };
    const usable = forms.filter((form) => isPossible(form, within));
    const form = usable.length > 0 ? random.pick(usable) : (EXPRESSIONS[kind]?.plain[0] ?? '');
    const names = {};
    const draft = new Draft(kind, scope);
    for (const token of form.split(TOKEN)) {
      const [, sign, short, wanted] = /^([$#~@])(\w+):?(\w+)?$/.exec(token) ?? [];
      if (sign === '#') names[short] ??= draft.declare(`${short}_${(this.names += 1)}`, wanted);
      if (sign === '~' || sign === '@') names[short] = random.pick(random.late(placesIn(within, wanted, sign === '@')));
      draft.add(sign === '$' ? this.node(short, withVariables(start, draft.visible)) : sign ? names[short] : token);
    }
    return draft.finish();
  }
}

/** A form as far as it is filled in, and which of its variables Go has in scope there. */
class Draft {
  visible = [];
  waiting = [];
  line = '';
  braces = 0;

  constructor(kind, scope) {
    // It `leaves` some of what it `declares` to the statements after it.
    this.node = { kind, scope, parts: [], declares: [], leaves: [] };
  }

  declare(name, kind) {
    const isLeft = this.braces === 0 && kind !== 'label' && /^(?!if |for )[\w, ]*$/.test(this.line);
    const variable = { name, kind, isLeft };
    this.node.declares.push(variable);
    if (kind) this.waiting.push(variable);
    if (kind && isLeft) this.node.leaves.push(variable);
    return name;
  }

  add(part) {
    if (part === '\n') this.endLine();
    this.node.parts.push(part);
    if (typeof part !== 'string') return;
    this.line = part === '\n' ? '' : this.line + part;
    this.braces += part.split('{').length - part.split('}').length;
    if (part === '{' || part === ';') this.visible.push(...this.waiting.filter(({ isLeft }) => !isLeft));
  }

  finish() {
    if (this.node.kind !== 'helper') this.endLine();
    return this.node;
  }

  /** Go refuses a variable that is never read. */
  endLine() {
    const isInReach = ({ isLeft, kind }) => (this.braces > 0 ? !isLeft : isLeft || kind === 'label');
    const ready = this.waiting.filter(isInReach);
    this.waiting = this.waiting.filter(({ isLeft }) => isLeft && this.braces > 0);
    this.visible = [...new Set([...this.visible, ...ready])].filter((each) => this.braces > 0 || isInReach(each));
    const read = ready.filter(({ kind }) => kind !== 'label').map(({ name }) => name);
    if (read.length > 0) this.node.parts.push(`\n${read.map(() => '_').join(', ')} = ${read.join(', ')}`);
  }
}

function isPossible(form, scope) {
  const needs = [...form.matchAll(/([~@])[a-z]+:(\w+)/g)];
  if (form.includes('svc') && placesIn(scope, 'service').length === 0) return false;
  return needs.every(([, sign, wanted]) => placesIn(scope, wanted, sign === '@').length > 0);
}

/** For each variable that has something of a kind to read or write, the ways to name it. The newest is last. */
function placesIn(scope, wanted, isWritten = false) {
  return scope.variables.flatMap(({ name, kind, isFixed }) => {
    if (isWritten && (isFixed || !mayWrite(scope, kind, wanted))) return [];
    if (kind === 'action' && scope.isInMap) return [];
    if (kind === wanted) return [[name]];
    const fields = FIELDS[kind]?.[wanted];
    return fields && (!isWritten || SCALARS.includes(wanted)) ? [fields.map((field) => name + field)] : [];
  });
}

function withVariables(scope, variables) {
  return { ...scope, variables: [...scope.variables, ...variables] };
}

function functionScope(scope, result) {
  const variables = scope.variables.filter(({ kind }) => kind !== 'label' && kind !== 'action');
  return { ...scope, variables, result, depth: Math.min(scope.depth, 1) + 1, isInLoop: false };
}

function mayWrite({ isPure, isInMap, loops }, kind, wanted) {
  if (kind === 'index' || (isInMap && (wanted === 'set' || wanted === 'ownMap'))) return false;
  // A list that grows in a loop over itself, inside another, would soon fill the memory.
  if (wanted === 'list' && loops > 1) return false;
  return kind === 'portPointer' ? !isPure : kind !== 'service';
}
