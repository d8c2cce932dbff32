import { type ReactNode, useEffect, useRef } from 'react';
import { allPanes } from '../panes/registry';
import { useDocument } from '../state/document';
import { PaneFrame } from './PaneFrame';
import { showPane } from './panes';
import './tabs.css';

/** The layout of a narrow window: one pane at a time. */
export default function Tabs(): ReactNode {
  const front = useDocument((document) => document.front);
  const panes = allPanes()
    .filter(({ id, startsClosed }) => !startsClosed || front?.includes(id))
    // The chief pane of each slot comes before any other.
    .sort((a, b) => Math.sign(a.order) - Math.sign(b.order));
  const shown = panes.find(({ id }) => id === front?.at(-1)) ?? panes[0];
  const current = useRef<HTMLButtonElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the ref moves with the pane that is shown
  useEffect(() => {
    current.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [shown]);
  return (
    <>
      <nav className="pane-tabs" aria-label="Panes">
        {panes.map((pane) => (
          <button
            key={pane.id}
            ref={pane === shown ? current : undefined}
            type="button"
            aria-current={pane === shown ? 'page' : undefined}
            onClick={() => showPane(pane.id)}
          >
            {pane.title}
          </button>
        ))}
      </nav>
      <div className="pane-holder">
        <PaneFrame key={shown.id} pane={shown} />
      </div>
    </>
  );
}
