import { type ReactNode, useEffect, useState } from 'react';
import { openFile } from '../storage/open-file';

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
      if (dataTransfer?.files.length) void openFile(dataTransfer.files[0]);
    });
    return () => listening.abort();
  }, []);
  return isOver && <div className="file-drop">Drop C, C++, LLVM IR or a workspace to open it</div>;
}
