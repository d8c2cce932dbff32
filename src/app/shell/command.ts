/** Something that the palette can run. */
export interface Command {
  readonly title: string;
  /** The palette's heading for it. */
  readonly group: string;
  /** Such as `Mod+K` or `Alt+]`. `Mod` is ⌘ on a Mac and Ctrl elsewhere. */
  readonly shortcut?: string;
  run(): void;
}

const isMac = /Mac|iPhone|iPad/.test(navigator.platform);

export function spellShortcut(shortcut: string): string {
  return isMac ? shortcut.replace('Mod+', '⌘').replace('Alt+', '⌥') : shortcut.replace('Mod', 'Ctrl');
}

const keyCodes: Readonly<Record<string, string>> = {
  '[': 'BracketLeft',
  ']': 'BracketRight',
  '=': 'Equal',
  '-': 'Minus',
};

export function matchesShortcut(event: KeyboardEvent, shortcut: string): boolean {
  const key = shortcut.split('+').at(-1) ?? '';
  const [wantsMod, wantsAlt] = [shortcut.includes('Mod+'), shortcut.includes('Alt+')];
  if (wantsMod !== (event.ctrlKey || event.metaKey) || wantsAlt !== event.altKey) return false;
  const isTyping = (event.target as Element).matches('input:not([type=checkbox]), textarea, select');
  if (!wantsMod && !wantsAlt) return !isTyping && event.key === key;
  // Ctrl+K and its like edit text on a Mac.
  if (event.shiftKey || (isMac && event.ctrlKey)) return false;
  // A Mac's Option key makes characters, which the user may mean to type: `[` needs it on most European keyboards.
  if (isMac && wantsAlt && isTyping) return false;
  if (event.key.toUpperCase() === key) return true;
  return !isTyping && [keyCodes[key], `Key${key}`, `Digit${key}`].includes(event.code);
}

export function hasEveryWord(text: string, search: string): boolean {
  const words = search.toLowerCase().split(/\s+/);
  return words.every((word) => text.toLowerCase().includes(word));
}
