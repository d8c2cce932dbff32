/** Keeps the results in step with the document. There is no delay: the latest change cancels whatever came before. */
import firstResult from 'virtual:first-result';
import { createDocument, type LanewiseDocument } from '../../document/document';
import { firstExample } from '../../lessons/examples/first';
import { present } from '../../worker/present';
import type { Diagnostic, ModuleOutline, Remark, Shown } from '../../worker/protocol';
import { useDocument, useOpening } from '../state/document';
import { dismiss, notify } from '../state/notices';
import { useResults } from '../state/results';
import { askCompiler, cancelAllQuestions } from './compiler';
import { ignoreCancelled } from './worker-queue';

/** A pause in typing, after which the functions that are not on screen get their turn. */
const SURVEY_DELAY_MS = 150;
/** No one reads more, and the editor slows down. */
const MAX_SURVEYED_REMARKS = 5000;

let compiling = new AbortController();
let diffing = new AbortController();
/** The count of the opening that `shown` belongs to. Another document's result is never kept as the last good one. */
let shownOpening = 0;

export function startCompiling(): void {
  useDocument.subscribe((now, before) => {
    const needsCompile =
      now.source !== before.source ||
      now.settings !== before.settings ||
      now.view !== before.view ||
      now.selection.function !== before.selection.function;
    if (needsCompile) compile();
    else if (now.selection.stage !== before.selection.stage || now.selection.against !== before.selection.against) {
      updateDiff();
    }
  });
  if (firstResult && JSON.stringify(useDocument.getState()) === JSON.stringify(createDocument(firstExample.document))) {
    shownOpening = useOpening.getState().count;
    useResults.setState({ ...firstResult, outline: firstResult.shown.outline });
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
  const opening = useOpening.getState().count;
  const last = opening === shownOpening ? useResults.getState().shown : undefined;
  const outline = await askCompiler(document.source, (compiler) => compiler.outline(), { signal });

  const name = chooseFunction(document, outline, last);
  const kept = last && isBrokenEdit(document, outline, last) ? last : undefined;
  const basis = kept ? { ...kept, function: kept.compilation.function } : { ...document, outline, function: name };
  const { shown, diff } = await askCompiler(basis.source, (compiler) => present(compiler, document, basis), { signal });

  const isOtherModule = opening !== shownOpening;
  shownOpening = opening;
  useResults.setState({ shown, diff, outline, outdated: kept ? 'broken' : undefined, surveyed: undefined });
  if (isOtherModule) useResults.setState({ module: undefined });
  reportIgnored(shown.compilation.ignored);

  const { stage, against } = useDocument.getState().selection;
  if (stage !== document.selection.stage || against !== document.selection.against) updateDiff();
  if (!kept) await survey(shown, signal);
}

/** The selected function; else the one on screen, the one at the caret (it was just renamed), or the first. */
function chooseFunction({ selection }: LanewiseDocument, { functions }: ModuleOutline, last?: Shown) {
  const caret = selection.lines?.[0] ?? 0;
  const chosen =
    functions.find(({ name }) => name === selection.function) ??
    functions.find(({ name }) => name === last?.compilation.function) ??
    functions.find(({ line }) => line === caret) ??
    functions.at(0);
  return chosen?.name;
}

/** Whether the edit broke the function on screen or the module around it. Another function's error hides nothing. */
function isBrokenEdit({ source, selection }: LanewiseDocument, outline: ModuleOutline, last: Shown): boolean {
  const name = last.compilation.function;
  const errorsOf = ({ diagnostics }: ModuleOutline) => diagnostics.filter(({ severity }) => severity === 'error');
  const defines = (wanted: string | undefined) => outline.functions.some((fn) => fn.name === wanted);
  if (name === undefined || errorsOf(outline).length === 0) return false;
  if (selection.function !== name && defines(selection.function)) return false;
  if (!defines(name)) return outline.functions.length === 0 || source.includes(name);
  const outsideFunctions = (each: ModuleOutline) => errorsOf(each).filter((error) => !error.function).length;
  return outsideFunctions(outline) > outsideFunctions(last.outline);
}

function updateDiff(): void {
  diffing.abort();
  diffing = new AbortController();
  const { shown } = useResults.getState();
  const subject = shown?.subject;
  if (!subject) return;
  const { selection } = useDocument.getState();
  const request = { stage: selection.stage, against: selection.against };
  askCompiler(shown.source, (compiler) => compiler.diff(subject, request), { signal: diffing.signal }).then((diff) => {
    if (useResults.getState().shown === shown) useResults.setState({ diff });
  }, ignoreCancelled);
}

async function survey({ source, outline, compilation }: Shown, signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, SURVEY_DELAY_MS));
  const diagnostics: Diagnostic[] = [];
  const remarks: Remark[] = [];
  for (let done = 0; done < outline.functions.length; ) {
    const from = done;
    const slice = await askCompiler(source, (compiler) => compiler.survey(compilation.settings, from), {
      signal,
      background: true,
    });
    for (const diagnostic of slice.diagnostics) diagnostics.push(diagnostic);
    for (const remark of slice.remarks) if (remarks.length < MAX_SURVEYED_REMARKS) remarks.push(remark);
    done = slice.next;
    useResults.setState({ surveyed: done });
  }
  const module = { source, outline, diagnostics, remarks };
  if (!signal.aborted) useResults.setState({ module, surveyed: undefined });
}

let reportedIgnored = '';

function reportIgnored(ignored: readonly string[]): void {
  const text = ignored.slice(0, 3).join(' ');
  if (text === reportedIgnored) return;
  reportedIgnored = text;
  if (text === '') dismiss('ignored');
  else notify({ id: 'ignored', tone: 'warning', text: `Some of this document's settings are left out. ${text}` });
}
