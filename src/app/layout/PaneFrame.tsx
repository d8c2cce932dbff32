import { Component, type ReactNode, Suspense, useEffect, useRef } from 'react';
import type { PaneDefinition } from '../panes/registry';
import { Button, Empty } from '../ui/controls';
import { useFocusRequest } from './panes';

/** In order of preference: an editor, a list or a drawing, then any control. */
const FOCUS_TARGETS = [
  '[role=textbox], textarea:not([readonly])',
  '[role=listbox], [aria-current=step]',
  'button, select',
];

/** A pane's region. A fault in one pane leaves the others working. */
export function PaneFrame({ pane }: { pane: PaneDefinition }): ReactNode {
  const element = useRef<HTMLElement>(null);
  const request = useFocusRequest();
  useEffect(() => {
    if (request.pane !== pane.id) return;
    // The dock moves the pane into place in this frame.
    const frame = requestAnimationFrame(() => {
      const targets = FOCUS_TARGETS.map((selector) => element.current?.querySelector<HTMLElement>(selector));
      (targets.find(Boolean) ?? element.current)?.focus();
      useFocusRequest.setState({}, true);
    });
    return () => cancelAnimationFrame(frame);
  }, [request, pane]);

  return (
    <section ref={element} className="pane" aria-label={pane.hasOwnRegions ? undefined : pane.title} tabIndex={-1}>
      <Containment>
        <Suspense fallback={<Empty title="Loading…" />}>
          <pane.component />
        </Suspense>
      </Containment>
    </section>
  );
}

class Containment extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown) {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <Empty title="This pane failed">
        <p>{String(this.state.error)}</p>
        <Button look="outlined" onClick={() => location.reload()}>
          Reload, keeping your work
        </Button>
      </Empty>
    );
  }
}
