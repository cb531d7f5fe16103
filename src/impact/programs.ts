// The programs of one source share a surface, which keeps a flag that one of them drops and another still has.
import { programName, type Controller } from '../chart/controller.js';
import { namesGiven } from '../chart/settings.js';
import { listAt, unique } from '../core/values.js';
import { presenceIn } from '../surface/presence.js';
import { MOST_LINES } from '../surface/types.js';
import type { Remark } from './renames.js';
import type { Install, Move } from './types.js';
import { placeInValues, releaseName, upstreamOf } from './wording.js';

/** Only warnings, since a container's program is told by its name. */
export function flagsOfOtherPrograms({ before, after }: Move, install: Install): Remark[] {
  return install.containers.flatMap((container) =>
    namesGiven(container).flag.flatMap((name): Remark[] => {
      const [was, is] = [presenceIn(before.surface, 'flag', name), presenceIn(after.surface, 'flag', name)];
      if (was.status !== 'present' || is.status !== 'present' || is.symbol.at.length >= MOST_LINES) return [];
      const [had, have] = [was.symbol.at.map(programOf), unique(is.symbol.at.map(programOf))];
      // A place that is new, or that is no program's own, may serve them all.
      if (have.some((each) => each === undefined || !had.includes(each) || runs(container, each))) return [];
      const at = was.symbol.at.filter((each) => runs(container, programOf(each)));
      const place = placeInValues(install, name);
      if (!at[0] || !place) return [];
      return [
        {
          code: 'setting-dropped',
          severity: 'warning',
          message: `In ${releaseName(after)}, ${programOf(at[0]) ?? ''} is no longer seen to have --${name}, though another program has. It may refuse to start with it.`,
          ...place,
          symbol: was.symbol.id,
          upstream: upstreamOf(before, { ...was.symbol, at }),
        },
      ];
    }),
  );
}

function programOf({ file }: { file: string }): string | undefined {
  return /(?:^|\/)cmd\/(?!(?:internal|common|shared|utils?)\/)([^/]+)\//.exec(file)?.[1];
}

/** One image may hold several programs, so a command comes before the image's name. */
function runs({ spec, image }: Controller, program: string | undefined): boolean {
  const [command] = listAt(spec, 'command');
  const name = programName(typeof command === 'string' ? command : image);
  return program !== undefined && `-${name}`.endsWith(`-${program}`);
}
