/** The controls of a run, its code, the current instruction's picture, and the state that it leaves. */

import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, ChevronsLeft, ChevronsRight } from 'lucide-react';
import { type ReactNode, useEffect, useLayoutEffect, useRef } from 'react';
import type { FunctionResult } from '../../../worker/protocol';
import type { Moment, RunView } from '../../../worker/run/protocol';
import { Code } from '../../listing/Code';
import { Listing } from '../../listing/Listing';
import { followLines, sourceLines } from '../../state/marks';
import { useVariableTitle } from '../../state/names';
import { notify } from '../../state/notices';
import { Button, ScrollArea } from '../../ui/controls';
import { FunctionTitle } from '../../ui/Prose';
import { FlowDiagram } from './FlowDiagram';
import { Strips } from './Strips';

const LISTING = 'Code being run';

interface SteppingProps {
  readonly view: RunView;
  /** The step last asked for, which the view may not have reached. */
  readonly wanted: Moment;
  readonly result: FunctionResult;
  onGo(step: number): void;
}

export function Stepping({ view, wanted, result, onGo }: SteppingProps): ReactNode {
  const titleOf = useVariableTitle();
  const { form, listing, steps, current, registers, memory, output, ending } = view;
  const step = typeof wanted === 'number' ? Math.max(Math.min(wanted, steps), 1) : view.step;

  // The other panes follow the run, but only once the user moves it.
  const hasMoved = useRef(false);
  useEffect(() => {
    const lines = sourceLines(view.listing[view.current.line ?? -1]?.origin, result.line);
    if (hasMoved.current) followLines(lines, LISTING);
    hasMoved.current = false;
  }, [view, result.line]);
  const go = (to: number | undefined) => {
    if (to === undefined || to < 1 || to > steps) return;
    hasMoved.current = true;
    onGo(to);
  };
  const runToLine = (line: number) => {
    // A label or a phi is no step, and stands for the instruction after it.
    const first = listing.findIndex(
      ({ id, text }, index) => index >= line && id !== undefined && !/\bphi\b/.test(text),
    );
    const visit = view.visits[listing.findIndex(({ id }) => first >= 0 && id === listing[first].id)];
    if (visit !== undefined) go(visit);
    else notify({ id: 'lanes', tone: 'info', text: 'On these inputs, that line never runs.' });
  };
  const moves = [
    { icon: ChevronFirst, label: 'Back to the start', to: step > 1 ? 1 : undefined },
    { icon: ChevronsLeft, label: 'Previous vector instruction', to: view.previousVector },
    { icon: ChevronLeft, label: 'Step back', to: step > 1 ? step - 1 : undefined },
    { icon: ChevronRight, label: 'Step forwards', to: step < steps ? step + 1 : undefined },
    { icon: ChevronsRight, label: 'Next vector instruction', to: view.nextVector },
    { icon: ChevronLast, label: 'Run to the end', to: step < steps ? steps : undefined },
  ];

  return (
    <div className="lanes-run">
      <div className="lanes-transport">
        {moves.map(({ to, ...button }) => (
          <Button key={button.label} {...button} aria-disabled={to === undefined} onClick={() => go(to)} />
        ))}
        <input
          type="range"
          aria-label="Step"
          min={1}
          max={steps}
          value={step}
          onChange={(event) => go(event.target.valueAsNumber)}
        />
        <span className="muted lanes-position">
          {view.step.toLocaleString('en')} of {steps.toLocaleString('en')}
        </span>
      </div>
      <div className="lanes-body">
        <div className="lanes-code" title="Click a line to run to it">
          <Listing
            label={LISTING}
            lines={listing}
            defineLine={result.line}
            language={form}
            target={result.target}
            pointer={current.line}
            onLineClick={runToLine}
          />
        </div>
        <figure className="lanes-current" aria-label="Current instruction">
          <figcaption aria-live="polite">
            <code title={current.text}>
              <Code text={current.text.replace(/\s+/g, ' ')} language={form} />
            </code>
            {current.line === undefined && (
              <span className="muted">
                in <FunctionTitle name={current.function} />
              </span>
            )}
          </figcaption>
          <FlowDiagram picture={current} />
          {view.step === steps ? <p>{ending.text.replaceAll('`', '')}</p> : <p className="muted">{current.doc}</p>}
        </figure>
        <Shelf name="memory" step={view.step}>
          <Strips title="Memory" strips={memory.map((strip) => ({ ...strip, name: titleOf(strip.name) }))} />
          {memory.length === 0 && <p className="muted lanes-section">No buffer or global has been touched.</p>}
          {output && (
            <section className="lanes-section" aria-label="Output">
              <h2>Output</h2>
              <pre>{output}</pre>
            </section>
          )}
        </Shelf>
        <Shelf name="registers" step={view.step}>
          <Strips title={form === 'ir' ? 'Values' : 'Registers'} strips={registers} />
        </Shelf>
      </div>
    </div>
  );
}

/** How far each shelf was scrolled, for when its tab comes back. */
const scrolled = new Map<string, number>();

/** It scrolls on its own, and only as far as shows what the step touched. */
function Shelf({ name, step, children }: { name: string; step: number; children: ReactNode }): ReactNode {
  const area = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    area.current?.scrollTo(0, scrolled.get(name) ?? 0);
  }, [name]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each step marks other lanes
  useLayoutEffect(() => {
    const frame = area.current?.getBoundingClientRect();
    const lane = area.current?.querySelector('.changed, .read')?.getBoundingClientRect();
    if (!frame || !lane) return;
    const margin = lane.height / 2;
    area.current?.scrollBy(
      0,
      Math.min(lane.top - margin - frame.top, 0) || Math.max(lane.bottom + margin - frame.bottom, 0),
    );
  }, [step]);
  return (
    <ScrollArea
      ref={area}
      className={`lanes-${name}`}
      onScroll={({ currentTarget }) => scrolled.set(name, currentTarget.scrollTop)}
    >
      {children}
    </ScrollArea>
  );
}
