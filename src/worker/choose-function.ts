/** Which function to show after an edit, and whether to show the new text at all. */
import type { ModuleOutline, PresentRequest } from './protocol';

/** The selected function; else the one on screen, the one at the caret (it was just renamed), the user's first with a loop, or the first. */
export function chooseFunction(
  { selection, last }: PresentRequest,
  { functions }: ModuleOutline,
  hasLoop: (name: string) => boolean,
): string | undefined {
  const own = functions.filter(({ isLibrary }) => !isLibrary);
  const chosen =
    functions.find(({ name }) => name === selection.function) ??
    functions.find(({ name }) => name === last?.function) ??
    functions.find(({ line }) => line === selection.lines?.[0]) ??
    own.find(({ name }) => hasLoop(name)) ??
    own.at(0);
  return chosen?.name;
}

/** Whether the edit broke the function on screen or the module around it. Another function's error hides nothing. */
export function isBrokenEdit({ selection, last }: PresentRequest, source: string, outline: ModuleOutline): boolean {
  const errorsIn = (diagnostics: ModuleOutline['diagnostics']) =>
    diagnostics.filter(({ severity }) => severity === 'error');
  const defines = (wanted: string | undefined) => outline.functions.some(({ name }) => name === wanted);
  if (!last || errorsIn(outline.diagnostics).length === 0) return false;
  if (selection.function !== last.function && defines(selection.function)) return false;
  if (!defines(last.function)) return outline.functions.length === 0 || source.includes(`@${last.function}`);
  const [now, before] = [outline, last].map(({ diagnostics }) =>
    errorsIn(diagnostics).filter((error) => !error.function),
  );
  return now.length > before.length;
}
