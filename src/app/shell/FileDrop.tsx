import { type ReactNode, useEffect, useState } from 'react';
import { divertPaste, openFiles } from '../storage/open-file';

/** A file may be dropped anywhere on the page. */
export function FileDrop(): ReactNode {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const onFiles = (type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        event.stopPropagation();
        handle(event);
      };
      addEventListener(type, listener, { capture: true, signal: listening.signal });
    };
    onFiles('dragover', () => setOver(true));
    onFiles('dragleave', ({ relatedTarget }) => relatedTarget || setOver(false));
    onFiles('drop', ({ dataTransfer }) => {
      setOver(false);
      void openFiles(dataTransfer?.files ?? []);
    });
    addEventListener('paste', divertPaste, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, []);
  return isOver && <div className="file-drop">Drop C, C++, LLVM IR, a dump, records or a workspace to open it</div>;
}
