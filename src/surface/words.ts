import type { Program } from '../go/index.js';

const TOKEN = /\/\/.*|\/\*[^]*?\*\/|"(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\\n]|\\.)*'/g;
const LONGEST_NAMING = 300;
const WORD = /^[\w./%-]{1,200}$/;
/** Inside a template, a tag or a selector. */
const KEY = /[a-z\d][a-z\d-]*(?:\.[a-z\d-]+)+\/[\w.-]*\w/g;
/** A flag in a struct tag, a variable that a text expands, and a key without a domain in a selector. */
const NAMED = /(?<=^`\w+:"[^"]*--)\w[\w.-]*|(?<=\$\{?)[A-Z]\w+|(?<=^["`](?:\S*,)?)\w[\w.-]*(?=!?=\S*$)/g;
/** What stands before a key in a field path or a JSON pointer. */
const PATH_TO_KEY = /(?<![\w./])[\w./]{0,60}metadata[./](?:annotations|labels)[./]/g;
/** Up to the text. One that is handed to a function is in use, whatever becomes of the result. */
const DECLARED = /^\s*(?:const |var )?(\w+)(?: +[\w.]+)? +=[^=(][^(]*$/;

/**
 * The words and keys that the code spells out, found without parsing it. Whatever the analysis misses is among them.
 * The value of a constant that nothing mentions is left out, since nothing can read by it.
 */
export function wordsIn(program: Program): Set<string> {
  const words = new Set<string>();
  const declared = new Map<string, string[]>();
  for (const file of program.files) {
    for (const section of file.sections.filter(({ keyword }) => keyword !== 'import')) {
      const text = file.textOf(section);
      for (const { 0: token, index } of text.matchAll(TOKEN)) {
        const found = wordsOf(token);
        const mayBeUnused = section.keyword !== 'func' && found.length > 0 && token.includes('/');
        const name = mayBeUnused && DECLARED.exec(text.slice(text.lastIndexOf('\n', index) + 1, index + 1))?.[1];
        if (name) declared.set(name, [...(declared.get(name) ?? []), ...found]);
        else for (const word of found) words.add(word);
      }
    }
  }
  for (const [name, found] of declared) if (isMentioned(program, name)) for (const word of found) words.add(word);
  return words;
}

function wordsOf(token: string): string[] {
  if (!token.startsWith('"') && !token.startsWith('`')) return [];
  const text = token.slice(1, -1).replace(/\\+\./g, '.').replaceAll('~1', '/').replace(PATH_TO_KEY, '');
  if (WORD.test(text)) return [text.replace(/%[sv]|^--(?=\w)/g, '')];
  const named = token.length <= LONGEST_NAMING && /--|[$=]/.test(token) ? (token.match(NAMED) ?? []) : [];
  return [...named, ...(text.includes('/') ? (text.match(KEY) ?? []) : [])];
}

/** Whether a name stands in the code, comments aside, more than the once that declares it. */
function isMentioned(program: Program, name: string): boolean {
  const mention = new RegExp(`^(?![ \\t]*//).*\\b${name}\\b`, 'gm');
  let count = 0;
  return program.mentioning(name).some(({ text }) => (count += text.match(mention)?.length ?? 0) > 1);
}
