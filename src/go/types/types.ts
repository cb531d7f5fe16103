import { once } from '../../core/memo.js';
import type { Declaration, GoFile } from '../syntax/file.js';
import { digestOf } from '../syntax/digest.js';
import { unquote, type Syntax } from '../syntax/syntax.js';
import type { Member, Program } from './program.js';

export interface NamedType extends Member {
  kind: 'named';
  /** Absent for a type of another module. */
  declaration?: Declaration;
  args: Type[];
}

export interface Field {
  name: string;
  embedded: boolean;
  tag: string;
  type(): Type;
}

export type Type =
  | NamedType
  | { kind: 'basic'; name: string }
  | { kind: 'pointer' | 'slice' | 'chan'; element: Type; isArray?: boolean }
  | { kind: 'map'; key: Type; element: Type }
  | { kind: 'func'; parameters(): Type[]; results(): Type[] }
  | { kind: 'struct'; fields: Field[] }
  | { kind: 'interface'; methods: Map<string, () => Type>; embeds: Type[] }
  /** Whatever a package that is not read gives back; `hint` is the name it was reached by. */
  | { kind: 'foreign'; path: string; hint: string }
  /** `parameter` is its place among the type parameters of a function. */
  | { kind: 'unknown'; parameter?: number };

/** Where a type is written: the file, and the types and type parameters declared around it. */
interface TypeScope {
  file: GoFile;
  names?: ReadonlyMap<string, Type>;
}

export const UNKNOWN: Type = { kind: 'unknown' };

const ANONYMOUS = 'struct@';
/** `name` in `name struct{`, `name: &struct{` or `name := []struct{`. */
const HOLDER = /(\w+)\s*(?::=?|=)?\s*(?:[&*]|\[\w*\]|map\[[\w.]+\]|(?:new|make)\()*$/;
const BASIC = /^(?:string|bool|byte|rune|error|uintptr|u?int(?:8|16|32|64)?|float(?:32|64)|complex(?:64|128))$/;

export function basic(name: string): Type {
  return { kind: 'basic', name };
}

export function isBasicName(name: string): boolean {
  return BASIC.test(name);
}

export function pointee(type: Type): Type {
  return type.kind === 'pointer' ? pointee(type.element) : type;
}

export function isAnonymous(type: Type): type is NamedType & { name: `${typeof ANONYMOUS}${string}` } {
  return type.kind === 'named' && type.name.startsWith(ANONYMOUS);
}

/** An anonymous struct goes by the field or the variable that it is written for. */
function holderName({ file, syntax }: Declaration): string {
  const line = file.text.slice(file.text.lastIndexOf('\n', syntax.start) + 1, syntax.start);
  const name = HOLDER.exec(line)?.[1];
  return name === undefined || name === 'return' ? 'anonymous' : name;
}

export function isError(type: Type): boolean {
  return type.kind === 'basic' && type.name === 'error';
}

/** Whether a constant in an interface has a type. Undefined where its value does not tell. */
export function literalFits(value: unknown, type: Type): boolean | undefined {
  const name = type.kind === 'basic' ? type.name : type.kind === 'named' && type.path === 'time' ? 'int' : undefined;
  if (name === undefined || name === 'error' || value === null) return undefined;
  const wanted = name === 'string' ? 'string' : name === 'bool' ? 'boolean' : 'number';
  return typeof value === 'number' && wanted === 'number' ? undefined : typeof value === wanted;
}

/** Whether both are the same named type, pointers aside. */
export function sameNamed(first: Type, second: Type): boolean {
  const [a, b] = [pointee(first), pointee(second)];
  return a.kind === 'named' && b.kind === 'named' && a.name === b.name && a.path === b.path;
}

export function tagValue(field: Field, key: string): string | undefined {
  return new RegExp(`(?:^|\\s)${key}:"([^"]*)"`).exec(field.tag)?.[1];
}

/** The parameters or results in a list, one for each name. */
export function parametersIn(list: Syntax | undefined): { name?: string; type?: Syntax; variadic: boolean }[] {
  if (list?.type !== 'parameter_list') return list ? [{ type: list, variadic: false }] : [];
  return list.children.flatMap((each) => {
    const shared = { type: each.get('type'), variadic: each.type.startsWith('variadic') };
    const names = each.all('name');
    return names.length > 0 ? names.map((name) => ({ ...shared, name: name.text })) : [shared];
  });
}

/** Turns type syntax into types. */
export class Types {
  private readonly shapes = new Map<Declaration, Type>();
  private readonly aliasing = new Set<Declaration>();

  constructor(readonly program: Program) {}

  resolve(syntax: Syntax | undefined, scope: TypeScope): Type {
    const inner = (role: string): Type => this.resolve(syntax?.get(role), scope);
    switch (syntax?.type) {
      case 'identifier':
      case 'type_identifier':
        return this.unqualified(syntax.text, scope);
      case 'qualified_type':
      case 'selector_expression': {
        const [pkg, name] = syntax.children;
        const path = this.program.importNamed(pkg?.text ?? '', scope.file);
        return path === undefined ? UNKNOWN : this.member({ path, name: name?.text ?? '', from: scope.file });
      }
      case 'generic_type': {
        const type = inner('type');
        const args = syntax.list('type_arguments').map((each) => this.resolve(each, scope));
        return type.kind === 'named' ? { ...type, args } : type;
      }
      case 'pointer_type':
        return { kind: 'pointer', element: this.resolve(syntax.children.at(-1), scope) };
      case 'slice_type':
      case 'array_type':
      case 'implicit_length_array_type':
        return { kind: 'slice', element: inner('element'), isArray: syntax.type !== 'slice_type' };
      case 'map_type':
        return { kind: 'map', key: inner('key'), element: inner('value') };
      case 'channel_type':
        return { kind: 'chan', element: inner('value') };
      case 'function_type':
      case 'method_elem':
      case 'func_literal':
      case 'function_declaration':
      case 'method_declaration':
        return this.signature(syntax, scope);
      case 'struct_type':
        return this.anonymous(syntax, scope);
      case 'interface_type':
        return this.interface(syntax, scope);
      case 'parenthesized_type':
      case 'type_elem':
        return this.resolve(syntax.children[0], scope);
      default:
        return UNKNOWN;
    }
  }

  declared(declaration: Declaration): Type {
    const { name, file, syntax } = declaration;
    if (syntax.type !== 'type_alias') {
      return { kind: 'named', path: file.pkg.importPath, name, from: file, declaration, args: [] };
    }
    if (this.aliasing.has(declaration)) return UNKNOWN;
    this.aliasing.add(declaration);
    const type = this.resolve(syntax.get('type'), { file });
    this.aliasing.delete(declaration);
    return type;
  }

  /** What a named type is made of. A type of another module stays as it is. */
  underlying(type: Type): Type {
    if (type.kind !== 'named' || !type.declaration) return type;
    const { declaration } = type;
    let shape = this.shapes.get(declaration);
    if (!shape) {
      this.shapes.set(declaration, UNKNOWN);
      const written = declaration.syntax.get('type');
      const scope = { file: declaration.file };
      shape =
        written?.type === 'struct_type' ? this.struct(written, scope) : this.underlying(this.resolve(written, scope));
      this.shapes.set(declaration, shape);
    }
    return shape;
  }

  /** The underlying type behind any pointers. */
  shape(type: Type): Type {
    return this.underlying(pointee(type));
  }

  /** A short name, without the package. */
  nameOf(type: Type): string {
    if ('element' in type) return this.nameOf(type.element);
    if (isAnonymous(type) && type.declaration) return holderName(type.declaration);
    return 'name' in type ? type.name : type.kind === 'foreign' ? type.hint : type.kind;
  }

  private unqualified(name: string, { file, names }: TypeScope): Type {
    const local = names?.get(name);
    if (local) return local;
    if (BASIC.test(name)) return basic(name);
    if (name === 'any') return { kind: 'interface', methods: new Map(), embeds: [] };
    const declaration = findUnqualified(this.program, name, file);
    return declaration?.kind === 'type' ? this.declared(declaration) : UNKNOWN;
  }

  private member(member: Member): Type {
    const declaration = this.program.find(member);
    if (!declaration) return { kind: 'named', ...member, args: [] };
    return declaration.kind === 'type' ? this.declared(declaration) : UNKNOWN;
  }

  private signature(syntax: Syntax, scope: TypeScope): Type {
    const listed = (role: string): (() => Type[]) =>
      once(() =>
        parametersIn(syntax.get(role)).map(({ type, variadic }): Type =>
          variadic ? { kind: 'slice', element: this.resolve(type, scope) } : this.resolve(type, scope),
        ),
      );
    return { kind: 'func', parameters: listed('parameters'), results: listed('result') };
  }

  /** A struct type without a name gets one, since stores to a field are looked for by its type. Alike ones are one type. */
  private anonymous(syntax: Syntax, scope: TypeScope): Type {
    const { file } = scope;
    const name = `${ANONYMOUS}${digestOf(syntax)}`;
    const declaration: Declaration = { kind: 'type', name, file, syntax, spec: syntax, index: 0, iota: 0 };
    this.shapes.set(declaration, this.struct(syntax, scope));
    return this.declared(declaration);
  }

  private struct(syntax: Syntax, scope: TypeScope): Type {
    return { kind: 'struct', fields: (syntax.children[0]?.children ?? []).flatMap((each) => this.fields(each, scope)) };
  }

  private fields(syntax: Syntax, scope: TypeScope): Field[] {
    const written = syntax.get('type');
    const tag = unquote(syntax.get('tag')?.text ?? '""');
    const names = syntax.all('name').map((name) => name.text);
    let resolved: Type | undefined;
    const type = (): Type => (resolved ??= this.resolve(written, scope));
    if (names.length > 0) return names.map((name) => ({ name, embedded: false, tag, type }));
    const name = (written?.text ?? '').replace(/\[.*/s, '').replace(/.*\./, '');
    const isPointer = syntax.ofType('*').length > 0;
    return [{ name, embedded: true, tag, type: isPointer ? () => ({ kind: 'pointer', element: type() }) : type }];
  }

  private interface(syntax: Syntax, scope: TypeScope): Type {
    const methods = syntax
      .ofType('method_elem')
      .map((each) => [each.get('name')?.text ?? '', () => this.resolve(each, scope)] as const);
    const embeds = syntax.ofType('type_elem').map((each) => this.resolve(each, scope));
    return { kind: 'interface', methods: new Map(methods), embeds };
  }
}

/** A name of the file's own package, or of one that it imports with a dot. */
export function findUnqualified(program: Program, name: string, file: GoFile): Declaration | undefined {
  return (
    file.pkg.find(name) ??
    file.imports
      .filter(({ alias }) => alias === '.')
      .map(({ path }) => program.find({ path, name, from: file }))
      .find(Boolean)
  );
}

export function isContext(type: Type): boolean {
  return (type.kind === 'named' || type.kind === 'foreign') && type.path === 'context';
}
