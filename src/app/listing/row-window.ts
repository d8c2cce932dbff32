import { useEffect, useState } from 'react';

/** Up to here every row is in the page, so that the browser can find and select across them. */
const RENDER_ALL_BELOW = 250;
/** The window moves in steps of this many rows, and reaches as far beyond what is visible. */
const OVERSCAN = 30;
const CONTEXT_ROWS = 1;

export interface RowWindow {
  readonly element: HTMLElement | null;
  /** The `ref` of the element that scrolls. */
  readonly attach: (element: HTMLElement | null) => void;
  /** The rows to render are those from `first` up to `end`. */
  readonly first: number;
  readonly end: number;
  readonly visibleCount: number;
  /** Shows the top of the list if the row is high in that view, and else the row near the top. */
  scrollTo(row: number): void;
  /** Scrolls only if the row is out of view. */
  reveal(row: number, to: 'centre' | 'edge'): void;
}

/** Which rows of a long list of equal rows need rendering. */
export function useRowWindow(count: number, rowHeight: number): RowWindow {
  const [element, attach] = useState<HTMLElement | null>(null);
  const [step, setStep] = useState(0);
  const [visibleCount, setVisibleCount] = useState(OVERSCAN);

  useEffect(() => {
    if (!element) return;
    const measure = () => {
      setStep(Math.floor(element.scrollTop / rowHeight / OVERSCAN));
      setVisibleCount(Math.floor(element.clientHeight / rowHeight));
    };
    const resizing = new ResizeObserver(measure);
    resizing.observe(element);
    element.addEventListener('scroll', measure, { passive: true });
    return () => {
      resizing.disconnect();
      element.removeEventListener('scroll', measure);
    };
  }, [element, rowHeight]);

  const isShort = count < RENDER_ALL_BELOW;
  return {
    element,
    attach,
    first: isShort ? 0 : Math.max((step - 1) * OVERSCAN, 0),
    end: isShort ? count : Math.min((step + 2) * OVERSCAN + visibleCount, count),
    visibleCount,
    scrollTo(row) {
      if (!element) return;
      const padding = Number.parseFloat(getComputedStyle(element).paddingTop);
      const isHighEnough = row * rowHeight < element.clientHeight / 3;
      element.scrollTo(0, isHighEnough ? 0 : padding + (row - CONTEXT_ROWS) * rowHeight);
    },
    reveal(row, to) {
      if (!element) return;
      const [top, height] = [row * rowHeight, element.clientHeight];
      const nearest = Math.min(Math.max(element.scrollTop, top + 2 * rowHeight - height), top);
      if (nearest !== element.scrollTop) element.scrollTop = to === 'edge' ? nearest : top - height / 3;
    },
  };
}
