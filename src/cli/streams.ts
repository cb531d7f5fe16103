import { CannotRun } from '../core/cannot-run.js';
import { printable } from '../report/text.js';
import type { Format, Terminal } from './terminal.js';

interface Output {
  write(text: string): unknown;
  isTTY?: boolean;
}

/** The parts of `process` that the command line uses. */
export interface Streams {
  cwd: string;
  env: Readonly<Record<string, string | undefined>>;
  /** A function, because opening standard input costs start-up time. */
  stdin(): NodeJS.ReadableStream & { isTTY?: boolean; readableEnded?: boolean };
  stdout: Output;
  stderr: Output;
}

export function wantsColour(output: Output, env: Streams['env']): boolean {
  return output.isTTY === true && !env.NO_COLOR && env.TERM !== 'dumb';
}

export async function openTerminal(streams: Streams, format: Format): Promise<Terminal> {
  const { createHost } = await import('../host/create-host.js');
  const { cwd, env, stdout, stderr } = streams;
  const interactive = format === 'text' && stdout.isTTY === true && streams.stdin().isTTY === true;
  return {
    cwd,
    format,
    colour: wantsColour(stdout, env),
    host: createHost({ env, progress: (message) => stderr.write(`${printable(message.replace(/\s/g, ' '))}\n`) }),
    print: (text) => stdout.write(`${text}\n`),
    input: () => readInput(streams),
    ask: interactive ? (question) => ask(streams, question) : undefined,
  };
}

async function readInput(streams: Streams): Promise<Buffer> {
  if (streams.stdin().isTTY) throw new CannotRun('usage', 'Nothing is piped in. Pipe manifests in, or name a file.');
  const { buffer } = await import('node:stream/consumers');
  return buffer(streams.stdin());
}

async function ask(streams: Streams, question: string): Promise<string> {
  // After Ctrl-D no line will ever come, so every further question goes unanswered.
  if (streams.stdin().readableEnded) return '';
  const { createInterface } = await import('node:readline');
  streams.stdout.write(question);
  const lines = createInterface({ input: streams.stdin(), terminal: false });
  for await (const line of lines) {
    lines.close();
    return line;
  }
  return '';
}
