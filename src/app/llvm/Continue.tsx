import { CornerDownRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { showPane, showPerspective } from '../layout/panes';
import { changeSettings, select } from '../state/document';
import { useCompilation } from '../state/results';
import { Banner, Button } from '../ui/controls';
import { stageName } from './words';
import './llvm.css';

/** Hands the IR of one of LLVM's stages to our passes. Where it has no whole IR, the nearest stage that has stands in. */
export function Continue({ stage }: { stage: string }): ReactNode {
  const compilation = useCompilation();
  const theirs = compilation?.stages.filter(({ provider }) => provider) ?? [];
  const at = theirs.findIndex(({ key }) => key === stage);
  const from =
    theirs.slice(at).find(({ canRun }) => canRun) ??
    theirs.findLast(({ canRun, status }) => canRun && status === 'changed');
  if (at < 0 || !from) return null;
  const go = () => {
    select({ function: compilation?.function });
    changeSettings({ stage: `${stageName(from.key)}@${compilation?.function}` });
    showPerspective('llvm');
    showPane('side-by-side');
  };
  return (
    <Banner className="llvm-continue">
      <Button
        look="outlined"
        icon={CornerDownRight}
        title={`Our passes take the IR after ${stageName(from.key)}`}
        onClick={go}
      >
        Continue with Lanewise
      </Button>
      {from.key !== stage && <small>From {stageName(from.key)}, the nearest whole IR.</small>}
    </Banner>
  );
}
