import type { Code } from './codes.js';
import type { Finding, Place } from './finding.js';
import { isRecord } from './values.js';

interface Circumstances extends Partial<Place> {
  /** Someone else's outage: the same input may work later. */
  transient?: boolean;
  cause?: unknown;
}

/** An expected reason for reaching no verdict (exit 2). Its message names the cause and the remedy. */
export class CannotRun extends Error {
  override readonly name = 'CannotRun';
  readonly code: Code;
  readonly file: string | undefined;
  readonly line: number | undefined;
  readonly transient: boolean;

  constructor(code: Code, message: string, { file, line, transient = false, cause }: Circumstances = {}) {
    super(message, { cause });
    this.code = code;
    this.file = file;
    this.line = line;
    this.transient = transient;
  }

  toFinding(): Finding {
    return { code: this.code, severity: 'error', message: this.message, file: this.file, line: this.line };
  }
}

/** Runs `work`, and points a failure that has no place of its own at the line that asked for the work. */
export async function blaming<T>({ file, line }: Place, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof CannotRun) || error.file !== undefined) throw error;
    throw new CannotRun(error.code, error.message, { file, line, transient: error.transient, cause: error.cause });
  }
}

/** Undefined in place of an expected failure. An outage still throws, since it says nothing about the input. */
export async function unlessCannotRun<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof CannotRun && !error.transient) return undefined;
    throw error;
  }
}

export function messageOf(error: unknown): string {
  return isRecord(error) && typeof error.message === 'string' ? error.message : String(error);
}

/** The `code` of a Node system error, such as ENOENT. */
export function systemCode(error: unknown): string | undefined {
  return isRecord(error) && typeof error.code === 'string' ? error.code : undefined;
}
