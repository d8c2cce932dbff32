import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { explainLine, hideExplanation } from '../../listing/explain';
import { useDocument } from '../../state/document';
import { editorName, languageOf, useLanguage } from '../../state/language';
import { followEditorLines, hoverEditorLines, onFollow } from '../../state/marks';
import { useCodeFont, useTheme } from '../../state/preferences';
import { useMarkedLineDecorations, useMarkers, useRemarkDecorations } from './annotations';
import { noteTyping, useArrivalLine, useCaretRequests } from './caret';
import { LANGUAGE } from './language';
import { editor, KeyCode, Range } from './monaco';
import { model } from './text-model';
import { applyTheme } from './theme';

type Editor = editor.IStandaloneCodeEditor;

/** Marks a move of the caret that follows another pane, and so must not lead it. */
const OURS = 'lanewise';

/** The sources of a jump to a definition, a symbol or a line, for which Monaco gives no reason. */
const JUMPS = ['api', 'code.jump', 'code.navigation'];

/** Wrapping measures every line, which is felt past this many characters. */
const MAX_WRAPPED_LENGTH = 1_000_000;

/** Where the last editor was scrolled to, until another document opens. */
let viewState: editor.ICodeEditorViewState | null = null;
model.onDidChangeContent(({ isFlush }) => {
  if (isFlush) viewState = null;
});

const options: editor.IStandaloneEditorConstructionOptions = {
  automaticLayout: true,
  editContext: false,
  tabSize: 2,
  minimap: { enabled: false },
  glyphMargin: true,
  lineNumbersMinChars: 2,
  lineDecorationsWidth: 0,
  padding: { top: 4, bottom: 4 },
  scrollBeyondLastLine: false,
  wrappingIndent: 'deepIndent',
  // The default dims the last number below the contrast that text needs.
  renderFinalNewline: 'on',
  renderLineHighlight: 'none',
  guides: { indentation: false },
  // The typed option of this name does not reach the model.
  ...{ 'bracketPairColorization.enabled': false },
  scrollbar: { verticalScrollbarSize: 10, horizontalScrollbarSize: 10, useShadows: false },
  overviewRulerBorder: false,
  hideCursorInOverviewRuler: true,
  unicodeHighlight: { ambiguousCharacters: false, invisibleCharacters: false },
  fixedOverflowWidgets: true,
  wordBasedSuggestions: 'off',
  // A name may be one that is not defined yet, so Enter takes only a suggestion that the user asked for or moved to.
  suggest: { selectionMode: 'never' },
  quickSuggestions: { other: 'on', comments: 'off', strings: 'off' },
};

/** The selection of the plain editor that this one replaces, if that had the focus. */
export type Handover = { readonly start: number; readonly end: number } | undefined;

export function CodeEditor({ handover }: { handover: Handover }): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const [instance, setInstance] = useState<Editor>();
  const theme = useTheme();
  const ariaLabel = editorName(useLanguage());
  const { size, lineHeight } = useCodeFont();
  const wordWrap = useDocument(({ source }) => (source.length > MAX_WRAPPED_LENGTH ? 'off' : 'on'));
  useEffect(() => applyTheme(theme), [theme]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: the rest matter only as the editor is made
  useLayoutEffect(() => {
    if (!container.current) return;
    applyTheme(theme);
    const { fontFamily } = getComputedStyle(container.current);
    const created = editor.create(container.current, {
      ...options,
      ariaLabel,
      model,
      fontFamily,
      fontSize: size,
      lineHeight,
      wordWrap,
    });
    if (viewState) created.restoreViewState(viewState);
    revealFollowed(created);
    if (handover) {
      created.setSelection(Range.fromPositions(model.getPositionAt(handover.start), model.getPositionAt(handover.end)));
      created.focus();
    }
    const disconnect = connectEditor(created);
    setInstance(created);
    return () => {
      viewState = created.saveViewState();
      disconnect();
      created.dispose();
    };
  }, []);
  useEffect(
    () => instance?.updateOptions({ fontSize: size, lineHeight, ariaLabel, wordWrap }),
    [instance, size, lineHeight, ariaLabel, wordWrap],
  );

  useCaretRequests(
    instance &&
      ((lineNumber, column) => {
        instance.setPosition({ lineNumber, column }, OURS);
        instance.revealPositionInCenterIfOutsideViewport({ lineNumber, column });
        instance.focus();
      }),
  );
  useArrivalLine('monaco', instance && ((line) => showArrival(instance, line)));
  useMarkers(instance);
  useMarkedLineDecorations(instance);
  useRemarkDecorations(instance);
  return <div ref={container} className="source-editor code" />;
}

/** The caret stays where a paste left it. */
function showArrival(instance: Editor, line: number): void {
  const scroll = () => {
    const top = instance.getTopForLineNumber(line);
    const [{ height }, lineHeight] = [instance.getLayoutInfo(), instance.getOption(editor.EditorOption.lineHeight)];
    const staysAtStart = top < height / 3 || instance.getScrollHeight() < height + lineHeight;
    instance.setScrollTop(staysAtStart ? 0 : top - lineHeight);
  };
  scroll();
  if (model.getLanguageId() !== LANGUAGE) return;
  // Folding ends by scrolling to the caret, which is right only if the user has moved that meanwhile.
  const { lines } = useDocument.getState().selection;
  const folding = instance.getAction('editor.foldAllMarkerRegions')?.run();
  void folding?.then(() => instance.getModel() && useDocument.getState().selection.lines === lines && scroll());
}

function revealFollowed(instance: Editor): void {
  const line = useDocument.getState().selection.lines?.[0];
  if (line === undefined || line === instance.getPosition()?.lineNumber) return;
  instance.setPosition({ lineNumber: line, column: 1 }, OURS);
  instance.revealLineNearTop(line);
}

/** Joins the editor to the marks of the other panes. Returns the function that undoes this. */
function connectEditor(instance: Editor): () => void {
  instance.onDidChangeCursorPosition(({ position, reason, source }) => {
    if (source === OURS || reason === editor.CursorChangeReason.ContentFlush) return;
    if (reason === editor.CursorChangeReason.Explicit || JUMPS.includes(source))
      followEditorLines([position.lineNumber], 'source');
    else if (instance.hasTextFocus()) noteTyping(position.lineNumber);
  });
  // Deleting forwards does not move the caret.
  instance.onDidChangeModelContent(({ isFlush }) => {
    if (!isFlush && instance.hasTextFocus()) noteTyping(instance.getPosition()?.lineNumber ?? 1);
  });
  const leave = () => {
    hoverEditorLines();
    hideExplanation();
  };
  instance.onMouseLeave(leave);
  instance.onMouseMove(({ target }) => {
    const line = target.position?.lineNumber;
    const isOverCode = target.type === editor.MouseTargetType.CONTENT_TEXT;
    if (line === undefined) return leave();
    hoverEditorLines([line]);
    const frame = instance.getContainerDomNode().getBoundingClientRect();
    const place = instance.getScrolledVisiblePosition({ lineNumber: line, column: target.position?.column ?? 1 });
    if (!isOverCode || !place || languageOf(useDocument.getState()) !== 'ir') return hideExplanation();
    const top = frame.top + place.top;
    explainLine(
      { text: model.getLineContent(line), language: 'ir' },
      { left: frame.left + 48, top, bottom: top + place.height },
    );
  });
  instance.addCommand(
    KeyCode.Tab,
    () => {
      instance.trigger(OURS, 'focusSuggestion', undefined);
      instance.trigger(OURS, 'acceptSelectedSuggestion', undefined);
    },
    'suggestWidgetVisible && !suggestWidgetHasFocusedSuggestion',
  );
  // Tab indents here, so the keyboard needs another way out.
  const nothingToDismiss =
    '!suggestWidgetVisible && !findWidgetVisible && !referenceSearchVisible && !renameInputVisible && !markersNavigationVisible && !editorHasSelection && !editorHasMultipleSelections';
  instance.addCommand(
    KeyCode.Escape,
    () =>
      instance.getContainerDomNode().closest<HTMLElement>('.pane')?.querySelector<HTMLElement>('.source-exit')?.focus(),
    nothingToDismiss,
  );

  return onFollow('source', () => {
    const line = useDocument.getState().selection.lines?.[0];
    if (line === undefined) return;
    instance.setPosition({ lineNumber: line, column: 1 }, OURS);
    instance.revealRangeNearTopIfOutsideViewport(new Range(line, 1, line, 1));
  });
}
