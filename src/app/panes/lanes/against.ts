/** What a function is compared with, as a document holds it. */
import * as z from 'zod/mini';
import type { Reference } from '../../../worker/equivalence-protocol';
import type { Subject } from '../../../worker/protocol';
import { programOf } from '../../client/program';
import { useDocument } from '../../state/document';

export const againstSchema = z.object({
  function: z.optional(z.string()),
  stage: z.optional(z.string()),
  isBaseline: z.optional(z.boolean()),
});

export type Against = z.output<typeof againstSchema>;

export const useBaselineIfAgainst = (against: Against | undefined) =>
  useDocument(({ baseline }) => (against?.isBaseline ? baseline : undefined));

/** Undefined if it is the baseline, and that is gone or cannot be translated. */
export async function referenceFor(
  { isBaseline, ...reference }: Against,
  { settings }: Subject,
  signal?: AbortSignal,
): Promise<Reference | undefined> {
  if (!isBaseline) return reference;
  const { baseline } = useDocument.getState();
  const program = baseline && (await programOf(baseline, [settings.target], signal));
  return program === undefined ? undefined : { program };
}
