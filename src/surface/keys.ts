import { fieldsOf, fullName, tagValue, type CallChain, type Frame } from '../go/index.js';
import { siteOfField } from '../models/tags.js';
import { handlingOf } from './handling.js';
import { KeyMaps, type KeyMap } from './key-maps.js';
import { KeyUses, type KeyUse } from './key-uses.js';
import { siteOf, type Scan, type Sighting, type Task } from './scan.js';
import type { Spelling } from './spelling.js';

const MENTIONS_KEYS = /[aA]nno\w*[[(),]|[lL]abel\w*[[()]|(?:Annotations|Labels)\b|Requirement\b/;
const WITH_DOMAIN = /^(?:\*|[a-z\d*][\w*-]*(?:\.[\w*-]+)+)\/[\w.*-]+$|^[a-z\d][\w-]*(?:\.[\w-]+)+\*$/;
const ANY_KEY = /^(?:[\w.-]+\/)?[A-Za-z\d][\w.-]*\*?$/;

/** The annotation and label keys that the source reads or writes. */
export function keyTasks(scan: Scan): Task[] {
  const maps = new KeyMaps(scan);
  const inCode = maps
    .spreadFrom(scan.code(MENTIONS_KEYS))
    .map((lowered) => () => new KeyUses(scan, maps, lowered).all().flatMap((use) => sightingsOf(scan, use)));
  return [...inCode, () => inTags(scan)];
}

/** Fields that reflection fills from the annotation in their tag. */
function inTags(scan: Scan): Sighting[] {
  const { types } = scan.engine;
  return scan.types(/[` ]annotation:"/).flatMap((declaration) =>
    fieldsOf(types, types.declared(declaration)).flatMap((field): Sighting[] => {
      const key = tagValue(field, 'annotation');
      const name = key?.includes('/') ? key : key && `*/${key}`;
      return name ? [{ kind: 'annotation', name, objects: ['Object'], site: siteOfField(declaration, field) }] : [];
    }),
  );
}

function sightingsOf(scan: Scan, use: KeyUse): Sighting[] {
  const { engine, speller } = scan;
  const spell = (frame: Frame): Spelling[] => {
    const value = engine.value(use.key, frame);
    return use.isTable ? speller.membersOf(value) : speller.of(value);
  };
  return scan.atEachCall(use.point, use.writes ? [] : ['annotation', 'label'], spell).flatMap(({ found, chain }) => {
    const inChain = use.maps(chain);
    const maps = inChain.length > 0 ? inChain : use.maps([]);
    for (const { unread } of use.writes ? [] : found) if (unread) scan.missConstant(unread, ['annotation', 'label']);
    const keys = withoutVaguer(found.map((each) => ({ ...each, text: inFamily(each.text, use) })));
    const about = keys.length > 0 ? described(scan, use, chain) : undefined;
    return maps.flatMap((map) =>
      keys.flatMap(({ text }) =>
        about && isKey(text, map) ? [{ ...about, kind: map.kind, name: text, objects: [map.object] }] : [],
      ),
    );
  });
}

/** A key is read deep in some parser. The place that helps is the one that hands it the key. */
function described(scan: Scan, use: KeyUse, chain: CallChain): Omit<Sighting, 'kind' | 'name'> {
  const top = chain.at(-1)?.call;
  const point = top?.before ?? use.point;
  const site = siteOf(point, top?.at ?? use.key.at);
  if (use.writes) return { site, writtenOnly: true };
  const { declaration } = point.block.region.routine;
  const readers = declaration.kind === 'func' ? [fullName(declaration)] : [];
  return { site, readers, ...(use.read && handlingOf(scan, use.read, use.point, chain)) };
}

function inFamily(text: string, { family = '%' }: KeyUse): string {
  return family.replace('%', () => text.replace(/[-./]$/, '$&*')).replace(/\*+/g, '*');
}

/** `*\/name` says nothing more where the prefix is known too. */
function withoutVaguer(spellings: readonly Spelling[]): Spelling[] {
  const isKnown = (ending: string): boolean =>
    spellings.some(({ text }) => !text.startsWith('*') && text.endsWith(ending));
  return spellings.filter(({ text }) => /\w/.test(text) && !(text.startsWith('*') && isKnown(text.slice(1))));
}

/** A key needs no domain, but then only a map that is surely an object's shows that it is one. */
function isKey(text: string, { isGuessed }: KeyMap): boolean {
  return WITH_DOMAIN.test(text) || (!isGuessed && ANY_KEY.test(text));
}
