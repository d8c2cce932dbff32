/** Text on its way out of the page: downloads and the clipboard. */
import { extensions } from '../../clang/language';
import type { LanewiseDocument } from '../../document/document';
import { writeWorkspace } from '../../document/workspace';
import { useDocument } from '../state/document';
import { notify } from '../state/notices';
import { fileStem, titleOf } from './title';

export function download(fileName: string, text: BlobPart, type = 'text/plain'): void {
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
  const { source, settings } = useDocument.getState();
  download(documentFileName(extensions[settings.language ?? 'ir'][0]), source);
}

export function downloadAsWorkspace(document: LanewiseDocument): void {
  download(`${fileStem(titleOf(document))}.lanewise.json`, writeWorkspace(document, 2), 'application/json');
}

export function downloadWorkspace(): void {
  downloadAsWorkspace(useDocument.getState());
}

/**
 * False if the browser refuses. Safari allows it only within the click, so call it before any `await`, with a promise
 * of text that is still being made.
 */
export async function writeClipboard(text: string | Promise<string>): Promise<boolean> {
  const blob = Promise.resolve(text).then((made) => new Blob([made], { type: 'text/plain' }));
  const write = async () => navigator.clipboard.write([new ClipboardItem({ 'text/plain': blob })]);
  return Promise.all([blob, write()]).then(
    () => true,
    () => false,
  );
}

/** `what` starts a sentence: "The assembly". If no text comes, the clipboard stays as it is. */
export async function copy(text: string | Promise<string | undefined>, what: string): Promise<void> {
  const isCopied = await writeClipboard(Promise.resolve(text).then((made) => made ?? Promise.reject()));
  if (isCopied) notify({ id: 'copy', tone: 'info', text: `${what} is copied.` });
  else if ((await text) !== undefined) {
    notify({ id: 'copy', tone: 'warning', text: 'This browser does not let the page write to the clipboard.' });
  }
}
