import { evaluate } from '../../gate/use-cases/evaluate.js';
import { evaluationText } from '../../report/evaluation.js';
import { readObjects } from '../objects.js';
import { requireKnown, subjectsOf, type SubjectOptions } from '../subjects.js';
import { printJson, type ExitCode, type Terminal } from '../terminal.js';

export default async function evaluateCommand(
  terminal: Terminal,
  [target]: [string],
  options: SubjectOptions & { objects?: string[] },
): Promise<ExitCode> {
  const objects = await readObjects(terminal, options.objects ?? ['-']);
  const subjects = await subjectsOf(terminal, target, options);
  requireKnown(subjects, options);
  const decisions = subjects.map((subject) => evaluate(subject, objects));
  if (terminal.format === 'json') printJson(terminal, { decisions });
  else terminal.print(decisions.map((each) => evaluationText(each, terminal.colour)).join('\n\n'));
  return 0;
}
