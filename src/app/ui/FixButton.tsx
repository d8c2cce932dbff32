import { Wand2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Fix } from '../../worker/protocol';
import { applyFix } from '../state/pipeline';
import { useResults } from '../state/results';
import { Button } from './controls';

/** Applies a remark's suggestion. */
export function FixButton({ fix }: { fix: Fix }): ReactNode {
  const isOutdated = useResults(({ outdated }) => outdated !== undefined);
  return (
    <Button look="outlined" icon={Wand2} disabled={isOutdated} onClick={() => applyFix(fix)}>
      {fix.title}
    </Button>
  );
}
