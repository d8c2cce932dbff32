import { cKeywords, cTypes } from '../../../listing/tokens';
import { syntaxColours } from '../../listing/syntax';
import { editor } from './monaco';

/** Monaco's grammar for C calls all of these keywords, which in IR are the dim words between the operands. */
const cColours: Record<string, string> = Object.fromEntries([
  ...cTypes.map((word) => [`keyword.${word}`, '--syntax-type']),
  ...[...cKeywords, 'directive'].map((word) => [`keyword.${word}`, '--syntax-opcode']),
]);

/** Monaco takes colours only in hex. */
function resolve(variable: string): string {
  const probe = document.body.appendChild(document.createElement('span'));
  probe.style.color = `var(${variable})`;
  const channels = getComputedStyle(probe).color.match(/\d+/g) ?? [];
  probe.remove();
  return `#${channels
    .slice(0, 3)
    .map((channel) => Number(channel).toString(16).padStart(2, '0'))
    .join('')}`;
}

/** Gives Monaco the page's present colours. */
export function applyTheme(scheme: 'light' | 'dark'): void {
  const colours = {
    'editor.background': '--surface',
    'editor.foreground': '--text',
    'editorLineNumber.foreground': '--syntax-comment',
    'editorLineNumber.activeForeground': '--text',
    'editorWidget.background': '--surface-raised',
    'editorWidget.border': '--border',
    'editorError.foreground': '--bad',
    focusBorder: '--accent',
  };
  editor.defineTheme('lanewise', {
    base: scheme === 'dark' ? 'vs-dark' : 'vs',
    inherit: false,
    rules: Object.entries({ '': '--text', ...syntaxColours, ...cColours }).map(([token, name]) => ({
      token,
      foreground: resolve(name),
    })),
    colors: Object.fromEntries(Object.entries(colours).map(([key, name]) => [key, resolve(name)])),
  });
  editor.setTheme('lanewise');
}
