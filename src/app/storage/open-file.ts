import { languageOfFile } from '../../clang/language';
import { DocumentError, readFileText, readWorkspace } from '../../document/workspace';
import { decoderFor, isDump, isRemarks } from '../../dumps/recognise';
import { dismiss, notify } from '../state/notices';
import { keepDocument, openSaved } from './autosave';
import { bitcodeAsText, openSource } from './open-source';

const MAX_FILES = 2;
/** A dump may follow a build's other output. */
const TELLING_BYTES = 4 * 2 ** 20;

/** Undefined unless it is a dump of LLVM's passes, or its remarks. */
async function llvmOpenerFor(file: File): Promise<((file: File) => Promise<void>) | undefined> {
  const bytes = new Uint8Array(await file.slice(0, TELLING_BYTES).arrayBuffer());
  const head = decoderFor(bytes).decode(bytes);
  if ((languageOfFile(file.name) ?? 'ir') !== 'ir') return undefined;
  // One print of a large module may fill the head.
  if (isDump(head) || (file.size > TELLING_BYTES && isDump(head + head)))
    return (await import('../llvm/intake')).openDump;
  return isRemarks(head) ? (await import('../llvm/intake')).addRecords : undefined;
}

/** A workspace or a lesson replaces everything. Any other text is source, which keeps the passes that are set. */
async function openText(file: File): Promise<void> {
  const text = (await bitcodeAsText(file)) ?? (await readFileText(file));
  const isJson = file.name.endsWith('.json') || /^\s*\{\s*"/.test(text);
  // Within a string of JSON, such as a workspace's source, the quotes would be escaped.
  if (isJson && text.includes('"lanewiseLesson"')) (await import('../panes/lessons/open-lesson')).openLesson(text);
  else if (isJson) openSaved(readWorkspace(text));
  else openSource(file.name, text);
}

/** A file without a name is a paste. */
export async function openFile(file: File): Promise<void> {
  try {
    await ((await llvmOpenerFor(file)) ?? openText)(file);
    keepDocument();
    dismiss('file');
  } catch (error) {
    const reason = error instanceof DocumentError ? error.message : 'It could not be read.';
    notify({ id: 'file', tone: 'error', text: `${file.name || 'The pasted text'} was not opened. ${reason}` });
  }
}

/** LLVM's remarks come last, so that they meet their source. */
export async function openFiles(files: Iterable<File>): Promise<void> {
  const isLate = ({ name }: File) => Number(/\.(ya?ml|txt|log)$/i.test(name));
  for (const file of [...files].sort((a, b) => isLate(a) - isLate(b)).slice(0, MAX_FILES)) await openFile(file);
}

/** A long dump would stall the editor, and remarks are no source, so a paste of either is opened as a file is. */
export function divertPaste(event: ClipboardEvent): void {
  const text = event.clipboardData?.getData('text/plain') ?? '';
  const isAtSource = !(event.target as Element).closest('dialog, input');
  if (!isAtSource || !((text.length > 2 ** 20 && isDump(text)) || isRemarks(text))) return;
  event.preventDefault();
  event.stopPropagation();
  void openFile(new File([text], ''));
}

/** Shows the browser's file picker. */
export function chooseFile(): void {
  const input = document.createElement('input');
  input.type = 'file';
  input.addEventListener('change', () => input.files?.length && openFile(input.files[0]));
  input.click();
}
