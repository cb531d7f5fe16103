import { CannotRun } from '../../../core/cannot-run.js';
import type { Place } from '../../../core/finding.js';
import { concatenate, Encoded, NULL, Rendered, Scalar, type Data, type Locator } from '../../data/data.js';
import { MAX_COMPUTED_LENGTH } from '../../data/functions.js';
import { isWhollyUnknown, OTHER_KEYS } from '../../data/unknown.js';
import { parseDocuments } from '../../data/yaml.js';

interface Piece {
  /** Offset in the output. */
  start: number;
  /** Offset in the template. */
  offset: number;
  text: string;
  /** Absent for the template's own text. */
  inserted?: Scalar;
}

export function tooMuchOutput(locator: Locator): CannotRun {
  const place = locator(0);
  const message = `A template in ${place.file} makes more than ${MAX_COMPUTED_LENGTH / 2 ** 20} MiB. Simplify it.`;
  return new CannotRun('limit-exceeded', message, place);
}

/** What a template wrote, with the way back from each character to the line that it is owed to. */
export class Output {
  text = '';
  private readonly pieces: Piece[] = [];

  constructor(private readonly locator: Locator) {}

  copy(text: string, offset: number, inserted?: Scalar): void {
    if (text === '') return;
    this.pieces.push({ start: this.text.length, offset, text, inserted });
    this.text += text;
    if (this.text.length > MAX_COMPUTED_LENGTH) throw tooMuchOutput(this.locator);
  }

  insert(value: Scalar, offset: number): void {
    this.copy(value.text, offset, value);
  }

  scalar(): Scalar {
    const [first, second] = this.pieces.filter(({ text }) => text.trim() !== '');
    if (first?.inserted instanceof Encoded && !second) return new Encoded(this.text, first.inserted.data);
    const whole = concatenate(
      this.pieces.map(({ text, offset, inserted }) =>
        inserted?.located ? inserted : new Scalar(text, text, this.locator, offset),
      ),
    );
    return whole.located ? new Rendered(whole, (offset) => this.placeOf(offset)) : whole;
  }

  /** The output as one YAML value. */
  value(): Data {
    const whole = this.scalar();
    const [parsed = NULL] = isWhollyUnknown(whole) ? [whole] : this.documents();
    return parsed instanceof Scalar ? whole.with(parsed.value, parsed.text) : parsed;
  }

  documents(): Data[] {
    // An unknown that fills a line stands for keys that cannot be listed.
    const key = `${OTHER_KEYS}: `;
    const keyEnds: number[] = [];
    const text = this.text.replace(
      /^([ \t]*)(⟦[^⟦⟧]*⟧)(?=[ \t]*\r?$)/gm,
      (_, indent: string, what: string, offset: number) => {
        keyEnds.push(offset + indent.length + (keyEnds.length + 1) * key.length);
        return indent + key + what;
      },
    );
    const placeOf = (offset: number): Place =>
      this.placeOf(offset - keyEnds.filter((end) => end <= offset).length * key.length);
    try {
      return parseDocuments(text, this.locator(0).file, placeOf);
    } catch (error) {
      if (!(error instanceof CannotRun)) throw error;
      const offset = text.split('\n', (error.line ?? 1) - 1).reduce((sum, line) => sum + line.length + 1, 0);
      throw new CannotRun(error.code, `Once rendered, ${error.message}`, placeOf(offset));
    }
  }

  private placeOf(offset: number): Place {
    const index = this.pieces.findLastIndex(({ start }) => start <= offset);
    const piece = this.pieces[index];
    if (!piece) return this.locator(0);
    // In `v{{ .version }}` it is the inserted text that a bump edits.
    const isPrefix = !piece.inserted && /^[v^~=]$/.test(piece.text.slice(offset - piece.start));
    const inserted = (isPrefix ? this.pieces[index + 1] : piece)?.inserted;
    return inserted?.place ?? this.locator(piece.offset + (piece.inserted ? 0 : offset - piece.start));
  }
}
