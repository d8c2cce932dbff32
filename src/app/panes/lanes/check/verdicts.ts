/** What the background check last found, for the function on screen. */
import { create } from 'zustand';
import { KEY_PREFIX } from '../../../../dumps/model';
import type { StageCheck } from '../../../../worker/run/protocol';
import { showPane } from '../../../layout/panes';
import { selectStage } from '../../../state/document';
import { useResults } from '../../../state/results';
import { counted } from '../../../ui/controls';
import { changeLanes, changeRun } from '../state';

export type Failed = Extract<StageCheck, { verdict: 'differs' }>;

/** Empty while a check is under way. */
export const useVerdicts = create<{ stages: readonly StageCheck[] }>(() => ({ stages: [] }));

export function describeVerdict(check: StageCheck): string {
  const original = check.key.startsWith(KEY_PREFIX) ? 'the stage before' : 'the source';
  if (check.verdict === 'same') return `same results as ${original} on ${counted(check.inputs, 'input')}`;
  if (check.verdict === 'differs') return `results differ: ${check.counterexample.message}`;
  return `not checked: ${check.reason}`;
}

/** Opens the stepper on the input that shows the difference, at the instruction that writes the wrong lane. */
export function openCounterexample({ key, counterexample }: Failed): void {
  const name = useResults.getState().shown?.subject?.function;
  if (name === undefined) return;
  changeLanes({ stage: key, tab: 'run', element: 'auto' });
  changeRun(name, { counterexample: counterexample.inputs, step: 'difference' });
  selectStage(key);
  showPane('lanes');
}
