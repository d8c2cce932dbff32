/** What panes say about the result that they show, or lack. */

import { History, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FunctionResult } from '../../worker/protocol';
import { goToProblem, useLineMap } from '../state/marks';
import { useFocusResult, useResults } from '../state/results';
import { Banner, Button, Empty } from './controls';
import { Prose } from './Prose';

const whyOutdated = {
  broken: 'the source has an error.',
  stopped: 'compiling was stopped.',
  'no-clang': 'clang is not loaded yet.',
};

/** Put it above a pane's result. It says when that is outdated, or wrong on purpose. */
export function ResultBanners(): ReactNode {
  const outdated = useResults((results) => results.outdated);
  const forcedBy = useFocusResult()?.forcedBy ?? [];
  return (
    <>
      {outdated && (
        <Banner tone="warn">
          <History /> Outdated: {whyOutdated[outdated]}
        </Banner>
      )}
      {forcedBy.length > 0 && (
        <Banner tone="bad">
          <TriangleAlert /> Wrong on purpose: {forcedBy.join(', ')}
        </Banner>
      )}
    </>
  );
}

/** For a pane that has no function to show. */
export function NoFunction(): ReactNode {
  const outline = useResults((results) => results.outline);
  const outdated = useResults((results) => results.outdated);
  if (outdated === 'stopped') return <Empty title="Compiling was stopped" />;
  if (outdated === 'no-clang') return <Empty title="Waiting for clang" />;
  if (!outline || outline.functions.length > 0) return <Empty title="Compiling…" />;
  if (outline.diagnostics.some(({ severity }) => severity === 'error')) {
    return <Empty title="Nothing to show yet">The source has an error.</Empty>;
  }
  return (
    <Empty title="No function yet">Paste C, C++ or LLVM IR into the source, drop a file, or open an example.</Empty>
  );
}

/** Why a function has no assembly. */
export function NotCompiled({ result }: { result: FunctionResult }): ReactNode {
  const error = result.diagnostics.find(({ severity }) => severity === 'error');
  const [line] = useLineMap().toNewer(error ? [error.line] : []);
  return (
    <Empty title={result.internalErrorIn ? `Lanewise failed in ${result.internalErrorIn}` : 'Not compiled'}>
      <p>
        <Prose text={error?.message ?? ''} />
      </p>
      {error && line && <Button onClick={() => goToProblem({ ...error, line })}>Go to line {line}</Button>}
    </Empty>
  );
}
