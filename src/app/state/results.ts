/** What the compiler last said. Only the driver writes here. */
import { create } from 'zustand';
import type {
  Compilation,
  Diagnostic,
  FunctionOutline,
  FunctionResult,
  ModuleOutline,
  Remark,
  Shown,
  StageDiff,
  StageSummary,
} from '../../worker/protocol';

export interface ModuleFindings {
  /** The text that they are about, which may be a few edits old. */
  readonly source: string;
  readonly outline: ModuleOutline;
  readonly diagnostics: readonly Diagnostic[];
  readonly remarks: readonly Remark[];
}

export interface Results {
  /** While an edit is broken, it is of the last text that was not. */
  readonly shown: Shown | undefined;
  readonly diff: StageDiff | undefined;
  /** Of the text in the editor, even if that is broken. */
  readonly outline: ModuleOutline | undefined;
  /** Why `shown` is not of the document as it stands. */
  readonly outdated: 'broken' | 'stopped' | 'no-clang' | undefined;
  /** From every function of `shown`, for the focus target. It follows the function on screen after a moment. */
  readonly module: ModuleFindings | undefined;
  /** How many functions the survey of the module has done, while it runs. */
  readonly surveyed: number | undefined;
}

export const useResults = create<Results>(() => ({
  shown: undefined,
  diff: undefined,
  outline: undefined,
  outdated: undefined,
  module: undefined,
  surveyed: undefined,
}));

export function useCompilation(): Compilation | undefined {
  return useResults(({ shown }) => shown?.compilation);
}

export function focusResult(compilation: Compilation | undefined): FunctionResult | undefined {
  return compilation?.results.find(({ target }) => target === compilation.settings.target);
}

/** The function on screen, compiled for the focus target. Its `line` turns origins into source lines. */
export function useFocusResult(): FunctionResult | undefined {
  return useResults(({ shown }) => focusResult(shown?.compilation));
}

/** The key of the stage whose diff is shown. */
export function useSelectedStage(): string | undefined {
  return useResults(({ diff }) => diff?.after);
}

/** A target's name for people: `POWER8`. Its id belongs in a tooltip. */
export function targetTitle(target: string): string {
  const targets = useResults.getState().shown?.compilation.catalogue.targets;
  return targets?.find(({ name }) => name === target)?.title ?? target;
}

/** Whether a line of the source is the function's. In a dump, it has many prints. */
export function holdsLine({ line, endLine, copies = [[line, endLine]] }: FunctionOutline, wanted: number): boolean {
  return copies.some(([first, last]) => first <= wanted && wanted <= last);
}

/** The keys for a menu. A dump has hundreds of stages that changed nothing, which are left out unless `chosen`. */
export function stagesToOffer(stages: readonly StageSummary[], ...chosen: (string | undefined)[]): string[] {
  return stages.flatMap(({ key, provider, status }) =>
    !provider || status === 'changed' || chosen.includes(key) ? key : [],
  );
}
