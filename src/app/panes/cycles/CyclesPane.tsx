import { Info } from 'lucide-react';
import type { ReactNode } from 'react';
import { cyclesText, formatCycles, formatGain } from '../../../compiler/pipeline/cycles/format';
import type { LoopCycles, SpeedReport } from '../../../worker/speeds';
import { useCompilerAnswer } from '../../client/hooks';
import { followLines, hoverLines, sourceLines } from '../../state/marks';
import { useFunctionTitle } from '../../state/names';
import { useFocusResult } from '../../state/results';
import { counted, Empty, ScrollArea, Select, Toolbar } from '../../ui/controls';
import { NoFunction, NotCompiled, ResultBanners } from '../../ui/ResultState';
import { Limits, Ports } from './Bars';
import { rowsOf } from './rows';
import { chooseTimedLoop, useCyclesState } from './speeds';
import { Timeline } from './Timeline';
import './cycles.css';

export default function CyclesPane(): ReactNode {
  const result = useFocusResult();
  const [state, setState] = useCyclesState();
  const report = useCompilerAnswer(
    (compiler, subject) => compiler.speedReport(subject, state.cpus, state.loop),
    [state],
  );
  const titleOf = useFunctionTitle();
  if (result && !result.compiled) return <NotCompiled result={result} />;
  if (!result || !report) return <NoFunction />;
  const { loops, chosen, cpu, cpus, target } = report;
  if (!chosen) {
    return (
      <Empty title={`${titleOf(result.name)} has no loop`}>
        Each inner loop that is left in the assembly gets an estimate here, with what limits it.
      </Empty>
    );
  }

  const loop = loops[chosen.index];
  const rows = rowsOf(loop, chosen.detail, result.line);
  const nameOf = ({ lines, label, elements, isVector, isRemainder }: LoopCycles) =>
    `Line ${result.line + lines[0]}: ${isVector ? 'vector' : 'scalar'} ${isRemainder ? 'remainder' : 'loop'}` +
    `${elements > 1 ? ` of ${elements}` : ''} (${label})`;
  const chooseLoop = (label: string) => {
    chooseTimedLoop(label);
    followLines(sourceLines(loops.find((each) => each.label === label)?.lines, result.line), 'cycles');
  };
  return (
    <>
      <Toolbar className="cycles-toolbar">
        <Select
          label="Loop"
          value={loop.label}
          choices={loops.map((each) => ({ value: each.label, label: nameOf(each) }))}
          onChange={chooseLoop}
        />
        <span className="muted">on</span>
        <Select
          label="CPU"
          value={cpu.name}
          choices={cpus.map(({ name, title }) => ({ value: name, label: title }))}
          onChange={(name) => setState({ ...state, cpus: { ...state.cpus, [target]: name } })}
        />
      </Toolbar>
      <ResultBanners />
      <ScrollArea className="cycles" role="group" aria-label="Estimate" onMouseLeave={() => hoverLines()}>
        <Answer loop={loop} />
        <div className="cycles-charts">
          <Limits loop={loop} detail={chosen.detail} />
          <Ports loop={loop} ports={chosen.detail.ports} rows={rows} />
        </div>
        <Timeline loop={loop} detail={chosen.detail} rows={rows} />
        <Assumptions report={report} />
      </ScrollArea>
    </>
  );
}

function Answer({ loop: { cycles, elements, gain, bound, caveats } }: { loop: LoopCycles }): ReactNode {
  const figures = [
    [formatCycles(cycles), `${cyclesText(cycles).split(' ')[1]} a trip`],
    elements > 1 && [formatCycles(cycles / elements), `for each of ${counted(elements, 'element')}`],
    gain !== undefined && [formatGain(gain), 'the speed of the scalar loop'],
  ].filter((figure) => figure !== false);
  return (
    <div className="cycles-answer">
      <ul className="plain-list" aria-label="Figures">
        {figures.map(([figure, meaning]) => (
          <li key={meaning}>
            <strong>{figure}</strong> <span className="muted">{meaning}</span>
          </li>
        ))}
      </ul>
      <p>{bound}</p>
      {caveats.map((caveat) => (
        <p key={caveat} className="cycles-caveat">
          <Info /> {caveat}
        </p>
      ))}
    </div>
  );
}

function Assumptions({ report: { cpu, scalableBits } }: { report: SpeedReport }): ReactNode {
  return (
    <p className="cycles-assumptions muted">
      This is an estimate, from{' '}
      {cpu.name === 'generic' ? (
        `a guess at ${cpu.title}`
      ) : (
        <>
          LLVM’s model of {cpu.title} (<code>{cpu.name}</code>)
        </>
      )}
      {scalableBits && `, whose vectors have ${scalableBits} bits`}. It assumes that the data is in the nearest cache,
      that every branch is predicted, that the loop runs for many trips, and that a load waits for a store only if their
      addresses are written alike.
    </p>
  );
}
