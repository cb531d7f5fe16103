#!/usr/bin/env node
import { fstatSync, writeFileSync } from 'node:fs';
import { messageOf, systemCode } from '../core/cannot-run.js';
import { runCli } from './program.js';

/** A report that is lost must not look like a pass. A reader such as `head` may leave early, though. */
function outputFailed(error: unknown): void {
  if (systemCode(error) === 'EPIPE' || process.exitCode === 2) return;
  process.exitCode = 2;
  process.stderr.write(`The report cannot be written: ${messageOf(error)}. Make room, or send it elsewhere.\n`);
}

/** Node's own stream takes a partial write to a file for a whole one. */
function writeToFile(text: string): void {
  try {
    writeFileSync(process.stdout.fd, text);
  } catch (error) {
    outputFailed(error);
  }
}

process.stdout.on('error', outputFailed);
process.stderr.on('error', () => undefined);
const exitCode = await runCli(process.argv.slice(2), {
  cwd: process.cwd(),
  env: process.env,
  stdin: () => process.stdin,
  stdout: fstatSync(process.stdout.fd).isFile() ? { write: writeToFile } : process.stdout,
  stderr: process.stderr,
});
process.exitCode ??= exitCode;
