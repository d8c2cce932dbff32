/** Lines of IR or machine code, or a diff of them. Each line can be followed, and explains itself on hover. */

import { type KeyboardEvent, type MouseEvent, memo, type ReactNode, useEffect, useId, useMemo, useState } from 'react';
import type { DiffLine } from '../../listing/diff';
import { demangleText, hasMangledNames } from '../../listing/mangled-names';
import type { Language } from '../../listing/tokens';
import type { MarkedLine } from '../../worker/loop-marks';
import {
  followedLines,
  followLines,
  hoverLines,
  onFollow,
  overlaps,
  sourceLines,
  useMarkedLines,
} from '../state/marks';
import { useDemangle } from '../state/names';
import { useCodeFont } from '../state/preferences';
import { useResults } from '../state/results';
import { classes } from '../ui/controls';
import { Code } from './Code';
import { explainLine, hideExplanation } from './explain';
import { useRowWindow } from './row-window';
import './listing.css';

export interface ListingProps {
  /** Its accessible name, which also tells it from other listings. */
  readonly label: string;
  readonly lines: readonly (DiffLine & MarkedLine)[];
  /** The source line of the function's `define`. */
  readonly defineLine: number;
  readonly language: Language | ((line: DiffLine) => Language);
  /** The machine that its instructions are for. */
  readonly target?: string;
  /** Makes room for `+` and `−`. */
  readonly isDiff?: boolean;
  /** When this changes the listing is of something else: it scrolls to what is marked, else to `start`, else to its first change. */
  readonly subject?: string;
  readonly start?: number;
  /** A line to point at and keep in view, such as the next to run. */
  readonly pointer?: number;
  onLineClick?(index: number): void;
}

export function Listing(props: ListingProps): ReactNode {
  const { label, lines, defineLine, language, target, isDiff, subject, pointer, onLineClick } = props;
  const id = useId();
  const { size, lineHeight } = useCodeFont();
  const rows = useRowWindow(lines.length, lineHeight);
  const marked = useMarkedLines();
  const arrival = useResults(({ shown }) => shown?.arrival);
  const [current, setCurrent] = useState(0);
  const demangle = useDemangle();
  const columns = useMemo(
    () => lines.reduce((widest, { text }) => Math.max(widest, demangleText(text, demangle).length), 0),
    [lines, demangle],
  );

  const originOf = (index: number) => sourceLines(lines[index]?.origin, defineLine);
  const languageOf = (line: DiffLine) => (typeof language === 'string' ? language : language(line));
  const explain = (index: number) => {
    const row = document.getElementById(id + index);
    const left = rows.element?.getBoundingClientRect().left ?? 0;
    if (!row) return;
    const { top, bottom } = row.getBoundingClientRect();
    explainLine({ ...lines[index], language: languageOf(lines[index]), target }, { left: left + 24, top, bottom });
  };
  const choose = (index: number) => {
    setCurrent(index);
    followLines(originOf(index), label);
  };

  // biome-ignore lint/correctness/useExhaustiveDependencies: an edit changes the lines, but must not scroll them
  useEffect(() => {
    const followed = followedLines();
    const start = startingLine(lines, (index) => overlaps(originOf(index), followed), props.start);
    setCurrent(Math.max(start, 0));
    rows.scrollTo(start);
  }, [subject, arrival, rows.element]);

  useEffect(() =>
    onFollow(label, (followed) => {
      const first = lines.findIndex((_, index) => overlaps(originOf(index), followed));
      if (first >= 0) rows.reveal(first, 'centre');
    }),
  );

  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new pointer scrolls
  useEffect(() => {
    if (pointer !== undefined) rows.reveal(pointer, 'centre');
  }, [pointer, rows.element]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === 'Enter') {
      explain(current);
      onLineClick?.(current);
    }
    const page = rows.visibleCount - 1;
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity }[
      event.key
    ];
    if (step === undefined || event.altKey) return;
    event.preventDefault();
    const next = Math.min(Math.max(current + step, 0), lines.length - 1);
    hideExplanation();
    choose(next);
    rows.reveal(next, 'edge');
  };
  const indexAt = (event: MouseEvent) => {
    const row = (event.target as HTMLElement).closest<HTMLElement>('[data-index]');
    return row ? Number(row.dataset.index) : undefined;
  };
  const leave = () => {
    hoverLines();
    hideExplanation();
  };

  return (
    <div
      ref={rows.attach}
      className="listing code"
      style={{ fontSize: size, lineHeight: `${lineHeight}px` }}
      role="listbox"
      aria-label={label}
      aria-activedescendant={current >= rows.first && current < rows.end ? id + current : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onBlur={hideExplanation}
      onMouseLeave={leave}
      onMouseMove={(event) => {
        const index = indexAt(event);
        if (index === undefined) return leave();
        hoverLines(originOf(index));
        explain(index);
      }}
      onClick={(event) => {
        const index = indexAt(event);
        if (index === undefined) return;
        choose(index);
        onLineClick?.(index);
      }}
    >
      <div className="listing-rows" style={{ height: lines.length * lineHeight, width: `${columns + 6}ch` }}>
        {lines.slice(rows.first, rows.end).map((line, offset) => {
          const index = rows.first + offset;
          return (
            <Row
              key={index}
              id={id + index}
              index={index}
              top={index * lineHeight}
              text={line.text}
              differing={hasMangledNames(line.text) ? undefined : line.differing}
              language={languageOf(line)}
              change={isDiff ? (line.change ?? 'none') : undefined}
              loop={line.loop && (line.loop.isHot ? 'in-hot-loop' : 'in-loop')}
              isMarked={overlaps(originOf(index), marked)}
              isCurrent={index === current}
              isPointedAt={index === pointer}
            />
          );
        })}
      </div>
    </div>
  );
}

/** In a diff that changes something, a marked line counts only if it is new. The function's own line does not count. */
function startingLine(lines: readonly DiffLine[], isFollowed: (index: number) => boolean, usual = -1): number {
  const firstChange = lines.findIndex(({ change }) => change);
  const counts = ({ change, origin }: DiffLine, index: number) =>
    (firstChange < 0 || change === 'added') && String(origin) !== '0' && isFollowed(index);
  const followed = lines.findIndex(counts);
  return followed >= 0 ? Math.max(followed - LEAD_IN, firstChange) : Math.max(usual, firstChange);
}

/** Lines shown above a marked one. */
const LEAD_IN = 2;

interface RowProps {
  readonly id: string;
  readonly index: number;
  readonly top: number;
  readonly text: string;
  readonly differing: DiffLine['differing'];
  readonly language: Language;
  readonly change: DiffLine['change'] | 'none';
  readonly loop: 'in-loop' | 'in-hot-loop' | undefined;
  readonly isMarked: boolean;
  readonly isCurrent: boolean;
  readonly isPointedAt: boolean;
}

/** Assembly aligns its comments in a column that a narrow pane does not reach. */
const COMMENT_PADDING = / {3,}(?=(?:#|\/\/|;) )/;

const signs = { added: ['+', 'good'], removed: ['−', 'bad'], none: [' ', undefined] } as const;

const Row = memo(function Row(props: RowProps): ReactNode {
  const { id, index, top, text, differing, language, change, loop, isMarked, isCurrent, isPointedAt } = props;
  return (
    // biome-ignore lint/a11y/useFocusableInteractive: the list keeps the focus, and names its active row
    <div
      id={id}
      className={classes(
        'listing-row',
        change,
        loop,
        isMarked && 'marked',
        isCurrent && 'current',
        isPointedAt && 'pointer',
      )}
      style={{ top }}
      role="option"
      aria-selected={isMarked}
      aria-current={isPointedAt || undefined}
      aria-label={text.trim() === '' ? 'Blank line' : undefined}
      data-index={index}
    >
      {change && <span className={classes('listing-sign', signs[change][1])}>{signs[change][0]}</span>}
      <span className="listing-text">
        {differing && (
          <span
            className="listing-differing"
            data-before={text.slice(0, differing[0])}
            data-text={text.slice(...differing)}
          />
        )}
        <Code text={text.replace(COMMENT_PADDING, '  ') || ' '} language={language} />
      </span>
    </div>
  );
});
