/** How far the loading of clang has come. */
import { create } from 'zustand';

export type ClangState =
  | { readonly phase: 'idle' | 'starting' | 'cancelled' }
  | { readonly phase: 'downloading'; readonly done: number; readonly total: number }
  | { readonly phase: 'failed'; readonly message: string };

export const useClang = create<ClangState>(() => ({ phase: 'idle' }));

/** Then no keystroke starts the download again: the user must ask. */
export function isClangWithheld({ phase } = useClang.getState()): boolean {
  return phase === 'cancelled' || phase === 'failed';
}

export function cancelClang(): void {
  useClang.setState({ phase: 'cancelled' }, true);
}

export function allowClang(): void {
  if (isClangWithheld()) useClang.setState({ phase: 'idle' }, true);
}
