import type { ReactNode } from 'react';
import { cyclesText, formatCycles } from '../../../compiler/pipeline/cycles/format';
import { onTarget, useAnswerOnTargets } from '../../client/hooks';
import { showPane } from '../../layout/panes';
import { focusTarget } from '../../state/pipeline';
import { Button } from '../../ui/controls';
import { mainLoopAt } from '../cycles/main-loop';
import { chooseTimedLoop, useCyclesState } from '../cycles/speeds';

/** What the loop with this back edge takes in the final code. */
export function Speed({ target, lines }: { target: string; lines: readonly number[] }): ReactNode {
  const [state] = useCyclesState();
  const speeds = useAnswerOnTargets(
    [target],
    (compiler, subject) => compiler.speeds(onTarget(subject, target), state.cpus),
    [state.cpus[target]],
  );
  const loop = speeds?.target === target ? mainLoopAt(speeds, lines) : undefined;
  if (!speeds || !loop) return null;
  const { cycles, elements, bound, label } = loop;
  const showCycles = () => {
    focusTarget(target);
    chooseTimedLoop(label);
    showPane('cycles');
  };
  return (
    <dl className="loop-facts">
      <dt>On {speeds.cpu.title}</dt>
      <dd>
        {cyclesText(cycles)} a trip{elements > 1 && `, or ${formatCycles(cycles / elements)} an element`}. {bound}{' '}
        <Button look="outlined" onClick={showCycles}>
          Show the cycles
        </Button>
      </dd>
    </dl>
  );
}
