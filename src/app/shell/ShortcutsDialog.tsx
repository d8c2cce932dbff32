import type { ReactNode } from 'react';
import { ScrollArea } from '../ui/controls';
import { Dialog } from '../ui/overlays';
import { spellShortcut } from './command';
import { allCommands } from './commands';
import type { DialogProps } from './dialogs';

type Keys = readonly (readonly [what: string, keys: string])[];

const withinPanes: Readonly<Record<string, Keys>> = {
  'In the pass list': [
    ['Step through the stages', '↑ ↓'],
    ['Move a pass', 'Alt+↑ ↓'],
    ['Switch a pass', 'Space'],
  ],
  'In a listing or a graph': [
    ['Follow a value', '↑ ↓ ← →'],
    ['Explain the instruction', 'Enter'],
    ['Zoom, and fit', '+ − 0'],
  ],
  'In the editor': [
    ['Go to definition', 'F12'],
    ['References', 'Shift+F12'],
    ['Rename', 'F2'],
    ['Complete', 'Ctrl+Space'],
    ['Go to a symbol', 'Mod+Shift+O'],
    ['Next problem', 'F8'],
    ["The editor's other commands", 'F1'],
    ['Leave the editor', 'Esc'],
  ],
};

export default function ShortcutsDialog({ onClose }: DialogProps): ReactNode {
  const anywhere: Keys = allCommands().flatMap(({ title, shortcut }) => (shortcut ? [[title, shortcut] as const] : []));
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <ScrollArea className="shortcuts">
        {Object.entries({ Anywhere: anywhere, ...withinPanes }).map(([heading, keys]) => (
          <div key={heading}>
            <h3>{heading}</h3>
            <dl>
              {keys.map(([what, shortcut]) => (
                <div key={what} className="row">
                  <dt className="spacer">{what}</dt>
                  <dd>
                    <kbd>{spellShortcut(shortcut)}</kbd>
                  </dd>
                </div>
              ))}
            </dl>
          </div>
        ))}
      </ScrollArea>
    </Dialog>
  );
}
