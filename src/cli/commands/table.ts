import { CannotRun } from '../../core/cannot-run.js';
import { isRecord } from '../../core/values.js';
import { listed } from '../../core/words.js';
import { smallestObject, type KubernetesObject } from '../../decision/explore/objects.js';
import { ANY_KIND, kindsOf } from '../../decision/explore/places.js';
import { tableOf } from '../../decision/explore/table.js';
import type { Subject } from '../../gate/subject.js';
import { tableMarkdown, tableMermaid } from '../../report/table-markup.js';
import { examplesYaml, tableText } from '../../report/table.js';
import { readObjects } from '../objects.js';
import { requireKnown, subjectsOf, type SubjectOptions } from '../subjects.js';
import { printJson, type ExitCode, type Terminal } from '../terminal.js';

export default async function tableCommand(
  terminal: Terminal,
  [target]: [string],
  options: SubjectOptions & { base?: string; examples?: boolean },
): Promise<ExitCode> {
  const { format, colour } = terminal;
  if (options.examples && format !== 'text')
    throw new CannotRun('usage', '--examples prints YAML. Leave out --format.');
  const bases = options.base === undefined ? undefined : await readObjects(terminal, [options.base]);
  const subjects = await subjectsOf(terminal, target, options);

  const decisions = subjects.map((subject) => {
    const { about, variants, given, open } = subject;
    return {
      ...about,
      ...tableOf(variants, {
        object: baseOf(
          subject,
          bases?.map(({ value }) => value),
        ),
        given,
        open,
      }),
    };
  });
  requireKnown(
    subjects,
    options,
    decisions.flatMap(({ inputs }) => inputs),
  );
  if (format === 'json') printJson(terminal, { decisions });
  else if (format === 'mermaid') terminal.print(tableMermaid(decisions));
  else if (format === 'markdown') terminal.print(decisions.map(tableMarkdown).join('\n\n'));
  else if (options.examples) terminal.print(examplesYaml(decisions));
  else terminal.print(decisions.map((table) => tableText(table, colour)).join('\n\n'));
  return 0;
}

/** The first of `bases` that the decision reads. */
function baseOf({ about, variants }: Subject, bases: readonly unknown[] | undefined): KubernetesObject {
  const kinds = kindsOf(variants);
  if (!bases) return smallestObject(kinds[0] ?? ANY_KIND);
  const base = bases.filter(isRecord).find((object) => kinds.some((kind) => kind === object.kind || kind === ANY_KIND));
  if (base) return base;
  throw new CannotRun('usage', `${about.entry} reads ${listed(kinds)}, and --base has no such object. Give it one.`);
}
