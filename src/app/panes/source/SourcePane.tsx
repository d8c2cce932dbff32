import { type ReactNode, useEffect, useRef, useState } from 'react';
import { isTooLongToEdit } from '../../../dumps/recognise';
import { useDocument } from '../../state/document';
import { useIsNarrow } from '../../state/preferences';
import { useResults } from '../../state/results';
import { Empty } from '../../ui/controls';
import { ClangStatus } from './ClangStatus';
import type { CodeEditor, Handover } from './CodeEditor';
import { LanguageBar } from './LanguageBar';
import { PlainEditor } from './PlainEditor';
import { Problems } from './Problems';
import './source.css';

/** The plain editor renders every line, which is slow past this many characters. */
const MAX_PLAIN_LENGTH = 120_000;
/** The first result goes first, unless it takes this long. */
const MONACO_DELAY_MS = 1500;

let loadedEditor: typeof CodeEditor | undefined;

export function SourcePane(): ReactNode {
  const isLong = useDocument(({ source }) => source.length > MAX_PLAIN_LENGTH);
  const wantsMonaco = !useIsNarrow() || isLong;
  const hasResult = useResults(({ shown }) => shown !== undefined);
  const [handover, setHandover] = useState<{ selection: Handover }>();
  const plain = useRef<HTMLTextAreaElement>(null);

  useEffect(() => {
    if (!wantsMonaco || loadedEditor) return;
    const load = async () => {
      loadedEditor = (await import('./CodeEditor')).CodeEditor;
      const area = plain.current;
      const hasFocus = area !== null && area === document.activeElement;
      setHandover({ selection: hasFocus ? { start: area.selectionStart, end: area.selectionEnd } : undefined });
    };
    // If Monaco cannot be fetched, the plain editor stays.
    const timer = setTimeout(() => load().catch(() => {}), hasResult || isLong ? 0 : MONACO_DELAY_MS);
    return () => clearTimeout(timer);
  }, [wantsMonaco, hasResult, isLong]);

  const isTooLong = useDocument(({ source }) => isTooLongToEdit(source));
  const Editor = wantsMonaco && !isTooLong ? loadedEditor : undefined;
  return (
    <>
      <LanguageBar />
      <ClangStatus />
      {Editor && <Editor handover={handover?.selection} />}
      {!Editor &&
        (isLong ? (
          <Empty title={isTooLong ? 'This dump is too long for the editor' : 'Loading the editor…'} />
        ) : (
          <PlainEditor ref={plain} />
        ))}
      <p className="source-exit" tabIndex={-1}>
        You have left the editor. Tab goes on.
      </p>
      <Problems />
    </>
  );
}
