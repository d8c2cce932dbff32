/** Showing panes, whichever layout is on screen. */
import { create } from 'zustand';
import { useDocument } from '../state/document';
import { isGuide } from './arrangement';
import { PIPELINE, withLayout } from './perspectives';

/** A new object for each request to move the keyboard's focus into a pane. */
export const useFocusRequest = create<{ pane?: string }>(() => ({}));

/** Brings a pane to the front, opening it if need be. */
export function showPane(id: string): void {
  useDocument.setState(({ front = [] }) => ({ front: [...front.filter((each) => each !== id), id] }));
}

export function focusPane(id: string): void {
  showPane(id);
  useFocusRequest.setState({ pane: id }, true);
}

/** A lesson stays open, whatever is laid out beside it. */
const guidesIn = (front: readonly string[] = []) => front.filter(isGuide);

export function showPerspective(id: string): void {
  useDocument.setState(({ front }) => ({ perspective: id === PIPELINE.id ? undefined : id, front: guidesIn(front) }));
}

export function resetLayout(): void {
  useDocument.setState((document) => ({ ...withLayout(document, undefined), front: guidesIn(document.front) }));
}
