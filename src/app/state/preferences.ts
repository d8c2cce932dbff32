/** How this reader likes to see the page. None of it travels in a link. */
import { useSyncExternalStore } from 'react';
import { create } from 'zustand';
import { type PersistStorage, persist } from 'zustand/middleware';

export const isEmbedded = new URLSearchParams(location.search).has('embed');

interface Preferences {
  readonly theme: 'system' | 'light' | 'dark';
  readonly fontScale: number;
  readonly presenting: boolean;
  /** It waits for a visit that starts on the first example, and not on a link. */
  readonly hint: 'waiting' | 'shown' | 'dismissed';
}

const defaults: Preferences = { theme: 'system', fontScale: 1, presenting: false, hint: 'waiting' };

/** The autosave warns of blocked or full storage. A preference just lasts for the visit then. */
export function tryStorage<T>(use: (storage: Storage) => T): T | null {
  try {
    return isEmbedded ? null : use(localStorage);
  } catch {
    return null;
  }
}

/** For zustand's `persist`. */
export function safeStorage<State>(): PersistStorage<State> {
  return {
    getItem: (name) => tryStorage((storage) => JSON.parse(storage.getItem(name) ?? 'null')),
    setItem: (name, value) => tryStorage((storage) => storage.setItem(name, JSON.stringify(value))),
    removeItem: (name) => tryStorage((storage) => storage.removeItem(name)),
  };
}

export const usePreferences = create(
  persist<Preferences, [], [], Partial<Preferences>>(() => defaults, {
    name: 'lanewise.preferences',
    partialize: ({ theme, fontScale, hint }) => ({ theme, fontScale, hint: hint === 'shown' ? 'waiting' : hint }),
    storage: safeStorage(),
  }),
);

export function scaleFont(step: number): void {
  const scale = Math.round((usePreferences.getState().fontScale + step) * 10) / 10;
  usePreferences.setState({ fontScale: Math.min(Math.max(scale, 0.8), 2) });
}

const PRESENTATION_SCALE = 1.3;

export function useFontScale(): number {
  return usePreferences(({ fontScale, presenting }) => fontScale * (presenting ? PRESENTATION_SCALE : 1));
}

/** In pixels, for the editor and the listings alike. */
export function useCodeFont(): { size: number; lineHeight: number } {
  const scale = useFontScale();
  return { size: 12 * scale, lineHeight: Math.round(19 * scale) };
}

function mediaHook(query: string): () => boolean {
  const media = matchMedia(query);
  const subscribe = (listener: () => void) => {
    media.addEventListener('change', listener);
    return () => media.removeEventListener('change', listener);
  };
  return () => useSyncExternalStore(subscribe, () => media.matches);
}

/** Too narrow for panes side by side. */
export const useIsNarrow = mediaHook('(max-width: 760px)');
const useSystemIsDark = mediaHook('(prefers-color-scheme: dark)');

export function useTheme(): 'light' | 'dark' {
  const theme = usePreferences((preferences) => preferences.theme);
  const system = useSystemIsDark() ? 'dark' : 'light';
  return theme === 'system' ? system : theme;
}
