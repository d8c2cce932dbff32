import { Command as Cmdk } from 'cmdk';
import type { ReactNode } from 'react';
import { examples } from '../../lessons/examples';
import type { Compilation } from '../../worker/protocol';
import { focusActivePane } from '../layout/dock-controller';
import { applyPreset, presets } from '../panes/passes/presets';
import { selectStage, useDocument } from '../state/document';
import { selectFunction } from '../state/marks';
import { useFunctionTitle } from '../state/names';
import { applyFix, focusTarget, isPassOn, switchPass, toggleTarget } from '../state/pipeline';
import { focusResult, useResults } from '../state/results';
import { Dialog } from '../ui/overlays';
import { type Command, hasEveryWord, spellShortcut } from './command';
import { allCommands } from './commands';
import { openExample } from './Description';
import type { DialogProps } from './dialogs';

/** More make the palette slow. The picker in the top bar has them all. */
const MAX_FUNCTIONS = 300;

export default function Palette({ onClose }: DialogProps): ReactNode {
  const { shown } = useResults.getState();
  const titleOf = useFunctionTitle();
  const all: Command[] = [
    ...allCommands(),
    ...(shown ? compilationCommands(shown.compilation) : []),
    ...(shown?.outline.functions ?? [])
      .filter(({ isLibrary }) => !isLibrary)
      .slice(0, MAX_FUNCTIONS)
      .map(({ name }) => ({ group: 'Functions', title: `Function ${titleOf(name)}`, run: () => selectFunction(name) })),
    ...examples.map((example) => ({
      group: 'Examples',
      title: `Example: ${example.title}`,
      run: () => openExample(example),
    })),
  ];
  const distinct = [...new Map(all.map((command) => [command.title, command])).values()];
  const run = (command: Command) => {
    onClose();
    // After the focus has gone back, so that "this pane" is the one that the user was in.
    setTimeout(() => {
      command.run();
      requestAnimationFrame(() => document.activeElement === document.body && focusActivePane());
    });
  };
  return (
    <Dialog title="Command palette" bare onClose={onClose}>
      <Cmdk label="Search commands" className="palette" filter={score} loop>
        <Cmdk.Input placeholder="Type a command, a pass or a function" data-autofocus />
        <Cmdk.Empty className="empty">Nothing matches.</Cmdk.Empty>
        <Cmdk.List label="Commands" tabIndex={0}>
          {distinct.map((command) => (
            <Cmdk.Item key={command.title} value={command.title} className="menu-item" onSelect={() => run(command)}>
              <span className="truncate">{command.title}</span>
              {command.shortcut && <kbd>{spellShortcut(command.shortcut)}</kbd>}
              <small>{command.group}</small>
            </Cmdk.Item>
          ))}
        </Cmdk.List>
      </Cmdk>
    </Dialog>
  );
}

/** Every word must be there, and the shortest title wins. One that starts as typed goes before the rest. */
function score(title: string, search: string): number {
  const lead = title.toLowerCase().startsWith(search.toLowerCase()) ? 0.5 : 0;
  return hasEveryWord(title, search) ? lead + 0.5 / title.length : 0;
}

function compilationCommands(compilation: Compilation): Command[] {
  const { catalogue, stages, targets } = compilation;
  const { settings } = useDocument.getState();
  const command = (group: string, title: string, run: () => void) => ({ group, title, run });
  return [
    ...(focusResult(compilation)?.remarks ?? []).flatMap(({ fix }) =>
      fix ? [command('Fixes', fix.title, () => applyFix(fix))] : [],
    ),
    ...catalogue.passes.map(({ name }) => {
      const isOn = isPassOn(settings, name);
      return command('Passes', `Switch ${isOn ? 'off' : 'on'} ${name}`, () => switchPass(name, !isOn));
    }),
    ...stages.map(({ key }) => command('Passes', `Show the diff of ${key}`, () => selectStage(key))),
    ...presets.map((preset) => command('Passes', `Preset: ${preset.name}`, () => applyPreset(preset, catalogue))),
    ...catalogue.targets.flatMap(({ name, title }) => [
      command('Targets', `${targets.includes(name) ? 'Remove' : 'Add'} target ${title} (${name})`, () =>
        toggleTarget(name),
      ),
      command('Targets', `Focus on target ${title} (${name})`, () => focusTarget(name)),
    ]),
  ];
}
