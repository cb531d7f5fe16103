import { CannotRun } from '../core/cannot-run.js';
import { Program } from '../go/program.js';
import type { Host } from '../host/host.js';
import type { SourceFiles } from '../source/files.js';
import { functionAt, movedFunction } from './entries.js';
import type { Analysis } from './slice.js';
import type { DeriveOptions } from './types.js';

export class Analyser {
  private readonly program: Program;

  constructor(_host: Host, source: SourceFiles) {
    this.program = new Program(source, {});
  }

  analyse(entry: string, _options: DeriveOptions): Promise<Analysis> {
    const { name } = functionAt(this.program, entry) ?? movedFunction(this.program, entry);
    throw new CannotRun('derivation-failed', `${name} was found, but its inputs cannot be derived yet.`);
  }
}
