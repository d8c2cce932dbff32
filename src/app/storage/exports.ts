/** The compiler's output as whole texts, made only when someone asks for one. */
import type { Subject } from '../../worker/protocol';
import { askCompiler, type Compiler } from '../client/compiler';
import { settledResults } from '../client/driver';
import { onTarget } from '../client/hooks';
import { shownOn } from '../client/program';
import { ignoreCancelled } from '../client/worker-queue';
import { goToProblem } from '../state/marks';
import { dismiss, notify } from '../state/notices';
import { useResults } from '../state/results';
import { copy, documentFileName, download } from './files';
import { fileStem } from './title';

interface Output {
  readonly text: string;
  readonly ok?: boolean;
}

/** Waits for the compile of the document as it stands. Gives nothing, and says why, if that has no result. */
async function askForOutput<T extends Output>(
  question: (compiler: Compiler, subject: Subject) => Promise<T>,
): Promise<T | undefined> {
  const { shown, outdated, outline } = await settledResults();
  const subject = shown?.subject;
  if (outdated || !subject) {
    const error =
      outdated === 'stopped' ? undefined : outline?.diagnostics.find(({ severity }) => severity === 'error');
    const actions = error && [{ label: `Go to line ${error.line}`, run: () => goToProblem(error) }];
    const cause = error ? 'The source has an error' : outdated ? 'The source is not compiled' : 'There is no function';
    notify({ id: 'export', tone: 'warning', text: `${cause}, so there is no output.`, actions });
    return undefined;
  }
  dismiss('export');
  const output = await shownOn(shown, shown.compilation.targets)
    .then((current) => askCompiler(current, (compiler) => question(compiler, subject)))
    .catch(ignoreCancelled);
  if (output?.ok === false) {
    notify({ id: 'export', tone: 'warning', text: 'The functions that have errors are left out.' });
  }
  return output ?? undefined;
}

async function save(making: Promise<(Output & { readonly name: string }) | undefined>): Promise<void> {
  const output = await making;
  if (output) download(output.name, output.text);
}

/** The whole module's assembly. Without a target, the focus target's. */
export function exportAssembly(to: 'clipboard' | 'file', withDirectives: boolean, target?: string): void {
  const making = askForOutput(async (compiler, subject) => {
    const { settings } = onTarget(subject, target);
    const output = await (withDirectives ? compiler.moduleText('asm', settings) : compiler.bareAssembly(settings));
    return { ...output, name: documentFileName(`.${settings.target}.s`) };
  });
  if (to === 'file') void save(making);
  else
    void copy(
      making.then((output) => output?.text),
      'The assembly',
    );
}

export function downloadOptimisedIr(): void {
  const name = documentFileName('.opt.ll');
  void save(askForOutput(async (compiler, { settings }) => ({ ...(await compiler.moduleText('ir', settings)), name })));
}

/** The function on screen, after the selected stage. */
export function downloadStage(): void {
  void save(
    askForOutput(async (compiler, subject) => {
      const { diff } = useResults.getState();
      const name = fileStem(`${subject.function}.${diff?.after}`) + (diff?.form === 'ir' ? '.ll' : '.s');
      return { text: await compiler.stageText(subject, diff?.after), name };
    }),
  );
}
