/** Parts for drawing nodes. Their text is monospaced, so its size is known without measuring. */
import type { ComponentProps, ReactNode } from 'react';
import type { Size } from '../../worker/layout';

const FONT_SIZE = 12;
const CHARACTER_WIDTH = FONT_SIZE * 0.605;
const LINE_HEIGHT = 17;
const PADDING = { x: 10, y: 6 };

/** The size of a box that holds these lines. */
export function sizeForText(lines: readonly string[]): Size {
  const columns = lines.reduce((widest, line) => Math.max(widest, line.length), 0);
  return {
    width: Math.ceil(columns * CHARACTER_WIDTH) + 2 * PADDING.x,
    height: lines.length * LINE_HEIGHT + 2 * PADDING.y,
  };
}

export function clip(text: string, columns: number): string {
  return text.length > columns ? `${text.slice(0, columns - 1)}…` : text;
}

export function NodeBox(props: ComponentProps<'rect'>): ReactNode {
  return <rect rx={6} fill="var(--surface-raised)" stroke="var(--border-strong)" {...props} />;
}

/** One line of a box made by `sizeForText`. */
export function NodeText({ row = 0, ...rest }: ComponentProps<'text'> & { row?: number }): ReactNode {
  return (
    <text
      x={PADDING.x}
      y={PADDING.y + (row + 0.5) * LINE_HEIGHT}
      fill="var(--text)"
      fontSize={FONT_SIZE}
      dominantBaseline="central"
      {...rest}
    />
  );
}
