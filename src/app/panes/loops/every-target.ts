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

export interface LoopsOnTargets {
  readonly rows: readonly LoopRow[];
  /** Why a target has no IR, and so no verdicts. */
  lacking(target: string): 'waiting' | 'error' | undefined;
}

async function onEveryTarget(shown: Shown, signal: AbortSignal): Promise<Program | undefined> {
  const { program, compilation } = shown;
  if (typeof program === 'string') return undefined;
  const targets = compilation.catalogue.targets.map(({ name }) => name);
  const frontEnd = await loadFrontEnd();
  if (!targets.every((target) => frontEnd?.isTranslated(program, target))) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
  return signal.aborted ? undefined : (await shownOn(shown, targets, signal)).program;
}

export function useLoopsOnTargets(): LoopsOnTargets | undefined {
  const shown = useResults((results) => results.shown);
  const cText = useDocument(({ source, settings }) => settings.language && source);
  const isWithheld = useClang(isClangWithheld);
  const [whole, setWhole] = useState<{ shown: Shown; program: Program }>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: an edit, or clang's return, starts the wait again
  useEffect(() => {
    if (!shown) return;
    const waiting = new AbortController();
    onEveryTarget(shown, waiting.signal).then((program) => program && setWhole({ shown, program }), ignoreCancelled);
    return () => waiting.abort();
  }, [shown, cText, isWithheld]);

  return useAnswer(
    async (asked, subject, signal) => {
      const { program } = whole?.shown === asked ? whole : asked;
      const rows = await askCompiler({ program }, (compiler) => compiler.loopTable(subject), { signal });
      const lacking = (target: string) => {
        if (typeof program === 'string') return undefined;
        const translated = program.byTarget[target];
        return translated ? (translated.ir === undefined ? 'error' : undefined) : 'waiting';
      };
      return { rows, lacking };
    },
    [whole],
  );
}
