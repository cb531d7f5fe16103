import { resolve } from 'node:path';
import { CONFIG_FILE } from '../../config/path.js';
import { unlessCannotRun } from '../../core/cannot-run.js';
import { findPins } from '../../pins/find-pins.js';
import type { Pin } from '../../pins/pin.js';
import { printable, renderFindings } from '../../report/text.js';
import { directoryTree } from '../../tree/directory-tree.js';
import type { Tree } from '../../tree/tree.js';
import { printJson, type ExitCode, type Terminal } from '../terminal.js';

interface Options {
  chart?: string[];
  values?: boolean;
}

export default async function pins(terminal: Terminal, [dir = '.']: [string?], options: Options): Promise<ExitCode> {
  const tree = directoryTree(resolve(terminal.cwd, dir), terminal.host);
  const { pins: found, findings } = await findPins(tree, { charts: options.chart, exclude: await excludedIn(tree) });
  if (terminal.format === 'json') {
    const described: object[] = [];
    for (const pin of found) described.push({ ...pin, values: undefined, ...(options.values && (await pin.values())) });
    printJson(terminal, { pins: described, findings });
  } else {
    if (found.length === 0) terminal.print('No chart pins found.');
    else terminal.print(printable(options.values ? await withValues(found) : table(found)));
    if (findings.length > 0) terminal.print(`\n${renderFindings(findings, terminal.colour)}`);
  }
  return findings.some(({ severity }) => severity === 'error') ? 1 : 0;
}

/** A broken configuration excludes nothing, since this command is how people find out what to write in it. */
async function excludedIn(tree: Tree): Promise<string[] | undefined> {
  if (!(await tree.list()).includes(CONFIG_FILE)) return undefined;
  const { loadConfig } = await import('../../config/load.js');
  return (await unlessCannotRun(loadConfig(tree)))?.exclude;
}

function table(found: readonly Pin[]): string {
  const heading = ['CHART', 'VERSION', 'ENVIRONMENT', 'WHERE', 'REPOSITORY'];
  const rows = [
    heading,
    ...found.map((pin) => [pin.chart, pin.version, pin.environment, `${pin.file}:${pin.line}`, pin.repository]),
  ];
  const widths = heading.map((_, column) => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

async function withValues(found: readonly Pin[]): Promise<string> {
  const { dump } = await import('js-yaml');
  const documents: string[] = [];
  for (const pin of found) {
    const { values, fallbacks, unknown } = await pin.values();
    const comments = [
      `${pin.chart} ${pin.version} for ${pin.environment} (${pin.file}:${pin.line})`,
      ...(fallbacks ? [`Only where the chart has no default: ${JSON.stringify(fallbacks)}`] : []),
      ...unknown.map((what) => `Not in the repository: ${what}`),
    ];
    documents.push(`${comments.join('\n').replace(/^/gm, '# ')}\n${dump(values).trimEnd()}`);
  }
  return documents.join('\n---\n');
}
