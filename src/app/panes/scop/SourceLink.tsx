import type { ComponentProps, ReactNode } from 'react';
import { followLines, hoverLines, overlaps, sourceLines, useMarkedLines } from '../../state/marks';
import { useFocusResult } from '../../state/results';
import { classes } from '../../ui/controls';

interface Props extends ComponentProps<'button'> {
  readonly origin: { readonly lines: readonly number[] };
}

/** Marks its source lines in every pane, and is marked with them. */
export function SourceLink({ origin, className, onClick, ...rest }: Props): ReactNode {
  const lines = sourceLines(origin.lines, useFocusResult()?.line ?? 0);
  const isMarked = overlaps(lines, useMarkedLines());
  return (
    <button
      type="button"
      className={classes('scop-link', isMarked && 'marked', className)}
      onMouseMove={() => hoverLines(lines)}
      onMouseLeave={() => hoverLines()}
      onClick={(event) => {
        followLines(lines, 'scop');
        onClick?.(event);
      }}
      {...rest}
    />
  );
}
