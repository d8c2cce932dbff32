/** LLVM's result beside what our passes made of one of its stages. */
import type { ReactNode } from 'react';
import * as z from 'zod/mini';
import { loopFigures } from '../../../listing/loop-figures';
import type { FunctionResult, StageSummary } from '../../../worker/protocol';
import { useCompilerAnswer } from '../../client/hooks';
import { Listing } from '../../listing/Listing';
import { lanesInWords, stageName } from '../../llvm/words';
import { commands } from '../../shell/commands';
import { usePaneState } from '../../state/pane-state';
import { targetTitle, useCompilation, useFocusResult } from '../../state/results';
import { Button, counted, Empty, Segmented, Toolbar } from '../../ui/controls';
import { NoFunction, NotCompiled, ResultBanners } from '../../ui/ResultState';
import './side-by-side.css';

const formSchema = z.enum(['ir', 'machine']);
const forms = [
  { value: 'ir', label: 'IR' },
  { value: 'machine', label: 'Machine code' },
] as const;

/** The first of LLVM's passes that prepare IR for its code generator, as `expand` is ours. */
const LOWERING = /^(pre-isel-intrinsic-lowering|expand-large-div-rem|expand-fp|expand-ir-insts|atomic-expand)$/;

function lastOptimised(theirs: readonly StageSummary[]): StageSummary | undefined {
  const end = theirs.findIndex(({ name }) => LOWERING.test(name));
  return (end > 0 ? theirs.slice(0, end) : theirs).findLast(({ form }) => form === 'ir');
}

export default function SideBySidePane(): ReactNode {
  const compilation = useCompilation();
  const result = useFocusResult();
  const [form, setForm] = usePaneState('side-by-side', formSchema, 'ir');
  if (!compilation || !result) return <NoFunction />;
  const { stages, continuesFrom } = compilation;
  if (!continuesFrom) {
    return (
      <Empty title="No dump of LLVM’s passes">
        <p>Paste or drop one, and LLVM’s result stands here beside ours.</p>
        <Button look="outlined" onClick={commands.gettingIr.run}>
          Show the commands
        </Button>
      </Empty>
    );
  }
  const theirs = stages.filter(({ provider }) => provider);
  const left = form === 'ir' ? lastOptimised(theirs) : theirs.findLast((stage) => stage.form === form);
  const optimised = stages.findLast((stage) => stage.form === 'ir' && (stage.optional || stage.name === 'input'));
  const right =
    form === 'ir' ? optimised : stages.find(({ name, status }) => name === 'assembly' && status !== 'failed');
  return (
    <>
      <Toolbar>
        <Segmented label="Show" value={form} choices={forms} onChange={setForm} />
        <span className="muted truncate">Choose a stage of LLVM’s in Passes to continue from there.</span>
      </Toolbar>
      <ResultBanners />
      <div className="side-by-side">
        <Side title="LLVM" stage={left} result={result}>
          <Empty title={`The dump has no ${form === 'ir' ? 'IR' : 'machine code'} of this function`} />
        </Side>
        <Side
          title={`Lanewise for ${targetTitle(result.target)}, from ${stageName(continuesFrom)}`}
          stage={right}
          result={result}
        >
          <NotCompiled result={result} />
        </Side>
      </div>
    </>
  );
}

interface SideProps {
  readonly title: string;
  readonly stage: StageSummary | undefined;
  readonly result: FunctionResult;
  /** What it shows if there is no such stage. */
  readonly children: ReactNode;
}

function Side({ title, stage, result, children }: SideProps): ReactNode {
  const key = stage?.key;
  const code = useCompilerAnswer(
    async (compiler, subject) => {
      if (key === undefined) return undefined;
      const { lines } = await compiler.diff(subject, { stage: key, against: key });
      return { lines, flow: await compiler.controlFlow(subject, key), subject: `${subject.function} ${key} ${title}` };
    },
    [key],
  );
  const loops = code ? loopFigures(code.flow) : [];
  const widths = new Set(loops.flatMap(({ lanes }) => (lanes && code?.flow.form === 'ir' ? lanesInWords(lanes) : [])));
  const size = code?.lines.filter(({ id }) => id !== undefined).length ?? 0;
  const chief = loops.find(({ lanes }) => lanes) ?? loops.find(({ isInnermost }) => isInnermost);
  return (
    <div>
      <h2>
        <span>{title}</span>
        {stage && code && (
          <small>{[counted(size, 'instruction'), counted(loops.length, 'loop'), ...widths].join(' · ')}</small>
        )}
      </h2>
      {!stage && children}
      {stage && code && (
        <Listing
          label={stage.provider ? 'LLVM’s result' : 'Lanewise’s result'}
          lines={code.lines}
          defineLine={result.line}
          language={code.flow.form}
          target={stage.provider ? undefined : result.target}
          subject={code.subject}
          start={code.lines.findIndex(({ id }) => id !== undefined && id === chief?.lines[0]?.id)}
        />
      )}
    </div>
  );
}
