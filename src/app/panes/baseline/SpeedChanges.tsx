import type { ReactNode } from 'react';
import { formatCycles, formatGain } from '../../../compiler/pipeline/cycles/format';
import type { Speeds } from '../../../worker/speeds';
import { Badge } from '../../ui/controls';

const MAX_LOOPS = 4;
/** A smaller change is within the error of an estimate. */
const NOTABLE = 1.05;

const perElement = (speeds: Speeds): number[] =>
  speeds.loops.flatMap(({ cycles, elements, isRemainder }) => (isRemainder ? [] : cycles / elements));

/** Items of the list of measures. Loops are paired in order, since an edit may have moved their lines. */
export function SpeedChanges({ before, after }: { before?: Speeds; after?: Speeds }): ReactNode {
  if (!before || !after) return null;
  const [old, now] = [perElement(before), perElement(after)];
  if (old.length !== now.length) return null;
  const cpus = [...new Set([before.cpu.title, after.cpu.title])].join(' → ');
  return now.slice(0, MAX_LOOPS).map((cycles, index) => {
    const gain = old[index] / cycles;
    return (
      // biome-ignore lint/suspicious/noArrayIndexKey: a loop is known only by its place
      <li key={index}>
        <span className="muted">
          Cycles an element{now.length > 1 && `, loop ${index + 1}`} ({cpus}){' '}
        </span>
        <div>
          {formatCycles(old[index])} → {formatCycles(cycles)}{' '}
          {gain >= NOTABLE && <Badge tone="good">{formatGain(gain)} as fast</Badge>}
          {gain <= 1 / NOTABLE && <Badge tone="bad">{formatGain(1 / gain)} as long</Badge>}
        </div>
      </li>
    );
  });
}
