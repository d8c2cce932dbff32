import type { ReactNode } from 'react';
import { allowClang, cancelClang, useClang } from '../../state/clang';
import { useLanguage } from '../../state/language';
import { Banner, Button } from '../../ui/controls';

const megabytes = (bytes: number) => (bytes / 1e6).toFixed(1);

/** The loading of clang, or why it is not there. */
export function ClangStatus(): ReactNode {
  const state = useClang();
  const isIr = useLanguage() === 'ir';
  if (state.phase === 'idle') return null;
  if (state.phase === 'cancelled' || state.phase === 'failed') {
    const hasFailed = state.phase === 'failed';
    return (
      !isIr && (
        <Banner tone={hasFailed ? 'bad' : 'warn'} role={hasFailed ? 'alert' : 'status'}>
          <span className="spacer">
            {hasFailed ? state.message : 'The download of clang was cancelled.'} Your text is kept, and LLVM IR still
            compiles.
          </span>
          <Button look="outlined" onClick={allowClang}>
            {hasFailed ? 'Try again' : 'Download'}
          </Button>
        </Banner>
      )
    );
  }
  const download = state.phase === 'downloading' ? state : undefined;
  return (
    <Banner tone="accent" className="clang-progress">
      <span>
        {download ? `Getting clang: ${megabytes(download.done)} of ${megabytes(download.total)} MB` : 'Starting clang…'}
      </span>
      <progress className="spacer" aria-label="Loading clang" value={download?.done} max={download?.total} />
      <Button look="outlined" onClick={cancelClang}>
        Cancel
      </Button>
    </Banner>
  );
}
