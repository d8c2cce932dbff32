import type { Plugin } from 'vite';

/**
 * Parts of Monaco that its core imports, and that run only behind an option or a call that the page never uses,
 * each with the names that it must still export.
 */
const unusedModules: Readonly<Record<string, string>> = {
  'widget/diffEditor/diffEditorWidget.js': 'DiffEditorWidget',
  'widget/multiDiffEditor/multiDiffEditorWidget.js': 'MultiDiffEditorWidget',
  'gpu/viewGpuContext.js': 'ViewGpuContext',
  'viewLinesGpu/viewLinesGpu.js': 'ViewLinesGpu',
  'rulersGpu/rulersGpu.js': 'RulersGpu',
  'native/nativeEditContext.js': 'NativeEditContext',
  'monarch/monarchCompile.js': 'compile',
  'services/editorWebWorker.js': 'EditorWorker',
  'tree/quickTree.js': 'QuickTree',
  'browser/actionList.js': 'ActionList acceptSelectedActionCommand previewSelectedActionCommand',
  'monarch/monarchLexer.js': 'MonarchTokenizer',
  'selectBox/selectBox.js': 'SelectBox SeparatorSelectOption',
  'selectBox/selectBoxCustom.js': 'SelectBoxList',
  'treeSitter/treeSitterSyntaxTokenBackend.js': 'TreeSitterSyntaxTokenBackend',
  'hoverColorPicker/hoverColorPickerParticipant.js': 'ColorHover HoverColorPickerParticipant',
  'browser/inlayHintsHover.js': 'InlayHintsHover',
  'browser/codeActionController.js': 'CodeActionController',
  'browser/copyPasteController.js': 'CopyPasteController',
};

/** Monaco extends its classes, tests for them, and asks them for an editor's instance. Its other names are ids of commands. */
function emptyExport(name: string): string {
  return /^[A-Z]/.test(name) ? `export class ${name} { static get() {} }` : `export const ${name} = '${name}';`;
}

/** The files that describe options and colours, for a settings editor that Monaco does not have. */
const DESCRIBED = /\/(config\/editor(Options|ConfigurationSchema)|editorColorRegistry|colors\/\w+Colors)\.js$/;
const DESCRIPTION = /localize\((\d+), ("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')/g;

/**
 * Empties those parts and descriptions, and leaves out the icon font, whose few icons in use `source/icons.css` spells
 * as text.
 */
export const slimMonaco: Plugin = {
  name: 'slim-monaco',
  apply: 'build',
  enforce: 'pre',
  load(id) {
    if (!id.includes('/monaco-editor/')) return undefined;
    if (id.endsWith('/codicon.css')) return '';
    const exported = Object.entries(unusedModules).find(([path]) => id.endsWith(`/${path}`))?.[1];
    return exported?.split(' ').map(emptyExport).join('\n');
  },
  transform(code, id) {
    if (!id.includes('/monaco-editor/') || !DESCRIBED.test(id)) return undefined;
    return { code: code.replace(DESCRIPTION, "localize($1, ''"), map: null };
  },
};
