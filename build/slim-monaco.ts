import type { Plugin } from 'vite';

/**
 * Parts of Monaco that its core imports, and that run only behind an option or a call that the page never uses,
 * each with the names that it must still export.
 */
const unusedModules: Readonly<Record<string, string>> = {
  'widget/multiDiffEditor/multiDiffEditorWidget.js': 'MultiDiffEditorWidget',
  'gpu/viewGpuContext.js': 'ViewGpuContext',
  'viewLinesGpu/viewLinesGpu.js': 'ViewLinesGpu',
  'rulersGpu/rulersGpu.js': 'RulersGpu',
  'native/nativeEditContext.js': 'NativeEditContext',
  'monarch/monarchCompile.js': 'compile',
  'services/editorWebWorker.js': 'EditorWorker',
  'tree/quickTree.js': 'QuickTree',
  'browser/actionList.js': 'ActionList acceptSelectedActionCommand previewSelectedActionCommand',
};

/** Empties those parts, and leaves out the icon font, whose few icons in use `source/icons.css` spells as text. */
export const slimMonaco: Plugin = {
  name: 'slim-monaco',
  apply: 'build',
  enforce: 'pre',
  load(id) {
    if (!id.includes('/monaco-editor/')) return undefined;
    if (id.endsWith('/codicon.css')) return '';
    // Another class extends this one.
    if (id.endsWith('/diffEditorWidget.js')) return 'export class DiffEditorWidget {}';
    const exported = Object.entries(unusedModules).find(([path]) => id.endsWith(`/${path}`))?.[1];
    return exported?.replace(/\w+/g, `export const $& = '$&';`);
  },
};
