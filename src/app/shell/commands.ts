/** Everything that the page can do by name. The palette, the menus and the shortcuts all come from here. */
import { compile, stopCompiling } from '../client/driver';
import { closePane, dockPane, joinNextGroup, resizePane, toggleMaximised } from '../layout/dock-controller';
import { focusPane, resetLayout, showPane, showPerspective } from '../layout/panes';
import { perspectives } from '../layout/perspectives';
import { allPanes } from '../panes/registry';
import { openDocument, selectStage, toggleView, useDocument } from '../state/document';
import { editAsIr } from '../state/language';
import { pinBaseline } from '../state/pipeline';
import { scaleFont, usePreferences } from '../state/preferences';
import { useResults } from '../state/results';
import { downloadOptimisedIr, downloadStage, exportAssembly } from '../storage/exports';
import { downloadSource, downloadWorkspace } from '../storage/files';
import { chooseFile } from '../storage/open-file';
import type { Command } from './command';
import { dialogs, openDialog } from './dialogs';
import { share } from './share';
import { viewSwitches } from './view-switches';

const inGroup =
  (group: string) =>
  (title: string, run: () => void, shortcut?: string): Command => ({ group, title, run, shortcut });
const [file, compiler, view, pane, help] = ['File', 'Compiler', 'View', 'Panes', 'Help'].map(inGroup);

/** Selects the next or the previous stage that changed something. */
function stepStage(step: 1 | -1): void {
  const { shown, diff } = useResults.getState();
  const stages = step === 1 ? shown?.compilation.stages : shown?.compilation.stages.toReversed();
  const at = stages?.findIndex(({ key }) => key === diff?.after) ?? -1;
  const next = stages?.slice(at + 1).find(({ status, name }) => status === 'changed' || name === 'input');
  if (next) selectStage(next.key);
}

const RESIZE_STEP = 120;

export const commands = {
  palette: help('Command palette', () => openDialog(dialogs.palette), 'Mod+K'),
  shortcuts: help('Keyboard shortcuts', () => openDialog(dialogs.shortcuts), '?'),
  examples: help('Examples…', () => openDialog(dialogs.examples)),
  lessons: help('Lessons', () => showPane('lessons')),
  gettingIr: help('Get IR from clang, rustc or ispc…', () => openDialog(dialogs.gettingIr)),
  about: help('About Lanewise, and how to compare with LLVM', () => openDialog(dialogs.about)),

  new: file('New document', () =>
    openDocument({ source: '', settings: { targets: useDocument.getState().settings.targets } }),
  ),
  open: file('Open a file…', () => chooseFile(), 'Mod+O'),
  recent: file('Recent documents…', () => openDialog(dialogs.recent)),
  rename: file('Rename…', () => openDialog(dialogs.rename)),
  share: file('Copy a link', () => void share(), 'Mod+S'),
  embed: file('Link and embed code…', () => openDialog(dialogs.share)),
  downloadSource: file('Download source', downloadSource),
  downloadStage: file('Download the selected stage', downloadStage),
  downloadIr: file('Download optimised IR', downloadOptimisedIr),
  downloadAssembly: file('Download assembly', () => exportAssembly('file', true)),
  downloadWorkspace: file('Download workspace', downloadWorkspace),

  nextStage: compiler('Next pass that changed something', () => stepStage(1), 'Alt+]'),
  previousStage: compiler('Previous pass that changed something', () => stepStage(-1), 'Alt+['),
  editAsIr: compiler('Edit as IR what clang made', editAsIr),
  pin: compiler('Pin a baseline', pinBaseline, 'Alt+B'),
  stop: compiler('Stop compiling', stopCompiling),
  compile: compiler('Compile again', compile),

  present: view(
    'Presentation mode',
    () => usePreferences.setState(({ presenting }) => ({ presenting: !presenting })),
    'Alt+P',
  ),
  larger: view('Larger text', () => scaleFont(0.1), 'Alt+='),
  smaller: view('Smaller text', () => scaleFont(-0.1), 'Alt+-'),
  normalSize: view('Normal text size', () => usePreferences.setState({ fontScale: 1 }), 'Alt+0'),
  light: view('Light theme', () => usePreferences.setState({ theme: 'light' })),
  dark: view('Dark theme', () => usePreferences.setState({ theme: 'dark' })),
  system: view("The system's theme", () => usePreferences.setState({ theme: 'system' })),
  hideUnchanged: view('Toggle: Hide passes that changed nothing', () => toggleView('hideUnchanged')),

  maximise: pane('Maximise or restore this pane', () => toggleMaximised(), 'Alt+M'),
  close: pane('Close this pane', () => closePane()),
  wider: pane('Make this pane wider', () => resizePane(RESIZE_STEP, 0)),
  narrower: pane('Make this pane narrower', () => resizePane(-RESIZE_STEP, 0)),
  taller: pane('Make this pane taller', () => resizePane(0, RESIZE_STEP)),
  shorter: pane('Make this pane shorter', () => resizePane(0, -RESIZE_STEP)),
  join: pane('Move this pane to the next group', joinNextGroup),
  resetLayout: pane('Reset layout', resetLayout),
};

const paneShortcuts = ['source', 'passes', 'diff', 'swap-webs', 'assembly', 'remarks'];

export function allCommands(): Command[] {
  const shortcutOf = (id: string) => (paneShortcuts.includes(id) ? `Alt+${paneShortcuts.indexOf(id) + 1}` : undefined);
  return [
    ...Object.values(commands),
    ...perspectives.map(({ id, title, question }) => view(`${title} view: ${question}`, () => showPerspective(id))),
    ...viewSwitches.map(({ name, title }) => view(`Toggle: ${title}`, () => toggleView(name))),
    ...(['left', 'right', 'top', 'bottom'] as const).map((edge) =>
      pane(`Dock this pane at the ${edge}`, () => dockPane(edge)),
    ),
    ...allPanes().map(({ id, title }) => pane(`Go to ${title}`, () => focusPane(id), shortcutOf(id))),
  ];
}
