#!/usr/bin/env node
import { runCli } from './program.js';

// A reader such as `head` may leave early.
process.stdout.on('error', () => undefined);
process.exitCode = await runCli(process.argv.slice(2), {
  cwd: process.cwd(),
  env: process.env,
  stdin: () => process.stdin,
  stdout: process.stdout,
  stderr: process.stderr,
});
