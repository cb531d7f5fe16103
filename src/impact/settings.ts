// The flags, gates, variables and config-file settings of a render, held against a bump.
import { settingOf } from '../chart/settings.js';
import { unique } from '../core/values.js';
import { presenceIn } from '../surface/presence.js';
import type { SurfaceSymbol } from '../surface/types.js';
import { newDefaults } from './defaults.js';
import { givenBy, lastName, valueIn, type Given } from './given.js';
import { flagsOfOtherPrograms } from './programs.js';
import { replacementOf, type Remark } from './renames.js';
import type { Install, Move, Version } from './types.js';
import { named, placeInValues, placeOfPin, releaseName, upstreamOf } from './wording.js';

export function settingRemarks(move: Move): Remark[] {
  const { added, changed } = move.difference;
  return move.after.installs.flatMap((install, index) => {
    const old = move.before.installs[index] ?? install;
    return [
      ...droppedSwitches(move, install),
      ...lockedGates(move.after, install, [...added, ...changed.map(({ after }) => after)]),
      ...flagsOfOtherPrograms(move, install),
      ...droppedSettings(move, install),
      ...newDefaults(move, old, install),
    ];
  });
}

/** Whether most of the flags that a render passes were not found. The source then defines them in a way that is not known. */
export function missesFlags({ surface, installs }: Version): boolean {
  const flags = installs.flatMap(givenBy).filter(({ kind }) => kind === 'flag');
  const missed = flags.filter(({ name }) => presenceIn(surface, 'flag', name).status !== 'present');
  return missed.length > 1 && missed.length * 2 > flags.length;
}

/** The flags in the repository's values that neither release is seen to have. They are a library's, which may drop them. */
export function unseenFlags({ before, after }: Move): string[] {
  if (missesFlags(after)) return [];
  const isSeen = (name: string): boolean =>
    [before, after].some(({ surface }) => presenceIn(surface, 'flag', name).status === 'present');
  const names = after.installs.flatMap((install) =>
    givenBy(install).filter(
      ({ kind, name }) =>
        kind === 'flag' && !isSeen(name) && install.written.some(({ text }) => text.split('=')[0] === `--${name}`),
    ),
  );
  return unique(names.map(named));
}

function droppedSwitches(move: Move, install: Install): Remark[] {
  return givenBy(install).flatMap((given): Remark[] => {
    const was = presenceIn(move.before.surface, given.kind, given.name);
    const is = presenceIn(move.after.surface, given.kind, given.name);
    if (was.status !== 'present' || is.status === 'present') return [];
    const remark = deadSwitch(move, install, given, was.symbol);
    if (is.status === 'absent') return [remark];
    // A chart passes nothing of its own that its controller lacks.
    if (!placeInValues(install, given.name)) return [];
    const message = `${releaseName(move.after)} is no longer seen to have ${named(given)}, but ${is.why}. Check its release notes.`;
    return [{ ...remark, severity: 'warning', message, rename: undefined }];
  });
}

/** A flag or gate that `symbol` stood for before the move, and that the render still passes. */
export function deadSwitch(move: Move, install: Install, given: Given, symbol: SurfaceSymbol): Remark {
  const replacement = given.name === symbol.name ? replacementOf(move, symbol, given.name) : undefined;
  const remedy = replacement
    ? `Rename it to ${named(replacement)}.`
    : 'Remove it, and look in the release notes for what takes its place.';
  const place = placeInValues(install, given.name);
  return {
    code: 'setting-dropped',
    severity: 'error',
    message: `${releaseName(move.after)} no longer has ${named(given)}, and may refuse to start with it. ${remedy}`,
    ...(place ?? placeOfPin(install)),
    symbol: `${given.kind}:${given.name}`,
    upstream: upstreamOf(move.before, symbol),
    rename: place && replacement?.kind === given.kind ? { from: given.name, to: replacement.name } : undefined,
  };
}

/** A gate that has graduated is still known for some releases, and takes only its default. */
export function lockedGates(version: Version, install: Install, among = version.surface.symbols): Remark[] {
  const gates = among.filter(({ locked }) => locked);
  return gates.flatMap((gate): Remark[] => {
    const opposite = gate.default === 'true' ? 'false' : gate.default === 'false' && 'true';
    const given = install.containers.map((container) => settingOf(container, 'gate', gate.name));
    if (!given.some((each) => each && 'value' in each && each.value === opposite)) return [];
    return [
      {
        code: 'setting-dropped',
        severity: 'error',
        message: `${releaseName(version)} locks ${named(gate)} to ${gate.default ?? ''}, and may refuse to start with ${opposite}. Remove it, and check what that changes for you.`,
        ...(placeInValues(install, gate.name) ?? placeOfPin(install)),
        symbol: gate.id,
        upstream: upstreamOf(version, gate),
      },
    ];
  });
}

/** A variable or a setting that nothing reads does not stop a controller, so it only warns. */
function droppedSettings(move: Move, install: Install): Remark[] {
  const { removed, unsure } = move.difference;
  return [...removed.map((symbol) => ({ symbol, why: undefined })), ...unsure].flatMap(({ symbol, why }): Remark[] => {
    const given = valueIn(install, symbol);
    const variable = given && 'variable' in given ? given.variable?.name : undefined;
    if (!given || (symbol.kind !== 'env' && symbol.kind !== 'field' && variable === undefined)) return [];
    const name = variable ?? lastName(symbol);
    // A chart may have a value of the same name, beside the block that becomes the config file.
    const inConfig = install.written.filter(({ path }) => symbol.kind === 'field' && /config/i.test(path.join()));
    const place = placeInValues({ ...install, written: inConfig }, name) ?? placeInValues(install, name);
    // The same path may now belong to another Go type.
    const hasMoved = move.after.surface.symbols.some(
      (each) => each.kind === symbol.kind && named(each) === named(symbol),
    );
    if (!place || hasMoved) return [];
    const replacement = replacementOf(move, symbol, symbol.name);
    const remedy = replacement ? `Use ${named(replacement)}.` : 'Remove it, and check what it did for you.';
    const message =
      why === undefined
        ? `${releaseName(move.after)} no longer reads ${named(symbol)}. ${remedy}`
        : `${releaseName(move.after)} is no longer seen to read ${named(symbol)}, but ${why}. Check its release notes.`;
    const rename = replacement && symbol.kind === 'env' ? { from: name, to: replacement.name } : undefined;
    return [
      {
        code: 'setting-dropped',
        severity: 'warning',
        message,
        ...place,
        symbol: symbol.id,
        upstream: upstreamOf(move.before, symbol),
        rename,
      },
    ];
  });
}
