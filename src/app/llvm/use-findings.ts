import { useAnswer } from '../client/hooks';
import { useDocument } from '../state/document';
import { useResults } from '../state/results';
import type { Findings } from './findings';

/** What LLVM did to the function on screen, if there is a dump or there are records. Its code loads only then. */
export function useLlvmFindings(): Findings | undefined {
  const records = useDocument((document) => document.records);
  const findings = useAnswer(
    async (shown, subject, signal) => {
      if (!records && !shown.compilation.continuesFrom) return undefined;
      const loaded = await import('./findings').catch(() => undefined);
      return loaded?.findingsOf(shown, subject, records, signal);
    },
    [records],
  );
  const isCurrent = useResults(
    ({ shown }) => shown?.source === findings?.source && shown?.compilation.function === findings?.function,
  );
  return isCurrent ? findings : undefined;
}
