import { Component, type ComponentType, lazy, type ReactNode, Suspense } from 'react';
import { notify } from '../state/notices';

/**
 * A dialog, a card or a badge whose code is fetched on first use. If that fails, or the part itself does, the page
 * says so and goes on without it. A pane has its frame for this.
 */
export function lazyPart<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
): ComponentType<Props> {
  let Part = lazy(load);
  return class extends Component<Props & { onClose?(): void }, { hasFailed: boolean }> {
    override state = { hasFailed: false };

    static getDerivedStateFromError() {
      return { hasFailed: true };
    }

    override componentDidCatch(): void {
      // React would remember the failure, though the network may come back.
      Part = lazy(load);
      notify({
        id: 'part',
        tone: 'error',
        text: 'A part of Lanewise could not be loaded. You may be offline, or the site may have been updated.',
        actions: [{ label: 'Reload, keeping your work', run: () => location.reload() }],
      });
      this.props.onClose?.();
    }

    override render(): ReactNode {
      return <Suspense>{!this.state.hasFailed && <Part {...(this.props as Props)} />}</Suspense>;
    }
  };
}
