import { CircleCheck, CircleX, Waypoints } from 'lucide-react';
import { type ReactNode, Suspense, useEffect, useState } from 'react';
import { useWorkerState } from '../client/compiler';
import { compile, stopCompiling } from '../client/driver';
import { allPanes } from '../panes/registry';
import { selectStage } from '../state/document';
import { useDiagnostics } from '../state/findings';
import { useHistory, useHistoryUpdates } from '../state/history';
import { goToProblem } from '../state/marks';
import { useIsNarrow } from '../state/preferences';
import { useResults } from '../state/results';
import { Button, counted } from '../ui/controls';
import { commands } from './commands';
import { StageStepper } from './StageStepper';

export function StatusBar(): ReactNode {
  const isNarrow = useIsNarrow();
  useHistoryUpdates();
  return (
    <footer className="status-bar">
      <Progress />
      {isNarrow ? <StageStepper /> : <History />}
      {allPanes().map(({ id, statusItem: Item }) => (
        <Suspense key={id}>{Item && <Item />}</Suspense>
      ))}
      {!isNarrow && (
        <Button className="muted" onClick={commands.about.run}>
          Not LLVM: compare with opt and llc
        </Button>
      )}
    </footer>
  );
}

/** Work that ends sooner is not worth a flicker. */
const LONG_WORK_MS = 400;

function useIsLongWork(): boolean {
  const isWorking = useWorkerState(({ busy, translating }) => busy || translating);
  const isSurveying = useResults(({ surveyed }) => surveyed !== undefined);
  const isBusy = isWorking || isSurveying;
  const [isLong, setLong] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLong(isBusy), isBusy ? LONG_WORK_MS : 0);
    return () => clearTimeout(timer);
  }, [isBusy]);
  return isLong;
}

function Progress(): ReactNode {
  const isLongWork = useIsLongWork();
  const surveyed = useResults((results) => results.surveyed);
  const total = useResults(({ outline }) => outline?.functions.length);
  const outdated = useResults((results) => results.outdated);
  const errors = useDiagnostics().filter(({ severity }) => severity === 'error');
  const showError = () => goToProblem(errors[0]);

  let content: ReactNode =
    total === undefined ? (
      'Starting…'
    ) : (
      <>
        <CircleCheck className="good" /> {counted(total, 'function')}
      </>
    );
  if (isLongWork) {
    content = (
      <>
        <progress aria-label="Compiling" value={surveyed} max={total} />
        {surveyed === undefined ? 'Compiling…' : `${surveyed} of ${total} functions`}
        <Button look="outlined" onClick={stopCompiling}>
          Cancel
        </Button>
      </>
    );
  } else if (outdated === 'no-clang') {
    content = 'Waiting for clang';
  } else if (outdated === 'stopped') {
    content = (
      <>
        Stopped
        <Button look="outlined" onClick={compile}>
          Compile again
        </Button>
      </>
    );
  } else if (errors.length > 0) {
    content = (
      <Button icon={CircleX} className="bad" onClick={showError}>
        {counted(errors.length, 'error')}
      </Button>
    );
  }
  return <div className="row status-progress">{content}</div>;
}

/** The passes that touched the marked value. */
function History(): ReactNode {
  const { line, touches } = useHistory();
  if (line === undefined) {
    return <p className="muted truncate spacer">Point at any line to follow its value through the passes.</p>;
  }
  return (
    <nav className="status-history spacer" aria-label="Passes that touched the value">
      <Waypoints className="warn" /> Line {line}:{touches.length === 0 && ' no pass touched it.'}
      {touches.map(({ stage, effect }) => (
        <Button key={stage} onClick={() => selectStage(stage)}>
          {stage}
          {effect === 'removed' && ' (removed it)'}
        </Button>
      ))}
    </nav>
  );
}
