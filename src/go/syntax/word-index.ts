import { remembered } from '../../core/values.js';
import type { GoFile } from './file.js';

/** Building the index costs about as much as this many passes through the source. */
const PASSES_BEFORE_INDEX = 60;

/** Narrows down the files that have a word: by a pass through them all at first, and by an index once that pays. */
export class WordIndex {
  private readonly passes = new Map<string, GoFile[]>();
  private index?: Map<string, GoFile[]>;

  constructor(private readonly files: GoFile[]) {}

  filesWith(text: string): GoFile[] {
    const word = (text.match(/\w+/g) ?? []).reduce(
      (longest, each) => (each.length > longest.length ? each : longest),
      '',
    );
    if (word === '') return this.files;
    if (this.passes.size >= PASSES_BEFORE_INDEX) return (this.index ??= this.build()).get(word) ?? [];
    return remembered(this.passes, word, () => this.files.filter((file) => file.mentions(word)));
  }

  private build(): Map<string, GoFile[]> {
    const index = new Map<string, GoFile[]>();
    for (const file of this.files) {
      for (const word of file.text.match(/\w+/g) ?? []) {
        const files = index.get(word);
        if (!files) index.set(word, [file]);
        else if (files.at(-1) !== file) files.push(file);
      }
    }
    return index;
  }
}
