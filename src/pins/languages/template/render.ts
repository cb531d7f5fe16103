import { CannotRun } from '../../../core/cannot-run.js';
import { NULL, Scalar, type Data } from '../../data/data.js';
import { asText, printed, Scale, type DataFunction } from '../../data/functions.js';
import { hasUnknown, isUnknown, member, unknown, unknownsIn } from '../../data/unknown.js';
import { embeddedLocator } from '../../data/yaml.js';
import { Assumptions } from './assumptions.js';
import { functions, isTruthy } from './functions.js';
import { Output, tooMuchOutput } from './output.js';
import {
  parseTemplate,
  type Block,
  type Delimiters,
  type Node,
  type Pipeline,
  type Template,
  type Term,
} from './parse.js';

const MAX_STEPS = 200_000;
const MAX_CALL_DEPTH = 50;

export interface RenderOptions {
  assumptions?: Assumptions;
  /** Beside and before the usual ones. */
  functions?: Readonly<Record<string, DataFunction>>;
  /** Named templates from other files. */
  defined?: ReadonlyMap<string, Template>;
}

interface Scope {
  template: Template;
  output: Output;
  dot: Data;
  /** Boxed, so that an assignment in a block reaches the declaration outside it. */
  variables: Map<string, { value: Data }>;
  depth: number;
}

/** Runs a Go template over data that may be partly unknown, and keeps track of where each piece of output came from. */
export function render(template: Template, dot: Data, options: RenderOptions = {}): Output {
  return new Renderer(template, options).run(template, dot, 0);
}

/** A template that is a string in a file. */
export function templateIn(holder: Scalar, delimiters?: Delimiters): Template {
  return parseTemplate(holder.text, embeddedLocator(holder), delimiters);
}

class Renderer {
  private steps = 0;
  private readonly scale = new Scale();
  private readonly assumptions: Assumptions;

  constructor(
    private readonly main: Template,
    private readonly options: RenderOptions,
  ) {
    this.assumptions = options.assumptions ?? new Assumptions();
  }

  run(template: Template, dot: Data, depth: number): Output {
    const output = new Output(template.locator);
    this.nodes(template.nodes, { template, output, dot, variables: new Map([['$', { value: dot }]]), depth });
    return output;
  }

  private nodes(nodes: readonly Node[], scope: Scope): 'break' | 'continue' | undefined {
    if (++this.steps > MAX_STEPS || scope.depth > MAX_CALL_DEPTH) {
      const place = this.main.locator(0);
      const limits = `${MAX_STEPS} steps or ${MAX_CALL_DEPTH} nested calls`;
      throw new CannotRun(
        'limit-exceeded',
        `A template in ${place.file} takes more than ${limits}. Simplify it.`,
        place,
      );
    }
    for (const node of nodes) {
      if (node.kind === 'text') scope.output.copy(node.text, node.offset);
      else if (node.kind === 'action') {
        const value = this.pipeline(node.pipeline, scope);
        if (node.pipeline.variables.length > 0) bind(node.pipeline, scope, [value]);
        else scope.output.insert(asText(value), node.offset);
      } else if (!('body' in node)) return node.kind;
      else {
        const jump = this.block(node, { ...scope, variables: new Map(scope.variables) });
        if (jump) return jump;
      }
    }
    return undefined;
  }

  private block({ kind, pipeline, body, otherwise }: Block, scope: Scope): 'break' | 'continue' | undefined {
    const value = this.pipeline(pipeline, scope);
    if (!this.decide(value, pipeline.source)) return this.nodes(otherwise, scope);
    if (kind !== 'range') {
      bind(pipeline, scope, [value]);
      return this.nodes(body, kind === 'with' ? { ...scope, dot: value } : scope);
    }
    for (const [key, item] of entriesOf(value)) {
      bind(pipeline, scope, pipeline.variables.length > 1 ? [key, item] : [item]);
      if (this.nodes(body, { ...scope, dot: item }) === 'break') break;
    }
    return undefined;
  }

  private decide(value: Data | undefined, source: string): boolean {
    return isUnknown(value) ? this.assumptions.holds(source) : isTruthy(value);
  }

  private pipeline({ commands, source }: Pipeline, scope: Scope): Data {
    let piped: Data | undefined;
    for (const [head, ...terms] of commands) {
      const name = head && functionName(head);
      if (name === undefined) piped = head ? this.term(head, scope) : NULL;
      else {
        const args = [...terms.map((term) => this.term(term, scope)), ...(piped ? [piped] : [])];
        piped = this.call(name, args, scope, source) ?? NULL;
      }
    }
    return piped ?? NULL;
  }

  private term(term: Term, scope: Scope): Data {
    if (term.kind === 'literal') return term.value;
    if (term.kind === 'function') return this.call(term.name, [], scope, term.name) ?? NULL;
    if (term.kind === 'group') return term.fields.reduce(member, this.pipeline(term.pipeline, scope)) ?? NULL;
    return term.fields.reduce(member, term.name === '.' ? scope.dot : scope.variables.get(term.name)?.value) ?? NULL;
  }

  private call(name: string, args: Data[], scope: Scope, source: string): Data | undefined {
    const [first = NULL, second = NULL, third] = args;
    switch (name) {
      case 'default':
        if (!isUnknown(second)) return isTruthy(second) ? second : first;
        if (!isTruthy(first)) return second;
        for (const what of unknownsIn(printed(second))) this.assumptions.defaulted.add(what);
        return first;
      case 'ternary':
        return this.decide(third, source) ? first : second;
      case 'tpl':
        return this.run(templateIn(asText(first)), second, scope.depth + 1).scalar();
      case 'include':
      case 'template': {
        const called = this.main.defined.get(printed(first)) ?? this.options.defined?.get(printed(first));
        return called ? this.run(called, second, scope.depth + 1).scalar() : unknown(`template ${printed(first)}`);
      }
    }
    const table = [this.options.functions ?? {}, functions].find((candidate) => Object.hasOwn(candidate, name));
    const known = table?.[name];
    if (!known || args.length < known.length) return args.find(isUnknown) ?? unknown(`the result of ${name}`);
    const result = known(...args);
    if (this.scale.isTooHeavy(result)) throw tooMuchOutput(this.main.locator);
    return result;
  }
}

/** Helm's `.Files.Get` is the one method that counts as a function. */
function functionName(term: Term): string | undefined {
  if (term.kind === 'function') return term.name;
  return term.kind === 'variable' && term.fields.join('.').endsWith('Files.Get') ? 'Files.Get' : undefined;
}

function bind({ variables, assigns }: Pipeline, scope: Scope, values: readonly Data[]): void {
  variables.forEach((name, index) => {
    const box = (assigns ? scope.variables.get(name) : undefined) ?? { value: NULL };
    box.value = values[index] ?? NULL;
    scope.variables.set(name, box);
  });
}

function entriesOf(data: Data): [key: Scalar, item: Data][] {
  if (Array.isArray(data)) return data.map((item, index) => [new Scalar(index), item]);
  if (data instanceof Scalar) return isUnknown(data) ? [[data, data]] : [];
  return [...data]
    .filter(([key]) => !hasUnknown(key))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, item]) => [new Scalar(key), item]);
}
