import '../compiler/targets';
import { setFlagsFromString } from 'node:v8';
import { Command, CommanderError } from 'commander';
import { description, version } from '../../package.json';
import { internalError } from '../compiler/ir/diagnostic';
import { commands } from './commands';
import { serve } from './commands/serve';
import { ExitStatus, Failure } from './failure';

/** For the build, which runs the compiler to fill the code cache. */
export { compile } from '../index';

const HINT = 'Try "lanewise --help".';

const program = new Command('lanewise')
  .description(description)
  .version(version)
  .showHelpAfterError(HINT)
  .exitOverride();

for (const command of commands) {
  program.addCommand(command.showHelpAfterError(HINT).exitOverride(), { isDefault: command === serve });
}

function report(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : ExitStatus.usage;
    return;
  }
  const failure = error instanceof Failure ? error : new Failure(internalError('the command line', String(error)));
  console.error(`lanewise: error: ${failure.message}`);
  process.exitCode = failure.status;
}

export async function main(): Promise<void> {
  // The optimiser's inlining and peeling do not pay in one run: without them, whole programs take a third less CPU time.
  // Set any earlier, the flags would void the code cache.
  setFlagsFromString('--no-turbo-inlining --no-turbo-loop-peeling');
  // Waiting three times as long to optimise a function saves a tenth on 10,000 to 50,000 lines. Later V8s lack the flag.
  if (process.versions.v8.startsWith('11.')) setFlagsFromString('--interrupt-budget=400000');
  // A reader that has seen enough, such as `head`, is no error.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') report(new Failure(`cannot write the output: ${error.message}`));
  });
  await program.parseAsync().catch(report);
}
