/** How a pane asks the compiler about the function on screen. It asks only while it is visible. */
import { useEffect, useState } from 'react';
import type { Insights, Shown, Subject } from '../../worker/protocol';
import { isClangWithheld, useClang } from '../state/clang';
import { useResults } from '../state/results';
import { askCompiler, type Compiler } from './compiler';
import { shownOn } from './program';
import { ignoreCancelled } from './worker-queue';

/**
 * Asks again when the result on screen or one of `inputs` changes. The last answer stays until the next arrives, so
 * nothing flickers; it is undefined before the first, and while there is no function.
 */
export function useAnswer<T>(
  ask: (shown: Shown, subject: Subject, signal: AbortSignal) => Promise<T>,
  inputs: readonly unknown[],
): T | undefined {
  const shown = useResults((results) => results.shown);
  const [answer, setAnswer] = useState<T>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: `inputs` stands for what `ask` closes over
  useEffect(() => {
    const subject = shown?.subject;
    if (!subject) return setAnswer(undefined);
    const asking = new AbortController();
    ask(shown, subject, asking.signal).then(setAnswer, ignoreCancelled);
    return () => asking.abort();
  }, [shown, ...inputs]);
  return answer;
}

/** `useAnswer`, from the main worker. */
export function useCompilerAnswer<T>(
  question: (compiler: Compiler, subject: Subject, shown: Shown) => Promise<T>,
  inputs: readonly unknown[],
): T | undefined {
  return useAnswer(
    (shown, subject, signal) => askCompiler(shown, (compiler) => question(compiler, subject, shown), { signal }),
    inputs,
  );
}

export function onTarget(subject: Subject, target = subject.settings.target): Subject {
  return { ...subject, settings: { ...subject.settings, target } };
}

/** What the passes gave to `explain` under `kind`, in the order that they ran. */
export function useInsights<Kind extends keyof Insights>(kind: Kind): Insights[Kind][] | undefined {
  return useCompilerAnswer(
    async (compiler, subject) => {
      const insights: { data: unknown }[] = await compiler.insights(subject, kind);
      return insights.map(({ data }) => data as Insights[Kind]);
    },
    [kind],
  );
}

/** `useCompilerAnswer`, for a question about targets that may not be on screen. C needs IR for each of them. */
export function useAnswerOnTargets<T>(
  targets: readonly string[],
  question: (compiler: Compiler, subject: Subject) => Promise<T>,
  inputs: readonly unknown[] = [],
): T | undefined {
  const isWithheld = useClang(isClangWithheld);
  return useAnswer(
    async (shown, subject, signal) =>
      askCompiler(await shownOn(shown, targets, signal), (compiler) => question(compiler, subject), { signal }),
    [String(targets), isWithheld, ...inputs],
  );
}
