import { Command, CommanderError, Option } from 'commander';
import { CannotRun, messageOf } from '../core/cannot-run.js';
import { packageVersion } from '../core/package.js';
import { memoryShortage } from '../host/shortages.js';
import type { CommandSpec } from './command.js';
import { commands } from './commands.js';
import { openTerminal, type Streams } from './streams.js';
import type { ExitCode, Format } from './terminal.js';

export async function runCli(argv: readonly string[], streams: Streams): Promise<ExitCode> {
  let exitCode: ExitCode = 0;
  const program = new Command('pinledger')
    .description(
      'Says what a Helm chart bump breaks in your repository, and keeps Kyverno policies true to the controller.',
    )
    .version(packageVersion())
    .exitOverride()
    .configureOutput({
      writeOut: (text) => streams.stdout.write(text),
      writeErr: (text) => streams.stderr.write(text),
      outputError: () => undefined,
    })
    .addHelpText('after', '\nExit status: 0 holds, 1 a finding, 2 could not run.');

  for (const spec of commands) {
    const command = declare(program, spec);
    command.action(async () => {
      const terminal = await openTerminal(streams, command.opts<{ format: Format }>().format);
      const { default: handler } = await spec.load();
      exitCode = await handler(terminal, command.processedArgs as never, command.opts<never>());
    });
  }

  try {
    await program.parseAsync(argv, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return 0;
    if (error instanceof CommanderError && error.code === 'commander.help') return 2;
    const { printFailure } = await import('./print-report.js');
    printFailure(streams, requestedFormat(argv), asCannotRun(error));
    return 2;
  }
}

function declare(program: Command, { usage, summary, options = [], formats = [], examples }: CommandSpec): Command {
  const command = program.command(usage).description(summary);
  for (const { flags, description, required = false, repeatable } of options) {
    const option = new Option(flags, description).makeOptionMandatory(required);
    if (repeatable) option.argParser((value, earlier: string[] | undefined) => [...(earlier ?? []), value]);
    command.addOption(option);
  }
  return command
    .addOption(new Option('--format <format>', 'how to print').choices(['text', 'json', ...formats]).default('text'))
    .addHelpText('after', ['\nExamples:', ...examples.map((example) => `  ${example}`)].join('\n'));
}

/** Read from the raw arguments, because they may be what failed to parse. */
function requestedFormat(argv: readonly string[]): string | undefined {
  const flag = argv.findLastIndex((arg) => arg === '--format' || arg.startsWith('--format='));
  return flag < 0 ? undefined : (argv[flag]?.split('=')[1] ?? argv[flag + 1]);
}

function asCannotRun(error: unknown): CannotRun {
  if (error instanceof CannotRun) return error;
  if (error instanceof CommanderError) {
    return new CannotRun('usage', `${error.message.replace(/^error: /, '')}\nSee \`pinledger --help\`.`);
  }
  const message = `${messageOf(error)}\nThis is a bug. Please report it, with the output under PINLEDGER_DEBUG=1.`;
  return memoryShortage(error) ?? new CannotRun('internal-error', message, { cause: error });
}
