import { useCallback, useMemo } from 'react';
import type { ZodMiniType } from 'zod/mini';
import { useDocument } from './document';

export function setPaneState(paneId: string, state: unknown): void {
  useDocument.setState(({ panes }) => ({ panes: { ...panes, [paneId]: state } }));
}

/**
 * A pane's own state, which travels in links and workspaces, so it must be JSON. A link may hold anything: what
 * `schema` refuses gives `initial`. Define both outside the component.
 */
export function usePaneState<T>(paneId: string, schema: ZodMiniType<T>, initial: T): [T, (state: T) => void] {
  const stored = useDocument(({ panes }) => panes[paneId]);
  const state = useMemo(() => schema.safeParse(stored).data ?? initial, [schema, stored, initial]);
  return [state, useCallback((next: T) => setPaneState(paneId, next), [paneId])];
}
