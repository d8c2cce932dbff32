import { DocumentError, readFileText, readWorkspace } from '../../document/workspace';
import { dismiss, notify } from '../state/notices';
import { keepDocument, openSaved } from './autosave';
import { bitcodeAsText, openSource } from './open-source';

/** A workspace or a lesson replaces everything. Any other file is source, which keeps the passes that are set. */
export async function openFile(file: File): Promise<void> {
  try {
    const text = (await bitcodeAsText(file)) ?? (await readFileText(file));
    const isJson = file.name.endsWith('.json') || /^\s*\{\s*"/.test(text);
    // Within a string of JSON, such as a workspace's source, the quotes would be escaped.
    if (isJson && text.includes('"lanewiseLesson"')) {
      (await import('../panes/lessons/open-lesson')).openLesson(text);
    } else if (isJson) {
      openSaved(readWorkspace(text));
    } else {
      openSource(file.name, text);
    }
    keepDocument();
    dismiss('file');
  } catch (error) {
    const reason = error instanceof DocumentError ? error.message : 'It could not be read.';
    notify({ id: 'file', tone: 'error', text: `${file.name} was not opened. ${reason}` });
  }
}

/** Shows the browser's file picker. */
export function chooseFile(): void {
  const input = document.createElement('input');
  input.type = 'file';
  input.addEventListener('change', () => input.files?.length && openFile(input.files[0]));
  input.click();
}
