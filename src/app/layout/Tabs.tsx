import { X } from 'lucide-react';
import { type ReactNode, useEffect, useMemo, useRef } from 'react';
import { allPanes, paneWithId } from '../panes/registry';
import { useDocument, useOpening } from '../state/document';
import { isEmbedded } from '../state/preferences';
import { Button } from '../ui/controls';
import { isGuide } from './arrangement';
import { PaneFrame } from './PaneFrame';
import { showPane } from './panes';
import './tabs.css';

/** The layout of a narrow window: one pane at a time, below a lesson's text if there is one. */
export default function Tabs(): ReactNode {
  const front = useDocument((document) => document.front);
  const guide = paneWithId(front?.find(isGuide) ?? '');
  const panes = allPanes()
    .filter(({ id, startsClosed }) => !isGuide(id) && (!startsClosed || front?.includes(id)))
    // The chief pane of each slot comes before any other.
    .sort((a, b) => Math.sign(a.order) - Math.sign(b.order));
  // A link's `front` was chosen in a window with room for the source too. A lesson's or an embed's pane is its point.
  const opening = useOpening(({ count }) => count);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the address holds a link only as it opens
  const linked = useMemo(() => (location.hash && !isEmbedded ? front : undefined), [opening]);
  const wanted = front === linked && !guide ? undefined : front?.findLast((id) => !isGuide(id));
  const shown = panes.find(({ id }) => id === wanted) ?? panes[0];
  const current = useRef<HTMLButtonElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the ref moves with the pane that is shown
  useEffect(() => {
    current.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [shown]);
  return (
    <>
      {guide && (
        <div className="guide-holder">
          <PaneFrame pane={guide} />
          <Button
            icon={X}
            label={`Close ${guide.title}`}
            onClick={() => useDocument.setState({ front: front?.filter((id) => id !== guide.id) })}
          />
        </div>
      )}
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
