/** Opens a file of IR, C, C++ or bitcode. It keeps the passes that are set. */
import { isBitcode, languageAfterEdit, languageOfFile } from '../../clang/language';
import { checkSourceSize, DocumentError, MAX_WORKSPACE_BYTES, tooLarge } from '../../document/workspace';
import { loadFrontEnd } from '../client/program';
import { allowClang, useClang } from '../state/clang';
import { openDocument, settingsFor, useDocument, waitingRecords, withLanguage } from '../state/document';

export function openSource(name: string, source: string): void {
  checkSourceSize(source, 'file');
  const seen = languageAfterEdit('ir', '', source);
  // A header's name does not tell C from C++.
  const language = name.endsWith('.h') && seen === 'c++' ? seen : (languageOfFile(name) ?? seen);
  const { view, perspective } = useDocument.getState();
  const settings = withLanguage(settingsFor(source), language);
  openDocument({ source, title: name || undefined, settings, view, perspective, records: waitingRecords() });
}

/** Undefined for any other file. Rejects with a `DocumentError`. */
export async function bitcodeAsText(file: Blob): Promise<string | undefined> {
  if (!isBitcode(new Uint8Array(await file.slice(0, 4).arrayBuffer()))) return undefined;
  if (file.size > MAX_WORKSPACE_BYTES) throw tooLarge('file');
  allowClang();
  const bitcode = new Uint8Array(await file.arrayBuffer());
  const translation = await (await loadFrontEnd())?.disassemble(bitcode).catch(() => undefined);
  if (translation?.ir !== undefined) return translation.ir;
  const clang = useClang.getState();
  const withoutClang = clang.phase === 'failed' ? clang.message : 'Its download was cancelled.';
  throw new DocumentError(translation?.diagnostics[0].message ?? `Reading bitcode takes clang. ${withoutClang}`);
}
