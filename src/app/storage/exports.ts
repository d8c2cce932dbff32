/** The compiler's output as whole texts, made only when someone asks for one. */
import type { Subject } from '../../worker/protocol';
import { askCompiler, type Compiler } from '../client/compiler';
import { onTarget } from '../client/hooks';
import { ignoreCancelled } from '../client/worker-queue';
import { notify } from '../state/notices';
import { useResults } from '../state/results';
import { copy, documentFileName, download } from './files';
import { fileStem } from './title';

function withOutput<T>(question: (compiler: Compiler, subject: Subject) => Promise<T>, use: (answer: T) => void): void {
  const { shown } = useResults.getState();
  const subject = shown?.subject;
  if (!subject) notify({ id: 'export', tone: 'info', text: 'There is no function to compile yet.' });
  else askCompiler(shown, (compiler) => question(compiler, subject)).then(use, ignoreCancelled);
}

function warnIfPartial(ok: boolean): void {
  if (!ok) notify({ id: 'export', tone: 'warning', text: 'The functions that have errors are left out.' });
}

/** The whole module's assembly. Without a target, the focus target's. */
export function exportAssembly(to: 'clipboard' | 'file', withDirectives: boolean, target?: string): void {
  withOutput(
    async (compiler, subject) => {
      const { settings } = onTarget(subject, target);
      const output = await (withDirectives ? compiler.moduleText('asm', settings) : compiler.bareAssembly(settings));
      return { ...output, target: settings.target };
    },
    (output) => {
      if (to === 'clipboard') void copy(output.text, 'The assembly');
      else download(documentFileName(`.${output.target}.s`), output.text);
      warnIfPartial(output.ok);
    },
  );
}

export function downloadOptimisedIr(): void {
  withOutput(
    (compiler, { settings }) => compiler.moduleText('ir', settings),
    ({ text, ok }) => {
      download(documentFileName('.opt.ll'), text);
      warnIfPartial(ok);
    },
  );
}

/** The function on screen, after the selected stage. */
export function downloadStage(): void {
  const { diff, shown } = useResults.getState();
  const name = fileStem(`${shown?.compilation.function}.${diff?.after}`) + (diff?.form === 'ir' ? '.ll' : '.s');
  withOutput(
    (compiler, subject) => compiler.stageText(subject, diff?.after),
    (text) => download(name, text),
  );
}
