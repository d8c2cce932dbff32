/** Opens a dump of LLVM's passes, or adds its remarks to the document. The compiler's worker reads both. */
import { proxy } from 'comlink';
import { DocumentError } from '../../document/workspace';
import { decoderFor, dumpRefusal, recordsRefusal } from '../../dumps/recognise';
import { askCompiler } from '../client/compiler';
import { ignoreCancelled } from '../client/worker-queue';
import { showPane } from '../layout/panes';
import { useDocument } from '../state/document';
import { dismiss, notify } from '../state/notices';
import { useResults } from '../state/results';
import { openSource } from '../storage/open-source';
import { counted } from '../ui/controls';

/** A larger dump would slow the editor, every save and each worker that reads it, so only its changes are kept. */
const MAX_VERBATIM_BYTES = 2 ** 20;

const megabytes = (bytes: number) => (bytes / 2 ** 20).toFixed(1);
const onScreen = () => ({ program: useResults.getState().shown?.program ?? '' });

async function textOf(file: Blob): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return decoderFor(bytes).decode(bytes);
}

/** Both reject with a `DocumentError`. */
export async function openDump(file: File): Promise<void> {
  const refusal = dumpRefusal(file.size);
  if (refusal) throw new DocumentError(refusal);
  if (file.size <= MAX_VERBATIM_BYTES) return openSource(file.name, await textOf(file));
  let isReading = true;
  const tell = (done: number) => {
    const text = `Reading the dump: ${megabytes(done)} of ${megabytes(file.size)} MB`;
    if (isReading) notify({ id: 'dump', tone: 'info', text });
  };
  tell(0);
  const source = await askCompiler(onScreen(), (compiler) => compiler.condenseDump(file, proxy(tell))).catch(
    ignoreCancelled,
  );
  isReading = false;
  if (source === undefined) return dismiss('dump');
  openSource(file.name, source);
  notify({ id: 'dump', tone: 'info', text: 'Source has the prints that show a change. The rest is left out.' });
}

export async function addRecords(file: File): Promise<void> {
  const refusal = recordsRefusal(file.size);
  if (refusal) throw new DocumentError(refusal);
  const text = await textOf(file);
  const read = await askCompiler(onScreen(), (compiler) => compiler.readRecords(text)).catch(ignoreCancelled);
  if (!read) return;
  const { remarks, brokenAt } = read;
  if (remarks.length === 0) throw new DocumentError('It has no whole remark about an optimisation.');
  useDocument.setState({ records: { name: file.name || 'the pasted text', remarks } });
  showPane('remarks');
  const added = `${counted(remarks.length, 'remark')} of LLVM’s added.`;
  if (brokenAt === undefined) notify({ id: 'dump', tone: 'info', text: added });
  else
    notify({ id: 'dump', tone: 'warning', text: `${added} The record at line ${brokenAt} is cut short or damaged.` });
}
