import { type ReactNode, useEffect } from 'react';
import * as z from 'zod/mini';
import type { FunctionResult, Subject } from '../../../worker/protocol';
import { useCompilerAnswer } from '../../client/hooks';
import { setOption, useDocument } from '../../state/document';
import { onFollow, overlaps, sourceLines } from '../../state/marks';
import { useFunctionTitle } from '../../state/names';
import { usePaneState } from '../../state/pane-state';
import { focusTarget, isPassOn, switchPass } from '../../state/pipeline';
import { targetTitle, useFocusResult } from '../../state/results';
import { Banner, Button, Empty, Select, Toolbar } from '../../ui/controls';
import { NoFunction, NotCompiled, ResultBanners } from '../../ui/ResultState';
import type { SwapWebs, Web } from './picture';
import { swapChange, swapCount, WebList } from './WebList';
import { views, WebView } from './WebView';
import './swap-webs.css';

const PASS = 'swap-removal';
const POWER8 = 'ppc64le-pwr8';
const POWER9 = 'ppc64le-pwr9';

const stateSchema = z.object({
  web: z.optional(z.int()),
  view: z._default(z.enum(views.map(({ value }) => value)), 'changes'),
  step: z._default(z.int().check(z.nonnegative()), 0),
});
const initialState = stateSchema.parse({});

const modes = [
  { value: 'placement', label: 'Placement' },
  { value: 'classic', label: 'Classic (LLVM)' },
] as const;

export default function SwapWebsPane(): ReactNode {
  const result = useFocusResult();
  if (!result) return <NoFunction />;
  return result.target === POWER8 ? <Webs result={result} /> : <NoSwapsHere target={result.target} />;
}

function NoSwapsHere({ target }: { target: string }): ReactNode {
  return (
    <Empty title={target === POWER9 ? 'POWER9 needs no swaps' : `There are no swaps on ${targetTitle(target)}`}>
      <p>
        {target === POWER9 ? (
          <>
            Its <code>lxv</code> and <code>stxv</code> load and store a vector in little-endian order.
          </>
        ) : (
          'Its loads and stores keep the lanes in order.'
        )}{' '}
        POWER8 has only <code>lxvd2x</code> and <code>stxvd2x</code>, which exchange the halves, so each needs an{' '}
        <code>xxswapd</code> to put them back.
      </p>
      <Button look="outlined" className="web-elsewhere" onClick={() => focusTarget(POWER8)}>
        Show the webs on POWER8
      </Button>
    </Empty>
  );
}

/** The webs are there whether or not the pass runs, but only the pass finds them. */
function withPassOn(subject: Subject): Subject {
  const { passes, disable } = subject.settings;
  const settings = {
    ...subject.settings,
    passes: passes && !passes.includes(PASS) ? [...passes, PASS] : passes,
    disable: disable?.filter((name) => name !== PASS),
  };
  return { ...subject, settings };
}

function Webs({ result }: { result: FunctionResult }): ReactNode {
  const titleOf = useFunctionTitle();
  const [state, setState] = usePaneState('swap-webs', stateSchema, initialState);
  const isOn = useDocument(({ settings }) => isPassOn(settings, PASS));
  const answer = useCompilerAnswer(async (compiler, subject) => {
    const [insight] = await compiler.insights(withPassOn(subject), 'swapWebs');
    return { all: insight?.data as SwapWebs | undefined, name: subject.function };
  }, []);
  const webs = answer?.all?.webs ?? [];
  const web = webs.find(({ number }) => number === state.web) ?? webs.at(0);

  // Following a line elsewhere brings its web forward.
  useEffect(() =>
    onFollow('swap-webs', (followed) => {
      const holds = ({ nodes }: Web) =>
        nodes.some(({ origin }) => overlaps(sourceLines(origin.lines, result.line), followed));
      const other = web && holds(web) ? undefined : webs.find(holds);
      if (other) setState({ ...state, web: other.number });
    }),
  );

  if (!answer) return <NoFunction />;
  const { all } = answer;
  if (!all && !result.compiled) return <NotCompiled result={result} />;
  if (!all || !web) {
    return all?.omitted ? (
      <Empty title="The webs are too large to draw">{swapChange(all.before, all.after[all.mode])}</Empty>
    ) : (
      <Empty title={`${titleOf(answer.name)} has no swaps`}>
        On POWER8 each vector load and store comes with a swap. This function has none that needs one.
      </Empty>
    );
  }

  return (
    <>
      {isOn ? (
        <Toolbar>
          <Select label="View" value={state.view} choices={views} onChange={(view) => setState({ ...state, view })} />
          <Select label="Mode" value={all.mode} choices={modes} onChange={(mode) => setOption(`${PASS}.mode`, mode)} />
        </Toolbar>
      ) : (
        <Banner tone="warn">
          <span className="spacer">
            {PASS} is off, so the code keeps {swapCount(all.before)}.
          </span>
          <Button look="outlined" onClick={() => switchPass(PASS, true)}>
            Switch it on
          </Button>
        </Banner>
      )}
      <ResultBanners />
      <div className="webs">
        <div className="webs-body">
          <WebList all={all} isOn={isOn} chosen={web} onChoose={({ number }) => setState({ ...state, web: number })} />
          <WebView
            key={`${answer.name} ${web.number}`}
            all={all}
            web={web}
            view={isOn ? state.view : 'before'}
            step={state.step}
            functionName={answer.name}
            defineLine={result.line}
            onStep={(step) => setState({ ...state, step })}
          />
        </div>
      </div>
    </>
  );
}
