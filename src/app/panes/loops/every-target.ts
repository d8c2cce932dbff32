/** The table of loops on every target. For C, each target that is not on screen takes a run of clang. */
import { useEffect, useState } from 'react';
import type { LoopRow } from '../../../worker/loop-table';
import type { Program, Shown } from '../../../worker/protocol';
import { askCompiler } from '../../client/compiler';
import { useAnswer } from '../../client/hooks';
import { loadFrontEnd, shownOn } from '../../client/program';
import { ignoreCancelled } from '../../client/worker-queue';
import { isClangWithheld, useClang } from '../../state/clang';
import { useDocument } from '../../state/document';
import { useResults } from '../../state/results';

/** Those runs wait for a pause in typing, since one that has begun would hold up the next edit. */
const PAUSE_MS = 700;
/** C++'s library and the intrinsics take seconds on each target, so with them only a target that is asked for runs. */
const SLOW_HEADER = /#\s*include\s*<(\w+|\w*intrin\.h|altivec\.h)>/;

export type Lack = 'waiting' | 'unasked' | 'error';

export interface LoopsOnTargets {
  readonly rows: readonly LoopRow[];
  /** Why a target has no IR, and so no verdicts. */
  lacking(target: string): Lack | undefined;
}

function targetsToRun({ source, compilation }: Shown, chosen: string | undefined): string[] {
  const all = compilation.catalogue.targets.map(({ name }) => name);
  return SLOW_HEADER.test(source) ? all.filter((name) => name === chosen) : all;
}

async function afterPause(shown: Shown, targets: readonly string[], signal: AbortSignal): Promise<Program | undefined> {
  const { program } = shown;
  if (typeof program === 'string') return undefined;
  const frontEnd = await loadFrontEnd();
  if (!targets.every((target) => frontEnd?.isTranslated(program, target))) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
  return signal.aborted ? undefined : (await shownOn(shown, targets, signal)).program;
}

export function useLoopsOnTargets(chosen: string | undefined): LoopsOnTargets | undefined {
  const shown = useResults((results) => results.shown);
  const cText = useDocument(({ source, settings }) => settings.language && source);
  const isWithheld = useClang(isClangWithheld);
  const [whole, setWhole] = useState<{ shown: Shown; program: Program }>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: an edit, or clang's return, starts the wait again
  useEffect(() => {
    if (typeof shown?.program !== 'object') return;
    const waiting = new AbortController();
    afterPause(shown, targetsToRun(shown, chosen), waiting.signal).then(
      (program) => program && setWhole({ shown, program }),
      ignoreCancelled,
    );
    return () => waiting.abort();
  }, [shown, chosen, cText, isWithheld]);

  return useAnswer(
    async (asked, subject, signal) => {
      const { program } = whole?.shown === asked ? whole : asked;
      const rows = await askCompiler({ program }, (compiler) => compiler.loopTable(subject), { signal });
      const lacking = (target: string) => {
        if (typeof program === 'string') return undefined;
        const translated = program.byTarget[target];
        if (translated) return translated.ir === undefined ? 'error' : undefined;
        return targetsToRun(asked, chosen).includes(target) ? 'waiting' : 'unasked';
      };
      return { rows, lacking };
    },
    [whole, typeof shown?.program === 'object' && chosen],
  );
}
