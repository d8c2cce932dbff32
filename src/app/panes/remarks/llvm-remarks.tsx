/** LLVM's remarks among ours. */
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { StagedRemark } from '../../../worker/llvm-findings';
import type { Remark } from '../../../worker/protocol';
import type { Findings } from '../../llvm/findings';
import { placeOf } from '../../llvm/words';
import { useDocument } from '../../state/document';
import { Banner, Button, counted } from '../../ui/controls';

/** One of LLVM's may have no line here, and no function. */
export interface Listed extends Remark {
  /** Set for one of LLVM's: where it says that it is, which may be nowhere. */
  readonly llvmPlace?: string;
  /** The key of LLVM's stage. */
  readonly stage?: string;
  /** The first line of the loop that it is in. */
  readonly loopLine?: number;
}

/** As the selected stage's key has it, without the number of its run. */
export const passOf = ({ pass, stage, llvmPlace }: Listed): string | undefined =>
  llvmPlace === undefined ? pass : stage?.replace(/#.*/, '');

function listed(remark: Omit<StagedRemark, 'isOwn'>): Listed {
  const { pass, kind, message, stage, function: name = '', at: line = 0 } = remark;
  return {
    pass,
    kind,
    message,
    stage,
    function: name,
    line,
    column: 1,
    code: '',
    llvmPlace: placeOf(remark),
    loopLine: remark.loop?.reduce((a, b) => Math.min(a, b)),
  };
}

/** The two vectorisers come first, and those about one loop stand together. */
export function withLlvmRemarks(
  ours: readonly Remark[],
  llvm: Findings | undefined,
  inModule: boolean,
): readonly Listed[] {
  if (!llvm || llvm.all.length === 0) return ours;
  if (inModule || (llvm.caveat && llvm.own.length === 0)) {
    const theirs = llvm.all.map(listed);
    return inModule ? [...theirs, ...ours] : [...ours, ...theirs];
  }
  const distinct = new Map(llvm.own.map((remark) => [`${remark.at} ${remark.line} ${remark.message}`, listed(remark)]));
  const all = [...ours, ...distinct.values()];
  const rank = ({ pass }: Listed) => Number(!/^(loop-)?vectorize$/.test(pass));
  const place = ({ loopLine, line }: Listed) => (loopLine ?? line) || Number.MAX_SAFE_INTEGER;
  return all.sort((a, b) => rank(a) - rank(b) || place(a) - place(b));
}

export function RecordsBanner({ findings, onShowAll }: { findings: Findings; onShowAll?: () => void }): ReactNode {
  const name = useDocument(({ records }) => records?.name);
  const { all, own, caveat } = findings;
  if (all.length === 0) return null;
  return (
    <Banner tone={caveat ? 'warn' : 'muted'}>
      <span className="spacer">
        {caveat ??
          `${counted(all.length, 'remark')} of LLVM’s from ${name ?? 'the dump'}, ${own.length} on this function.`}
      </span>
      {onShowAll && !caveat && all.length > own.length && <Button onClick={onShowAll}>Show all</Button>}
      {name && (
        <Button icon={X} label="Remove LLVM’s remarks" onClick={() => useDocument.setState({ records: undefined })} />
      )}
    </Banner>
  );
}
