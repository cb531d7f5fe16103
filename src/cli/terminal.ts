import type { Host } from '../host/host.js';

export type Format = 'text' | 'json' | 'sarif' | 'junit' | 'markdown' | 'mermaid' | 'patch';

/** 0: holds. 1: a finding. 2: could not run. */
export type ExitCode = 0 | 1 | 2;

/** What a command gets instead of `process`. */
export interface Terminal {
  readonly cwd: string;
  readonly host: Host;
  readonly format: Format;
  readonly colour: boolean;
  /** Writes a line to standard output. */
  print(text: string): void;
  /** All of standard input. Throws CannotRun where that is a terminal. */
  input(): Promise<Buffer>;
  /** Asks a person. Absent where input is not a terminal. */
  readonly ask?: (question: string) => Promise<string>;
}

const JSON_VERSION = 1;

export function printJson(terminal: Pick<Terminal, 'print'>, document: object): void {
  terminal.print(JSON.stringify({ version: JSON_VERSION, ...document }, null, 2));
}
