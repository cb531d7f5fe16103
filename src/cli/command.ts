import type { ExitCode, Format, Terminal } from './terminal.js';

export interface OptionSpec {
  flags: string;
  description: string;
  required?: boolean;
  /** May be given several times; arrives as a list. */
  repeatable?: boolean;
}

/** Describes a command without loading its code, so that start-up pays only for the one that runs. */
export interface CommandSpec {
  /** The name and its arguments, in commander's notation. */
  usage: string;
  summary: string;
  options?: OptionSpec[];
  /** Besides text and json. */
  formats?: Format[];
  examples: string[];
  load(): Promise<{ default: Handler }>;
}

/** Gets the declared arguments in order, and the options by their camel-case names. CannotRun gives exit 2. */
export type Handler = (terminal: Terminal, args: never, options: never) => Promise<ExitCode>;
