import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { CONFIG_FILE } from '../config/path.js';
import type { Outcome, Report } from '../gate/report.js';
import { directoryTree } from '../tree/directory-tree.js';
import { editFiles } from '../tree/save-edits.js';
import type { Tree } from '../tree/tree.js';
import { printReport } from './print-report.js';
import type { ExitCode, Terminal } from './terminal.js';

/** The directory that was named; else the nearest one, up to the root of the checkout, that has a configuration. */
function rootOf({ cwd }: Terminal, named: string | undefined, orCheckout = false): string {
  if (named !== undefined) return resolve(cwd, named);
  for (let directory = cwd; ; directory = dirname(directory)) {
    if (existsSync(join(directory, CONFIG_FILE))) return directory;
    if (existsSync(join(directory, '.git'))) return orCheckout ? directory : cwd;
    if (dirname(directory) === directory) return cwd;
  }
}

export function repositoryAt(terminal: Terminal, named?: string): Tree {
  return directoryTree(rootOf(terminal, named), terminal.host);
}

/** For a command that needs no configuration: without one, the whole checkout. */
export function checkoutAt(terminal: Terminal, named?: string): Tree {
  return directoryTree(rootOf(terminal, named, true), terminal.host);
}

type UseCase = (tree: Tree) => Promise<Outcome>;

/** Runs a use case, saves its edits and prints its report. */
export async function runAndSave(terminal: Terminal, named: string | undefined, useCase: UseCase): Promise<ExitCode> {
  return printReport(terminal, await save(terminal, named, useCase));
}

export async function save(terminal: Terminal, named: string | undefined, useCase: UseCase): Promise<Report> {
  const { report, edits } = await editFiles(rootOf(terminal, named), useCase, terminal.host);
  const notes = [...(report.notes ?? []), ...edits.map(({ path }) => `Wrote ${path}.`)];
  return { ...report, notes };
}
