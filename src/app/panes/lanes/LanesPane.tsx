import { CircleCheck, EqualNot, OctagonAlert, X } from 'lucide-react';
import { type ReactNode, useEffect, useMemo } from 'react';
import type { FunctionResult, StageSummary } from '../../../worker/protocol';
import type { Moment, RunView } from '../../../worker/run/protocol';
import { useDocument } from '../../state/document';
import { stagesToOffer, useCompilation, useFocusResult, useSelectedStage } from '../../state/results';
import { Banner, Button, Empty, plainChoices, Segmented, Select, Toolbar } from '../../ui/controls';
import { NoFunction, ResultBanners } from '../../ui/ResultState';
import { referenceFor } from './against';
import { Counts } from './Counts';
import { InputsForm } from './InputsForm';
import { inSourceNames, viewInSourceNames } from './names';
import { useRun } from './runner';
import { Stepping } from './Stepping';
import { changeLanes, changeRun, elements, formats, runOf, useLanesState } from './state';
import './lanes.css';

const tabs = [
  { value: 'run', label: 'Run' },
  { value: 'inputs', label: 'Inputs' },
  { value: 'counts', label: 'Counts' },
] as const;

const elementChoices = plainChoices(elements);
const formatChoices = formats.map((value) => ({ value, label: value === 'auto' ? 'decimal' : value }));

export default function LanesPane(): ReactNode {
  const stages = useCompilation()?.stages;
  const result = useFocusResult();
  return stages && result ? <Lanes stages={stages} result={result} /> : <NoFunction />;
}

function Lanes({ stages, result }: { stages: readonly StageSummary[]; result: FunctionResult }): ReactNode {
  const state = useLanesState();
  const { tab, element, format, filling } = state;
  const run = runOf(state, result.name);
  // In a dump, it follows the choice among LLVM's stages, until one is chosen here.
  const selected = useSelectedStage();
  const followed = stages.find(({ key, provider }) => provider && key === selected)?.key;
  const keys = stagesToOffer(
    stages.filter(({ canRun }) => canRun),
    state.stage,
    followed,
  );
  const stage = [state.stage, followed].find((key) => key && keys.includes(key)) ?? keys.at(-1) ?? 'input';
  const request = { stage, filling, inputs: run.counterexample ?? run.inputs };
  const answer = useRun(
    async (runner, subject) => {
      const against = run.against && (await referenceFor(run.against, subject));
      return runner.step(subject, { ...request, against }, run.step, { element, format });
    },
    [JSON.stringify([request, run.step, run.against]), element, format],
  );
  const { value } = answer ?? {};
  const inputs = value?.inputs;
  const view = useMemo(() => value?.view && viewInSourceNames(value.view, value.names), [value]);
  const problem = value?.problem && inSourceNames(value.problem, value.names);
  const goTo = (step: Moment) => changeRun(result.name, { step });

  // After an edit or a change of passes, the same count of steps would lead somewhere else.
  const place = view?.step === run.step ? view.place : undefined;
  useEffect(
    () =>
      useDocument.subscribe((now, before) => {
        const isSameDocument = now.panes === before.panes;
        if (!place || !isSameDocument || (now.source === before.source && now.settings === before.settings)) return;
        changeRun(result.name, { step: place });
      }),
    [place, result.name],
  );

  let body: ReactNode = <Empty title="Running…" />;
  if (answer?.fault) body = <Empty title="Lanewise itself failed in this run">{answer.fault}</Empty>;
  else if (tab === 'inputs' && value) body = <InputsForm run={run} filling={filling} answer={{ ...value, problem }} />;
  else if (problem) {
    body = (
      <Empty title="It cannot run">
        <p>{problem}</p>
        <Button look="outlined" className="lanes-remedy" onClick={() => changeLanes({ tab: 'inputs' })}>
          Show the inputs
        </Button>
      </Empty>
    );
  } else if (tab === 'counts' && inputs)
    body = <Counts stages={stages} stage={stage} inputs={inputs} without={state.without} />;
  else if (view) body = <Stepping view={view} wanted={run.step} result={result} onGo={goTo} />;

  return (
    <>
      <Toolbar className="lanes-toolbar">
        <Segmented label="Show" value={tab} choices={tabs} onChange={(tab) => changeLanes({ tab })} />
        <Select
          label="Stage"
          value={stage}
          choices={plainChoices(keys)}
          onChange={(stage) => {
            changeLanes({ stage });
            goTo((run.step !== 'first-vector' && view?.place) || 'first-vector');
          }}
        />
        <span className="spacer" />
        {tab === 'run' && (
          <>
            <Select
              label="Element type"
              value={element}
              choices={elementChoices}
              onChange={(element) => changeLanes({ element })}
            />
            <Select
              label="Number format"
              value={format}
              choices={formatChoices}
              onChange={(format) => changeLanes({ format })}
            />
          </>
        )}
      </Toolbar>
      <ResultBanners />
      {view && <Outcome view={view} isCounterexample={run.counterexample !== undefined} name={result.name} />}
      {body}
    </>
  );
}

/** A run that goes wrong says so from its first step. One that ends well says so at its end. */
function Outcome({
  view,
  isCounterexample,
  name,
}: {
  view: RunView;
  isCounterexample: boolean;
  name: string;
}): ReactNode {
  const { kind, text, difference } = view.ending;
  const isOrderly = kind === 'returned' || kind === 'exited';
  const show = (step: Moment) => () => {
    changeLanes({ tab: 'run' });
    changeRun(name, { step });
  };
  const putAway = isCounterexample && (
    <Button
      icon={X}
      label="Put the counterexample away"
      onClick={() => changeRun(name, { counterexample: undefined, step: 'first-vector' })}
    />
  );
  if (isOrderly && !difference) {
    return (
      isCounterexample && (
        <Banner tone="good" className="lanes-outcome">
          <CircleCheck /> <span className="spacer">On the counterexample's inputs, this stage is right.</span> {putAway}
        </Banner>
      )
    );
  }
  return (
    <Banner tone={kind === 'limit' || kind === 'unsupported' ? 'warn' : 'bad'} className="lanes-outcome">
      {isOrderly ? <EqualNot /> : <OctagonAlert />}
      <span className="spacer">{(isOrderly ? difference : text)?.replaceAll('`', '')}</span>
      <Button look="outlined" onClick={show(isOrderly ? 'difference' : view.steps)}>
        Go there
      </Button>
      {putAway}
    </Banner>
  );
}
