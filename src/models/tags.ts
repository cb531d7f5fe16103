import { once } from '../core/memo.js';
import {
  fieldsOf,
  isExported,
  localType,
  pointee,
  sameNamed,
  tagValue,
  textOf,
  type CallStep,
  type Declaration,
  type Engine,
  type Field,
  type Site,
  type Type,
  type Value,
} from '../go/index.js';
import type { Inputs } from './inputs.js';
import { SETTING_TAGS } from './library.js';
import { valueTypeOf } from './value-types.js';

type Source = 'flag' | 'env';

/** A struct that a library fills, making up the names of the settings from those of the fields. */
interface Filled {
  source: Source;
  type: Type;
  prefix: string;
}

const DEEPEST_GROUP = 3;
/** go-arg's `arg:"-l,--log-level,env:LOG_LEVEL"`. */
const IN_ARG_TAG = { flag: /(?:^|,) *--([^,]+)/, env: /(?:^|,) *env:([^,]+)/ };

/** Settings that are declared by the fields of a struct and their tags. */
export class TaggedSettings {
  private readonly filled = once(() => this.engine.aside(() => this.findFilled()));

  constructor(
    private readonly engine: Engine,
    private readonly inputs: Inputs,
  ) {}

  of(owner: Type, name: string): Value | undefined {
    const { types, graph } = this.engine;
    const field = fieldsOf(types, owner).find((each) => each.name === name);
    const declaration = localType(owner)?.declaration;
    if (!field || !declaration) return undefined;
    const key = tagValue(field, 'annotation');
    if (key) return this.annotation(key, field);
    const isGroup = types.shape(field.type()).kind === 'struct';
    const isSkipped = !isExported(name) || tagValue(field, 'ignored') === 'true' || tagValue(field, 'kong') === '-';
    const filled = isGroup || isSkipped ? [] : this.filled().filter(({ type }) => sameNamed(type, owner));
    const settings = (['flag', 'env'] as const).flatMap((source) => {
      const made = filled.filter((each) => each.source === source).flatMap((each) => namesIn(each, field));
      const names = made.length > 0 ? made : [nameInTag(field, source)];
      const valueType = valueTypeOf(types, field.type());
      const shape = {
        source,
        valueType,
        site: siteOfField(declaration, field),
        default: firstTag(field, SETTING_TAGS.default),
      };
      return names
        .filter(Boolean)
        .map((each) =>
          graph.share(`tagged ${source} ${each}`, () =>
            graph.make({ kind: 'source', ...shape, name: each, args: () => [] }),
          ),
        );
    });
    return settings.length > 0 ? graph.either(name, settings) : undefined;
  }

  /** A field that reflection fills from the annotation in its tag. */
  private annotation(key: string, field: Field): Value {
    const { graph } = this.engine;
    const read = (name: 'has' | 'get'): Value =>
      graph.operation(name, this.inputs.member(this.inputs.object('Object'), 'Annotations'), graph.constant(key));
    return graph.choose(read('has'), read('get'), graph.constant(firstTag(field, SETTING_TAGS.default) ?? ''));
  }

  private findFilled(): Filled[] {
    const { usages } = this.engine;
    return ['envconfig', 'kong']
      .flatMap((library) => usages.after('\\b', library))
      .flatMap(({ calls }) => calls.flatMap((step) => this.filledBy(step)))
      .flatMap((each) => this.withGroups(each, 0));
  }

  private filledBy({ callee, args: [first, second], before }: CallStep): Filled[] {
    const { typing, origins } = this.engine;
    const called = callee.kind === 'global' ? `${callee.member.path}.${callee.member.name}` : '';
    if (first && /\/kong\.(?:Parse|New|Must)$/.test(called))
      return [{ source: 'flag', type: pointee(typing.of(first)), prefix: '' }];
    if (!first || !second || !/kelseyhightower\/envconfig\.(?:Must)?Process$/.test(called)) return [];
    return origins.framesOf(before.block.region).map((frame) => {
      const prefix = textOf(this.engine.value(first, frame));
      return { source: 'env', type: pointee(typing.of(second)), prefix: prefix ? `${prefix}_` : '' };
    });
  }

  private withGroups(filled: Filled, depth: number): Filled[] {
    const { types } = this.engine;
    const fields = depth < DEEPEST_GROUP ? fieldsOf(types, filled.type) : [];
    const groups = fields.flatMap((field) => {
      const own = filled.source === 'env' && !field.embedded ? `${nameIn(filled, field)}_` : undefined;
      const prefix = own ?? filled.prefix + (tagValue(field, 'prefix') ?? '');
      return this.withGroups({ ...filled, type: pointee(field.type()), prefix }, depth + 1);
    });
    return types.shape(filled.type).kind === 'struct' ? [filled, ...groups] : [];
  }
}

/** envconfig falls back on the name in the tag, without the prefix. */
function namesIn(filled: Filled, field: Field): string[] {
  const bare = filled.source === 'env' ? tagValue(field, 'envconfig')?.toUpperCase() : undefined;
  if (bare === undefined) return [nameIn(filled, field)];
  return bare.startsWith(filled.prefix.toUpperCase()) ? [bare] : [nameIn(filled, field), bare];
}

function nameIn({ source, prefix }: Filled, field: Field): string {
  const words = field.name.split(/(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u);
  if (source === 'flag') return prefix + (tagValue(field, 'name') ?? words.join('-').toLowerCase());
  const own = tagValue(field, 'envconfig') ?? words.join(tagValue(field, 'split_words') === 'true' ? '_' : '');
  return (prefix + own).toUpperCase();
}

function nameInTag(field: Field, source: Source): string {
  const inList = IN_ARG_TAG[source].exec(tagValue(field, 'arg') ?? '')?.[1];
  if (inList) return inList;
  const [name = ''] = firstTag(field, SETTING_TAGS[source])?.split(',') ?? [];
  return name === tagValue(field, 'envconfig') ? name.toUpperCase() : name;
}

function firstTag(field: Field, keys: readonly string[]): string | undefined {
  return keys.map((key) => tagValue(field, key)).find((value) => value !== undefined);
}

export function siteOfField({ file, syntax }: Declaration, { name, tag }: Field): Site {
  return { file, offset: syntax.start + syntax.text.indexOf(tag || name) };
}
