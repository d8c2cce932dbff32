/** Which line the hover card explains. */
import { create } from 'zustand';
import type { Language } from '../../listing/tokens';
import type { RowUse } from '../../worker/protocol';

export interface Explained {
  readonly text: string;
  readonly language: Language;
  /** For a machine instruction. */
  readonly doc?: string;
  readonly vector?: RowUse;
  readonly target?: string;
}

export type Anchor = Pick<DOMRect, 'left' | 'top' | 'bottom'>;

export const useExplained = create<{ line?: Explained; anchor?: Anchor }>(() => ({}));

/** Long enough that the card stays away while the mouse follows values down a listing. */
const DELAY_MS = 550;

let pending: { key: string; timer: ReturnType<typeof setTimeout> } | undefined;

export function explainLine(line: Explained, anchor: Anchor): void {
  const key = `${anchor.top} ${line.text}`;
  if (pending?.key === key) return;
  hideExplanation();
  pending = { key, timer: setTimeout(() => useExplained.setState({ line, anchor }), DELAY_MS) };
}

export function hideExplanation(): void {
  clearTimeout(pending?.timer);
  pending = undefined;
  if (useExplained.getState().line) useExplained.setState({}, true);
}

addEventListener('keydown', (event) => event.key !== 'Enter' && hideExplanation(), { capture: true });
addEventListener('wheel', hideExplanation, { capture: true, passive: true });
