/** How a pane asks the compiler about the function on screen. It asks only while it is visible. */
import { useEffect, useState } from 'react';
import type { Insights, OptionValue, Shown, Subject } from '../../worker/protocol';
import { useResults } from '../state/results';
import { askCompiler, type Compiler } from './compiler';
import { ignoreCancelled } from './worker-queue';

/**
 * Asks again when the result on screen or one of `inputs` changes. The last answer stays until the next arrives, so
 * nothing flickers; it is undefined before the first, and while there is no function.
 */
export function useCompilerAnswer<T>(
  question: (compiler: Compiler, subject: Subject, shown: Shown) => Promise<T>,
  inputs: readonly unknown[],
): T | undefined {
  const shown = useResults((results) => results.shown);
  const [answer, setAnswer] = useState<T>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: `inputs` stands for what `question` closes over
  useEffect(() => {
    const subject = shown?.subject;
    if (!subject) return setAnswer(undefined);
    const asking = new AbortController();
    askCompiler(shown.source, (compiler) => question(compiler, subject, shown), { signal: asking.signal }).then(
      setAnswer,
      ignoreCancelled,
    );
    return () => asking.abort();
  }, [shown, ...inputs]);
  return answer;
}

/** A departure from the document's settings: another target, or other values for some options. */
export interface Variation {
  readonly target?: string;
  readonly options?: Readonly<Record<string, OptionValue>>;
}

export function vary(subject: Subject, { target, options }: Variation): Subject {
  const { settings } = subject;
  return {
    ...subject,
    settings: { ...settings, target: target ?? settings.target, options: { ...settings.options, ...options } },
  };
}

/** What the passes gave to `explain` under `kind`, in the order that they ran. */
export function useInsights<Kind extends keyof Insights>(
  kind: Kind,
  variation: Variation = {},
): Insights[Kind][] | undefined {
  return useCompilerAnswer(
    async (compiler, subject) => {
      const insights: { data: unknown }[] = await compiler.insights(vary(subject, variation), kind);
      return insights.map(({ data }) => data as Insights[Kind]);
    },
    [kind, JSON.stringify(variation)],
  );
}
