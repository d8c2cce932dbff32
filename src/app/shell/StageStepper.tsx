import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSelectedStage } from '../state/results';
import { Button } from '../ui/controls';
import { commands } from './commands';

export function StageStepper(): ReactNode {
  const stage = useSelectedStage();
  const { previousStage, nextStage } = commands;
  return (
    <div className="row stage-stepper">
      <Button icon={ChevronLeft} label={previousStage.title} onClick={previousStage.run} />
      <span className="truncate">{stage}</span>
      <Button icon={ChevronRight} label={nextStage.title} onClick={nextStage.run} />
    </div>
  );
}
