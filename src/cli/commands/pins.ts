import { resolve } from 'node:path';
import { findPins } from '../../pins/find-pins.js';
import type { Pin } from '../../pins/pin.js';
import { printable, renderFindings } from '../../report/text.js';
import { directoryTree } from '../../tree/directory-tree.js';
import { printJson, type ExitCode, type Terminal } from '../terminal.js';

interface Options {
  chart?: string[];
  values?: boolean;
}

export default async function pins(terminal: Terminal, [dir = '.']: [string?], options: Options): Promise<ExitCode> {
  const { pins: found, findings } = await findPins(directoryTree(resolve(terminal.cwd, dir)), {
    charts: options.chart,
  });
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
    const { values, unknown } = await pin.values();
    const comments = [
      `${pin.chart} ${pin.version} for ${pin.environment} (${pin.file}:${pin.line})`,
      ...unknown.map((what) => `Not in the repository: ${what}`),
    ];
    documents.push(`${comments.join('\n').replace(/^/gm, '# ')}\n${dump(values).trimEnd()}`);
  }
  return documents.join('\n---\n');
}
