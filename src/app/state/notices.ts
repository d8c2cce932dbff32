import { create } from 'zustand';

export interface Notice {
  /** A notice replaces an earlier one with its id. */
  readonly id: string;
  /** An `info` without actions goes away by itself. The others are alerts. */
  readonly tone: 'info' | 'warning' | 'error';
  readonly text: string;
  readonly actions?: readonly { readonly label: string; run(): void }[];
}

export const useNotices = create<{ notices: readonly Notice[] }>(() => ({ notices: [] }));

const BRIEF_MS = 4000;

export function notify(notice: Notice): void {
  useNotices.setState(({ notices }) => ({ notices: [...notices.filter(({ id }) => id !== notice.id), notice] }));
  if (notice.tone !== 'info' || notice.actions) return;
  setTimeout(() => useNotices.getState().notices.includes(notice) && dismiss(notice.id), BRIEF_MS);
}

export function dismiss(id: string): void {
  const { notices } = useNotices.getState();
  if (notices.some((notice) => notice.id === id)) useNotices.setState({ notices: notices.filter((n) => n.id !== id) });
}
