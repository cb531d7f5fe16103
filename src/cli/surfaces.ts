// What `derive` and `diff` do when they are given no entry.
import { CannotRun } from '../core/cannot-run.js';
import { surfaceDifferenceText, surfaceText } from '../report/surface.js';
import type { SourceFiles } from '../source/files.js';
import { isSurfaceChanged, releaseDifference } from '../surface/difference.js';
import { surfaceOf } from '../surface/surface.js';
import type { Surface } from '../surface/types.js';
import { printJson, type ExitCode, type Terminal } from './terminal.js';

function refuse(opaque: string[] | undefined): void {
  if (opaque) throw new CannotRun('usage', '--opaque applies to one decision. Name that with --entry.');
}

export async function printSurface(
  terminal: Terminal,
  opaque: string[] | undefined,
  source: SourceFiles,
): Promise<ExitCode> {
  refuse(opaque);
  const surface = await requireSurface(terminal, source);
  if (terminal.format === 'json') printJson(terminal, { surface: surface.symbols, gaps: surface.gaps });
  else terminal.print(surfaceText(surface, terminal.colour));
  return 0;
}

export async function printSurfaceDifference(
  terminal: Terminal,
  opaque: string[] | undefined,
  before: SourceFiles,
  after: SourceFiles,
): Promise<ExitCode> {
  refuse(opaque);
  const difference = await releaseDifference(
    terminal.host,
    { files: before, surface: await requireSurface(terminal, before) },
    { files: after, surface: await requireSurface(terminal, after) },
  );
  if (terminal.format === 'json') printJson(terminal, { surface: difference });
  else terminal.print(surfaceDifferenceText(difference, terminal.colour));
  return isSurfaceChanged(difference) ? 1 : 0;
}

async function requireSurface({ host }: Terminal, source: SourceFiles): Promise<Surface> {
  const surface = await surfaceOf(host, source);
  if (surface.symbols.length + surface.gaps.length > 0) return surface;
  const message =
    'The source reads no key or setting that pinledger can see. Check that it is a controller written in Go.';
  throw new CannotRun('derivation-failed', message);
}
