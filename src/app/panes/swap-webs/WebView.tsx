/** One web: its graph or pair of graphs, and a caption that explains what is selected. */
import { ChevronLeft, ChevronRight, Hammer } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { Graph } from '../../graph/Graph';
import { setOption } from '../../state/document';
import { followLines, onFollow, sourceLines } from '../../state/marks';
import { useCompilation } from '../../state/results';
import { Button, Segmented } from '../../ui/controls';
import { modelOf, textOf } from './model';
import {
  type Figure,
  type Outcome,
  type Picture,
  pictureAfter,
  pictureAtStep,
  pictureBefore,
  pictureOfChanges,
  type SwapWebs,
  type Web,
} from './picture';
import { Legend } from './shapes';
import { swapCount } from './WebList';

export const views = [
  { value: 'changes', label: 'What changed' },
  { value: 'before', label: 'Before' },
  { value: 'after', label: 'After' },
  { value: 'both', label: 'Before and after' },
  { value: 'modes', label: 'Classic and placement' },
  { value: 'steps', label: 'Step by step' },
] as const;

type View = (typeof views)[number]['value'];

interface Panel {
  readonly title: string;
  readonly count: Web['before'];
  readonly picture: Picture;
}

function panelsOf(web: Web, outcome: Outcome, view: View, step: number): Panel[] {
  const before = () => ({ title: 'Before', count: web.before, picture: pictureBefore(web) });
  const after = () => ({ title: 'After', count: outcome.after, picture: pictureAfter(web, outcome) });
  const changes = (title: string, of: Outcome) => ({ title, count: of.after, picture: pictureOfChanges(web, of) });
  switch (view) {
    case 'changes':
      return [changes('Changes', outcome)];
    case 'before':
      return [before()];
    case 'after':
      return [after()];
    case 'both':
      return [before(), after()];
    case 'modes':
      return [changes('Classic', web.outcomes.classic), changes('Placement', web.outcomes.placement)];
    case 'steps':
      return [{ title: 'Steps', count: web.before, picture: pictureAtStep(web, outcome, outcome.steps[step]) }];
  }
}

interface WebViewProps {
  readonly all: SwapWebs;
  readonly web: Web;
  readonly view: View;
  readonly step: number;
  readonly functionName: string;
  readonly defineLine: number;
  onStep(step: number): void;
}

export function WebView({ all, web, view, functionName, defineLine, onStep, ...props }: WebViewProps): ReactNode {
  const outcome = web.outcomes[all.mode];
  const step = Math.min(props.step, outcome.steps.length - 1);
  const panels = useMemo(
    () =>
      panelsOf(web, outcome, view, step).map((panel) => ({
        ...panel,
        model: modelOf(panel.picture, all.loops, defineLine),
      })),
    [all, web, outcome, view, step, defineLine],
  );
  const labelOf = (title: string) => `Web ${web.number} of ${functionName}: ${title.toLowerCase()}`;
  const [selected, setSelected] = useState<{ panel: string; node: string }>();
  useEffect(() => onFollow(labelOf(selected?.panel ?? ''), () => setSelected(undefined)));
  const figure = panels
    .find(({ title }) => title === selected?.panel)
    ?.picture.figures.find(({ node }) => String(node.id) === selected?.node);

  return (
    <div className="web-view">
      {view === 'steps' && <Stepper steps={outcome.steps} step={step} onStep={onStep} />}
      <div className="web-panels">
        {panels.map(({ title, count, model }) => (
          <div key={title} className="web-panel">
            {panels.length > 1 && (
              <h2>
                {title} <span className="muted">{swapCount(count)}</span>
              </h2>
            )}
            <Graph
              label={labelOf(title)}
              model={model}
              onSelect={(node) => setSelected(node && { panel: title, node: node.id })}
            />
          </div>
        ))}
      </div>
      <div className="web-caption" role="status">
        {view === 'steps' && <p>{outcome.steps[step].text}</p>}
        {view === 'modes' && (
          <>
            <p>
              <strong>Classic:</strong> {web.outcomes.classic.verdict}
            </p>
            <p>
              <strong>Placement:</strong> {web.outcomes.placement.verdict}
            </p>
          </>
        )}
        {view === 'before' && (
          <p>Selection gave this web {swapCount(web.before)}. Choose a node to see what it does.</p>
        )}
        {['changes', 'after', 'both'].includes(view) && (
          <AboutWeb web={web} outcome={outcome} defineLine={defineLine} />
        )}
        {figure && <AboutNode figure={figure} />}
      </div>
      <Legend />
    </div>
  );
}

function Stepper(props: { steps: Outcome['steps']; step: number; onStep(step: number): void }): ReactNode {
  const { steps, step, onStep } = props;
  const choices = steps.map(({ phase }, index) => ({ value: String(index), label: `${index + 1} ${phase}` }));
  return (
    <div className="web-stepper">
      <Button icon={ChevronLeft} label="Previous step" onClick={() => onStep(Math.max(step - 1, 0))} />
      <Segmented label="Step" value={String(step)} choices={choices} onChange={(value) => onStep(Number(value))} />
      <Button icon={ChevronRight} label="Next step" onClick={() => onStep(Math.min(step + 1, steps.length - 1))} />
    </div>
  );
}

function AboutNode({ figure: { node, change, blame } }: { figure: Figure }): ReactNode {
  return (
    <p className="web-node">
      <code>{textOf(node)}</code> <span className="muted">{node.doc}</span>{' '}
      {change && (
        <>
          <strong className="web-fate">{change.fate}:</strong> {change.why}{' '}
        </>
      )}
      {blame && <span className="bad">{blame}</span>}
    </p>
  );
}

/** More than these would crowd out the graph, which marks them all. */
const MAX_BLAMED = 3;

function AboutWeb({ web, outcome, defineLine }: { web: Web; outcome: Outcome; defineLine: number }): ReactNode {
  const options = useCompilation()?.catalogue.passes.find(({ name }) => name === 'swap-removal')?.options ?? {};
  const force = `swap-removal.${Object.keys(options).find((name) => options[name].unsound)}`;
  const blamed = outcome.blame.slice(0, MAX_BLAMED).flatMap(({ node: id, reason }) => {
    const node = web.nodes.find((each) => each.id === id);
    return node ? [{ node, reason, lines: sourceLines(node.origin.lines, defineLine) }] : [];
  });
  return (
    <>
      <p>
        {outcome.verdict}{' '}
        {outcome.status === 'rejected' && (
          <Button look="outlined" icon={Hammer} onClick={() => setOption(force, true)}>
            Remove them anyway
          </Button>
        )}
        {outcome.status === 'forced' && (
          <Button look="outlined" onClick={() => setOption(force, undefined)}>
            Stop forcing
          </Button>
        )}
      </p>
      {blamed.map(({ node, reason, lines }) => (
        <p key={`${node.id} ${reason}`}>
          <button type="button" className="web-blame code" onClick={() => followLines(lines)}>
            {node.mnemonic}, line {lines[0]}
          </button>{' '}
          {!outcome.verdict.includes(reason.slice(1, -1)) && reason}
        </p>
      ))}
    </>
  );
}
