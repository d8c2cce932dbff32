/** LLVM's remarks and verdicts, in the forms that Remarks and Verdict show. */
import type { LanewiseDocument, LlvmRemark } from '../../document/document';
import type { StagedRemark } from '../../worker/llvm-findings';
import type { Compilation, Shown, Subject } from '../../worker/protocol';
import { askCompiler } from '../client/compiler';
import { useDocument } from '../state/document';
import { lastAnswer } from '../state/last-answer';
import { titleOf } from '../storage/title';
import type { Topic } from '../verdict/sentences';
import { withLlvmVerdicts } from './verdicts';

export interface Findings {
  readonly source: string;
  readonly function: string;
  /** About the function on screen. */
  readonly own: readonly StagedRemark[];
  readonly all: readonly LlvmRemark[];
  /** Why the records are not beside ours, if they are not. */
  readonly caveat: string | undefined;
  beside(ours: readonly Topic[], compilation: Compilation): Topic[];
}

const checksumOf = lastAnswer((text: string) => {
  let sum = 0;
  for (let at = 0; at < text.length; at++) sum = (Math.imul(sum, 31) + text.charCodeAt(at)) | 0;
  return sum;
});

export async function findingsOf(
  shown: Shown,
  subject: Subject,
  records: LanewiseDocument['records'],
  signal: AbortSignal,
): Promise<Findings> {
  const { source, outline } = shown;
  const { remarks = [], checksum, name } = records ?? {};
  // After an edit, LLVM might decide otherwise, and its lines may be another loop's.
  const isOutdated = checksum !== undefined && checksum !== checksumOf(source);
  const wanted = isOutdated ? [] : remarks.filter((each) => (each.function ?? subject.function) === subject.function);
  const title = titleOf(useDocument.getState());
  const found = await askCompiler(shown, (compiler) => compiler.llvmFindings(subject, wanted, title), { signal });

  const names = new Set(outline.functions.map((fn) => fn.name));
  const isAboutSource =
    checksum !== undefined || found.remarks.length > 0 || remarks.some((each) => names.has(each.function ?? ''));
  const now = useDocument.getState();
  if (records && checksum === undefined && isAboutSource && now.records === records && now.source === source)
    useDocument.setState({ records: { ...records, checksum: checksumOf(source) } });

  let caveat: string | undefined;
  if (isOutdated) caveat = `The remarks in ${name} are about the source before it was edited.`;
  else if (records && !isAboutSource)
    caveat = `Nothing in ${name} is about this function. Open the C that it was made from, or its IR made with -g.`;
  return {
    source,
    function: subject.function,
    own: found.remarks.filter(({ isOwn }) => isOwn),
    all: found.inDump.concat(remarks),
    caveat,
    beside: (ours, compilation) => withLlvmVerdicts(ours, compilation, found, caveat),
  };
}
