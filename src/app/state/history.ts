/** The passes that touched the value being followed. */
import { useEffect } from 'react';
import { create } from 'zustand';
import type { Touch } from '../../worker/protocol';
import { useCompilerAnswer } from '../client/hooks';
import { useMarkedLines } from './marks';
import { holdsLine } from './results';

interface History {
  /** Absent unless a line inside the function on screen is marked. */
  readonly line: number | undefined;
  readonly touches: readonly Touch[];
}

const none: History = { line: undefined, touches: [] };

export const useHistory = create<History>(() => none);

/** One component calls this, and any may read `useHistory`. */
export function useHistoryUpdates(): void {
  const marked = useMarkedLines();
  const history = useCompilerAnswer(
    async (compiler, subject, { outline }) => {
      const fn = outline.functions.find(({ name }) => name === subject.function);
      const lines = marked.filter((line) => fn && holdsLine(fn, line) && line !== fn.line && line !== fn.endLine);
      return lines.length === 0 ? none : { line: lines[0], touches: await compiler.history(subject, lines) };
    },
    [marked],
  );
  useEffect(() => useHistory.setState(history ?? none), [history]);
}
