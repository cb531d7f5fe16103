import { type Logger, pino } from 'pino';
import { messageOf } from '../core/cannot-run.js';
import { stringAt } from '../core/values.js';

export type Log = Logger;

/** None of these takes in a quote or a backslash, so a line of JSON stays one. There, a word may follow `\n`. */
const SECRETS = [
  /(?:\b|(?<=\\[nrt]))(?:gh[pousr]_|github_pat_)[\w.-]+/g,
  /(?:\b|(?<=\\[nrt]))eyJ[\w-]+\.[\w-]+\.[\w-]+/g,
  /(?<=authorization: \w+ )[\w+/=.-]+/gi,
  /(?<=:\/\/)[^\s/@"\\]+(?=@)/g,
];

/** A second line of defence: tokens are never meant to be in a message. */
export function redacted(text: string): string {
  return SECRETS.reduce((rest, secret) => rest.replace(secret, '[redacted]'), text);
}

/** One JSON object a line. */
export function createLog(level: string, print: (line: string) => void): Log {
  return pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      // An error's other members hold requests, with their headers, and whole webhook payloads.
      serializers: { err: (error: unknown) => ({ message: messageOf(error), stack: stringAt(error, 'stack') }) },
    },
    { write: (line) => print(redacted(line.trimEnd())) },
  );
}
