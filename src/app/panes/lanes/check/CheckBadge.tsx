import { CircleDashed, Equal, EqualNot } from 'lucide-react';
import type { ReactNode } from 'react';
import type { StageSummary } from '../../../../worker/protocol';
import { classes } from '../../../ui/controls';
import { describeVerdict, openCounterexample, useVerdicts } from './verdicts';
import './check.css';

/** A stage's mark in the pass list. It keeps its room while there is no verdict, so that nothing moves. */
export default function CheckBadge({ stage }: { stage: StageSummary }): ReactNode {
  const check = useVerdicts(({ stages }) => stages.find(({ key }) => key === stage.key));
  if (!check) return <span className="check-badge" />;
  const words = describeVerdict(check);
  if (check.verdict === 'differs') {
    return (
      <button
        type="button"
        className="check-badge differs"
        aria-label={words}
        title={`${words}. Click to watch it happen.`}
        onClick={() => openCounterexample(check)}
      >
        <EqualNot />
      </button>
    );
  }
  const isSame = check.verdict === 'same';
  return (
    <span
      className={classes('check-badge', isSame && stage.status === 'changed' ? 'good' : 'idle')}
      role="img"
      aria-label={words}
      title={isSame ? `${words}. This is testing, not proof.` : words}
    >
      {isSame ? <Equal /> : <CircleDashed />}
    </span>
  );
}
