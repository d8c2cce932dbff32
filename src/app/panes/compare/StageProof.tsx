import type { ReactNode } from 'react';
import { Outcome } from './Outcome';
import { useEquivalence } from './use-equivalence';

/** Whether one stage of a function may stand in for another. */
export default function StageProof({
  name,
  before,
  after,
}: {
  name: string;
  before: string;
  after: string;
}): ReactNode {
  const question = { rewrite: name, stage: after, against: { stage: before } };
  return <Outcome question={question} comparison={useEquivalence(question)} isBrief />;
}
