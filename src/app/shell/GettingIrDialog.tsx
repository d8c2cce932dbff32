import type { ReactNode } from 'react';
import { irCommands } from '../../lessons/ir-commands';
import { CopyField } from '../ui/CopyField';
import { Dialog } from '../ui/overlays';
import type { DialogProps } from './dialogs';

export default function GettingIrDialog({ onClose }: DialogProps): ReactNode {
  return (
    <Dialog title="Getting LLVM IR" onClose={onClose}>
      <p>
        C and C++ need no command: paste them, and clang runs in the page. Otherwise paste the text that one of these
        writes, or drop its file, or a file of bitcode.
      </p>
      {irCommands.map(({ title, note, command }) => (
        <div key={title} className="ir-command">
          <h3>{title}</h3>
          <p className="muted">{note}</p>
          <CopyField label={title} text={command} />
        </div>
      ))}
    </Dialog>
  );
}
