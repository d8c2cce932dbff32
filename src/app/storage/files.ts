/** Text on its way out of the page: downloads and the clipboard. */
import { writeWorkspace } from '../../document/workspace';
import { useDocument } from '../state/document';
import { notify } from '../state/notices';
import { fileStem, titleOf } from './title';

export function download(fileName: string, text: string, type = 'text/plain'): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = fileName;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The document's name with `suffix`, such as `.ll`. */
export function documentFileName(suffix: string): string {
  return fileStem(titleOf(useDocument.getState())) + suffix;
}

export function downloadSource(): void {
  download(documentFileName('.ll'), useDocument.getState().source);
}

export function downloadWorkspace(): void {
  download(documentFileName('.lanewise.json'), writeWorkspace(useDocument.getState(), 2), 'application/json');
}

/** False if the browser refuses. */
export async function writeClipboard(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

/** `what` starts a sentence: "The assembly". */
export async function copy(text: string, what: string): Promise<void> {
  if (await writeClipboard(text)) notify({ id: 'copy', tone: 'info', text: `${what} is copied.` });
  else notify({ id: 'copy', tone: 'warning', text: 'This browser does not let the page write to the clipboard.' });
}
