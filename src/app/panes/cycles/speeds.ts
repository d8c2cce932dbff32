/** The chosen CPUs, and the cycles that other panes show for them. The first view loads this. */
import * as z from 'zod/mini';
import type { Speeds } from '../../../worker/speeds';
import { askCompiler } from '../../client/compiler';
import { onTarget, useAnswer } from '../../client/hooks';
import { useDocument } from '../../state/document';
import { setPaneState, usePaneState } from '../../state/pane-state';

const schema = z.object({
  /** By target. */
  cpus: z._default(z.record(z.string(), z.string()), {}),
  /** The label of the loop on show. */
  loop: z.optional(z.string()),
});
const initial: z.infer<typeof schema> = { cpus: {} };

export const useCyclesState = () => usePaneState('cycles', schema, initial);

export function chooseTimedLoop(loop: string): void {
  setPaneState('cycles', { ...schema.safeParse(useDocument.getState().panes.cycles).data, loop });
}

/** An estimate compiles the function twice more, and the next keystroke would wait for that. */
const MAX_LINES_UNASKED = 2000;

/** For each target on screen. They arrive just after the result, so that they do not hold it up. */
export function useSpeeds(): readonly Speeds[] | undefined {
  const [{ cpus }] = useCyclesState();
  return useAnswer(
    async (shown, subject, signal) => {
      const wanted = shown.compilation.results.filter(
        ({ assembly }) => assembly.length <= MAX_LINES_UNASKED && assembly.some(({ loop }) => loop),
      );
      const ask = (target: string) =>
        askCompiler(shown, (compiler) => compiler.speeds(onTarget(subject, target), cpus), { signal });
      const answers = await Promise.all(wanted.map(({ target }) => ask(target)));
      return answers.filter((answer) => answer !== undefined);
    },
    [JSON.stringify(cpus)],
  );
}
