import { unique } from '../core/values.js';
import {
  fieldsOf,
  isExported,
  leavesOf,
  looksLike,
  nameOf,
  pointee,
  sameNamed,
  tagValue,
  type Declaration,
  type Field,
  type Type,
} from '../go/index.js';
import { printed } from '../models/defaults.js';
import { NAME_TAGS, VIPER_PACKAGE } from '../models/library.js';
import { siteOfField } from '../models/tags.js';
import { valueTypeOf } from '../models/value-types.js';
import { siteOf, type Scan, type Sighting, type Task } from './scan.js';

const DEEPEST_SECTION = 4;
const DECODES = /\.(?:Unmarshal|Decode)\w*\(/;
const DECODES_YAML = /yaml\.Unmarshal\w*\(/;

/** The settings of config files: the fields of the structs that those are decoded into, and keys that are asked for. */
export function configTasks(scan: Scan): Task[] {
  const { types, domain } = scan.engine;
  const tagged = scan
    .types(new RegExp(`[\` ](?:${NAME_TAGS.join('|')}):"`), 'configType')
    .filter((each) => domain.inputs.dataTypes.classify(types.declared(each))?.role === 'config')
    .filter((each) => !isWrapper(scan, each));
  const untagged = scan.types(/^[^`]*\bstruct\b[^`]*$/, 'configType', DECODES_YAML);
  const all = [...tagged, ...untagged.filter((each) => isDecodedBeside(scan, each))];
  const sections = new Set(
    all.flatMap((each) => fieldsOf(types, types.declared(each)).map((field) => declarationOf(scan, field.type()))),
  );
  return [
    ...all
      .filter((each) => !sections.has(each))
      .map((root) => () => (isLoaded(scan, root) ? settingsOf(scan, root, [root.name]) : [])),
    () => askedFor(scan),
  ];
}

/** One whose tags only repeat its Go names, around one that has names for people, is for a template or a dump. */
function isWrapper(scan: Scan, declaration: Declaration): boolean {
  const { types } = scan.engine;
  const fields = (each: Declaration): readonly Field[] => fieldsOf(types, types.declared(each));
  const isRenamed = (field: Field): boolean =>
    NAME_TAGS.some((tag) => ![field.name, '', '-'].includes(tagValue(field, tag)?.split(',')[0] ?? ''));
  const holdsRenamed = (field: Field): boolean => {
    const section = declarationOf(scan, field.type());
    return section !== undefined && looksLike('configType', section.name) && fields(section).some(isRenamed);
  };
  return !fields(declaration).some(isRenamed) && fields(declaration).some(holdsRenamed);
}

/** Without tags, only a call that decodes YAML into it tells a config file from the options of some function. */
function isDecodedBeside({ engine: { types, typing } }: Scan, declaration: Declaration): boolean {
  const { file } = declaration;
  return file.sections
    .filter((section) => section.keyword === 'func' && DECODES_YAML.test(file.textOf(section)))
    .flatMap((section) => file.declarations(section))
    .flatMap((each) => typing.lowered(each).calls)
    .some(
      ({ callee, args: [, target] }) =>
        target &&
        looksLike('decoder', nameOf(callee)) &&
        sameNamed(pointee(typing.of(target)), types.declared(declaration)),
    );
}

/** What is only ever encoded, such as the body of a request, is no config file. */
function isLoaded(scan: Scan, { name }: Declaration): boolean {
  const mentions = scan.engine.types.program.search(name, new RegExp(`\\b${name}\\b`));
  const makers = mentions.flatMap(({ section }) =>
    section.name && looksLike('defaults', section.name) ? section.name : [],
  );
  const users = makers.flatMap((maker) => scan.engine.types.program.search(maker, new RegExp(`\\b${maker}\\b`)));
  return [...mentions, ...users].some(({ file }) => DECODES.test(file.text));
}

function settingsOf(scan: Scan, declaration: Declaration, path: readonly string[]): Sighting[] {
  const { types, domain } = scan.engine;

  const owner = types.declared(declaration);
  const defaults = defaultsOf(scan, declaration);
  return fieldsOf(types, owner)
    .filter(({ name, tag }) => isExported(name) && !tag.includes(':"-"'))
    .flatMap((field): Sighting[] => {
      const { name, embedded } = field;
      const own = [...path, ...(domain.inputs.dataTypes.field(owner, name)?.path ?? [])];
      const section = declarationOf(scan, field.type());
      if (section)
        return own.length <= DEEPEST_SECTION && section !== declaration ? settingsOf(scan, section, own) : [];
      const site = siteOfField(declaration, field);
      return embedded ? [] : [{ kind: 'field', name: own.join('.'), default: defaults(name, field.type()), site }];
    });
}

/** What the functions that set defaults give each field: in a literal, which leaves the rest zero, or by assignment. */
function defaultsOf(scan: Scan, declaration: Declaration): (field: string, type: Type) => string | undefined {
  const { engine } = scan;
  const owner = engine.types.declared(declaration);
  const makers = scan.engine.types.program
    .search(declaration.name, new RegExp(`\\b${declaration.name}\\b`))
    .filter(({ section }) => section.keyword === 'var' || looksLike('defaults', section.name ?? ''))
    .flatMap(({ file, section }) => file.declarations(section))
    .filter(({ kind, name }) => kind !== 'type' && looksLike('defaults', name))
    .map((maker) => engine.typing.lowered(maker));
  const literals = makers.flatMap(({ composites }) => composites).filter((each) => sameNamed(each.type(), owner));
  const assignments = makers
    .flatMap(({ sets }) => sets)
    .filter(({ target }) => target.kind === 'select' && sameNamed(engine.typing.of(target.base), owner));
  return (field, type) => {
    const given = [
      ...literals.flatMap(({ elements, point }) =>
        elements.flatMap(({ name, value }) => (name === field ? { value, point } : [])),
      ),
      ...assignments.flatMap(({ target, value, before }) => (nameOf(target) === field ? { value, point: before } : [])),
    ];
    const texts = scan.attempt(declaration, [], () => {
      const values = given.map(({ value, point }) => {
        const frame = scan.chains.frameOf(point.block.region, []);
        return engine.memory.content(engine.value(value, frame), { frame, point });
      });
      const zero = literals.length > 0 && values.length === 0 ? [engine.objects.zero(type, true)] : [];
      const isDuration = valueTypeOf(engine.types, type) === 'duration';
      return [...values, ...zero].flatMap((value) =>
        value === engine.graph.nil ? [] : (printed(value, isDuration) ?? []),
      );
    });
    return unique(texts).length === 1 ? texts[0] : undefined;
  };
}

function declarationOf({ engine: { types } }: Scan, type: Type): Declaration | undefined {
  const held = type.kind === 'pointer' ? type.element : type;
  if (held.kind !== 'named') return undefined;
  const isWritten = ({ name, tag }: Field): boolean =>
    tag !== '' || (isExported(name) && looksLike('configType', held.name));
  return fieldsOf(types, held).some(isWritten) ? held.declaration : undefined;
}

/** `viper.GetString("key")`. */
function askedFor(scan: Scan): Sighting[] {
  const { engine } = scan;
  const calls = scan.code(/\.(?:Get|Is|String|Bool|Int)\w*\([^)]/, /viper|koanf/).flatMap((lowered) => lowered.calls);
  return calls.flatMap((call) => {
    const type = engine.typing.of(call.callee);
    if (!('path' in type) || !VIPER_PACKAGE.test(type.path)) return [];
    const { region } = call.before.block;
    const values = scan.attempt(region.routine.declaration, ['field'], () =>
      leavesOf(engine.value({ kind: 'result', call, index: 0, at: call.at }, scan.chains.frameOf(region, []))),
    );
    const keys = values.flatMap((value) => (value.kind === 'input' && value.role === 'config' ? value.path : []));
    return unique(keys).map((key): Sighting => ({
      kind: 'field',
      name: `config.${key}`,
      site: siteOf(call.before, call.at),
    }));
  });
}
