import {
  type CSSProperties,
  type ReactNode,
  type RefObject,
  useCallback,
  useEffect,
  useLayoutEffect,
  useRef,
} from 'react';
import { Code } from '../../listing/Code';
import { setSource, useDocument, useOpening } from '../../state/document';
import { editorName, useLanguage } from '../../state/language';
import { followEditorLines, onFollow, useMarkedEditorLines, useMarks } from '../../state/marks';
import { splitLines } from '../../state/source-text';
import { classes } from '../../ui/controls';
import { noteTyping, useArrivalLine, useCaretRequests } from './caret';

/** Where the last one was left. It holds until another document opens, or another pane follows a value. */
let left: { opening: number; reveal: unknown; top: number; left: number; start: number; end: number } | undefined;

const caretLine = ({ value, selectionStart }: HTMLTextAreaElement) => value.slice(0, selectionStart).split('\n').length;

/**
 * A text area over a coloured copy of its text. It stands in until Monaco has loaded, and stays on a phone, where
 * the browser's own selection and keyboard work better.
 */
export function PlainEditor({ ref: area }: { ref: RefObject<HTMLTextAreaElement | null> }): ReactNode {
  const language = useLanguage();
  const source = useDocument((document) => document.source);
  const marked = useMarkedEditorLines();
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useRef<HTMLDivElement>(null);
  const lines = splitLines(source);

  const reveal = useCallback((line: number | undefined) => {
    const row = rows.current?.children[(line ?? 0) - 1];
    const frame = scroller.current;
    if (!frame || !(row instanceof HTMLElement)) return;
    frame.scrollTo(0, row.offsetTop < frame.clientHeight / 3 ? 0 : row.offsetTop - 2 * row.offsetHeight);
  }, []);
  const revealFollowed = useCallback(() => reveal(useDocument.getState().selection.lines?.[0]), [reveal]);
  useEffect(() => onFollow('source', revealFollowed), [revealFollowed]);

  useLayoutEffect(() => {
    const [frame, field] = [scroller.current, area.current];
    if (!frame || !field) return;
    if (left?.opening === useOpening.getState().count && left.reveal === useMarks.getState().reveal) {
      field.setSelectionRange(left.start, left.end);
      frame.scrollTo(left.left, left.top);
    } else revealFollowed();
    return () => {
      left = {
        opening: useOpening.getState().count,
        reveal: useMarks.getState().reveal,
        top: frame.scrollTop,
        left: frame.scrollLeft,
        start: field.selectionStart,
        end: field.selectionEnd,
      };
    };
  }, [area, revealFollowed]);

  useArrivalLine('plain', reveal);
  useCaretRequests((line, column) => {
    const field = area.current;
    if (!field) return;
    const before = field.value.split('\n', line - 1).reduce((length, text) => length + text.length + 1, 0);
    field.setSelectionRange(before + column - 1, before + column - 1);
    field.focus({ preventScroll: true });
    reveal(line);
  });

  return (
    <div ref={scroller} className="scroll-area">
      <div
        className="plain-editor code"
        style={{ '--digits': Math.max(String(lines.length).length, 2) } as CSSProperties}
      >
        <div ref={rows} aria-hidden="true">
          {lines.map((text, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a line is nothing but its number
            <div key={index} data-line={index + 1} className={classes(marked.includes(index + 1) && 'source-marked')}>
              <Code text={text || ' '} language={language === 'ir' ? 'ir' : 'c'} />
            </div>
          ))}
        </div>
        <textarea
          ref={area}
          aria-label={editorName(language)}
          value={source}
          wrap="off"
          spellCheck={false}
          autoCapitalize="off"
          autoCorrect="off"
          onChange={({ target }) => {
            setSource(target.value);
            noteTyping(caretLine(target));
          }}
          onClick={({ currentTarget }) => followEditorLines([caretLine(currentTarget)], 'source')}
        />
      </div>
    </div>
  );
}
