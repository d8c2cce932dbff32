/** Keeps the results in step with the document. There is no delay: the latest change cancels whatever came before. */
import firstResult from 'virtual:first-result';
import { writtenSource } from '../../clang/written';
import { createDocument, type LanewiseDocument } from '../../document/document';
import { firstExample } from '../../lessons/examples/first';
import type {
  Catalogue,
  Diagnostic,
  ModuleOutline,
  Presentation,
  PresentRequest,
  Program,
  Remark,
  Shown,
  WrittenSource,
} from '../../worker/protocol';
import { perspectiveOf } from '../layout/perspectives';
import { isClangWithheld, useClang } from '../state/clang';
import { useArrivals, useDocument, useOpening } from '../state/document';
import { dismiss, notify } from '../state/notices';
import { type Results, useResults } from '../state/results';
import { askCompiler, cancelAllQuestions } from './compiler';
import { loadFrontEnd, untranslated, withTargets } from './program';
import { ignoreCancelled } from './worker-queue';

/** A pause in typing, after which the functions that are not on screen get their turn. */
const SURVEY_DELAY_MS = 150;
/** From the start of the page, so that the editor loads first. */
const WARM_UP_AFTER_MS = 2500;
/** No one reads more, and the editor slows down. */
const MAX_SURVEYED_REMARKS = 5000;

let compiling = new AbortController();
let catalogue: Catalogue | undefined;
let diffing = new AbortController();
/** The count of the opening that `shown` belongs to. Another document's result is never kept as the last good one. */
let shownOpening = 0;

export function startCompiling(): void {
  useDocument.subscribe((now, before) => {
    const needsCompile =
      now.source !== before.source ||
      now.settings !== before.settings ||
      now.view !== before.view ||
      perspectiveOf(now).companions !== perspectiveOf(before).companions ||
      now.selection.function !== before.selection.function;
    if (needsCompile) compile();
    else if (now.selection.stage !== before.selection.stage || now.selection.against !== before.selection.against) {
      updateDiff();
    }
  });
  useClang.subscribe((now, before) => isClangWithheld(before) && !isClangWithheld(now) && compile());
  if (firstResult && JSON.stringify(useDocument.getState()) === JSON.stringify(createDocument(firstExample.document))) {
    show(useDocument.getState(), useDocument.getState().source, firstResult.presentation, firstResult.catalogue);
    requestAnimationFrame(() => setTimeout(compile));
  } else {
    compile();
  }
}

export function compile(): void {
  compiling.abort();
  diffing.abort();
  compiling = new AbortController();
  compileDocument(useDocument.getState(), compiling.signal).catch(ignoreCancelled);
}

export function stopCompiling(): void {
  compiling.abort();
  cancelAllQuestions();
  useResults.setState({ outdated: 'stopped', surveyed: undefined });
}

async function compileDocument(document: LanewiseDocument, signal: AbortSignal): Promise<void> {
  const written = writtenSource(document);
  const shown = await (written ? compileC(document, written, signal) : present(document, document.source, signal));
  if (shown) await survey(shown, signal).then(() => warmUp(shown, signal));
}

/** The focus target is shown first, beside what the others last had. */
async function compileC(
  document: LanewiseDocument,
  written: WrittenSource,
  signal: AbortSignal,
): Promise<Shown | undefined> {
  const frontEnd = await loadFrontEnd();
  const resolved = frontEnd?.targetsForC(written.text, document.settings, perspectiveOf(document).companions);
  if (!resolved) return awaitClang();
  const { targets, focus } = resolved;
  const stopWatching = useClang.subscribe(({ phase }) => phase === 'idle' || signal.aborted || awaitClang());
  if (useClang.getState().phase !== 'idle' && !frontEnd?.isTranslated(written, focus)) awaitClang();
  const first = await withTargets(untranslated(written), [focus], signal).finally(stopWatching);
  if (signal.aborted) return undefined;
  if (!(focus in first.byTarget)) return awaitClang();
  if (targets.every((target) => frontEnd?.isTranslated(written, target))) {
    return present(document, await withTargets(first, targets, signal), signal);
  }
  const { program, arrival } = useResults.getState().shown ?? {};
  const earlier = typeof program === 'object' && arrival === useArrivals.getState().count ? program.byTarget : {};
  const shown = await present(document, { ...first, byTarget: { ...earlier, ...first.byTarget } }, signal);
  return shown && first.byTarget[focus].ir
    ? present(document, await withTargets(first, targets, signal), signal)
    : shown;
}

/** What is on screen is not of this text, and will not be until clang is here. */
function awaitClang(): undefined {
  if (useResults.getState().outdated === 'no-clang') return;
  const isOtherProgram = useResults.getState().shown?.arrival !== useArrivals.getState().count;
  useResults.setState({
    ...(isOtherProgram && { shown: undefined, diff: undefined, module: undefined }),
    outline: undefined,
    outdated: 'no-clang',
    surveyed: undefined,
  });
}

/** Gives what is now shown, unless the edit is broken. */
async function present(document: LanewiseDocument, program: Program, signal: AbortSignal): Promise<Shown | undefined> {
  const { settings, selection, view } = document;
  const { companions } = perspectiveOf(document);
  const { shown } = useResults.getState();
  // IR is no last good result for C, nor the reverse.
  const last =
    shownOpening === useOpening.getState().count && typeof shown?.program === typeof program ? shown : undefined;
  const ask = (about: Program, request: PresentRequest) =>
    askCompiler(
      { program: about },
      (compiler) => Promise.all([compiler.present(request), catalogue ?? compiler.catalogue()]),
      {
        signal,
      },
    );
  const onScreen = last?.subject && { function: last.subject.function, diagnostics: last.outline.diagnostics };

  const [presentation, known] = await ask(program, { settings, selection, view, companions, last: onScreen });
  catalogue = known;
  if (presentation.compilation || !last) return show(document, program, presentation, known);
  // The passes can still be switched, on the last good text.
  useResults.setState({ outline: presentation.outline, outdated: 'broken', surveyed: undefined });
  const [kept] = await ask(last.program, {
    settings,
    selection: { ...selection, function: onScreen?.function },
    view,
    companions,
  });
  show({ ...document, source: last.source }, last.program, kept, known, presentation.outline);
  return undefined;
}

/** `brokenOutline` is of the text in the editor, if that is not the document's here. */
function show(
  { source, selection, view }: LanewiseDocument,
  program: Program,
  { outline, compilation, diff }: Presentation,
  catalogue: Catalogue,
  brokenOutline?: ModuleOutline,
): Shown | undefined {
  if (!compilation) return undefined;
  const { function: name, settings } = compilation;
  const subject = name === undefined ? undefined : { function: name, settings, view };
  // The last good text is not the one that arrived.
  const arrival = (brokenOutline && useResults.getState().shown?.arrival) ?? useArrivals.getState().count;
  const shown = { arrival, source, program, outline, compilation: { ...compilation, catalogue }, subject };
  if (shownOpening !== useOpening.getState().count) useResults.setState({ module: undefined });
  shownOpening = useOpening.getState().count;
  useResults.setState({
    shown,
    diff,
    outline: brokenOutline ?? outline,
    outdated: brokenOutline && 'broken',
    surveyed: undefined,
  });
  reportIgnored(compilation.ignored);

  const { stage, against } = useDocument.getState().selection;
  if (stage !== selection.stage || against !== selection.against) updateDiff();
  return shown;
}

function updateDiff(): void {
  diffing.abort();
  diffing = new AbortController();
  const { shown } = useResults.getState();
  const subject = shown?.subject;
  if (!subject) return;
  const { selection } = useDocument.getState();
  askCompiler(shown, (compiler) => compiler.diff(subject, selection), { signal: diffing.signal }).then((diff) => {
    if (useResults.getState().shown === shown) useResults.setState({ diff });
  }, ignoreCancelled);
}

async function survey({ source, program, outline, compilation }: Shown, signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, SURVEY_DELAY_MS));
  const diagnostics: Diagnostic[] = [];
  const remarks: Remark[] = [];
  for (let done = 0; done < outline.functions.length; ) {
    const from = done;
    const slice = await askCompiler({ program }, (compiler) => compiler.survey(compilation.settings, from), {
      signal,
      background: true,
    });
    for (const diagnostic of slice.diagnostics) diagnostics.push(diagnostic);
    for (const remark of slice.remarks) if (remarks.length < MAX_SURVEYED_REMARKS) remarks.push(remark);
    done = slice.next;
    if (done < outline.functions.length) useResults.setState({ surveyed: done });
  }
  const module = { source, outline, diagnostics, remarks };
  if (!signal.aborted) useResults.setState({ module, surveyed: undefined });
}

async function warmUp({ program, subject }: Shown, signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, WARM_UP_AFTER_MS - performance.now()));
  for (let isCold = true; subject && isCold; ) {
    isCold = await askCompiler({ program }, (compiler) => compiler.warmUp(subject), {
      signal,
      background: true,
      silent: true,
    });
  }
}

let reportedIgnored = '';

function reportIgnored(ignored: readonly string[]): void {
  const text = ignored.slice(0, 3).join(' ');
  if (text === reportedIgnored) return;
  reportedIgnored = text;
  if (text === '') dismiss('ignored');
  else notify({ id: 'ignored', tone: 'warning', text: `Some of this document's settings are left out. ${text}` });
}

/** The results, once they are those of the document as it stands, or are known to be outdated. */
export function settledResults(): Promise<Results> {
  const before = useResults.getState();
  if (before.outdated && before.outdated !== 'broken') return Promise.resolve(before);
  compile();
  return new Promise((resolve) => {
    const stop = useResults.subscribe((results) => {
      if (results.outline === before.outline && results.outdated !== 'stopped') return;
      stop();
      resolve(results);
    });
  });
}
