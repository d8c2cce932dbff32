import { type ReactNode, useState } from 'react';
import { rename, useDocument } from '../state/document';
import { keepDocument } from '../storage/autosave';
import { titleOf } from '../storage/title';
import { Button } from '../ui/controls';
import { Dialog } from '../ui/overlays';
import type { DialogProps } from './dialogs';

export default function RenameDialog({ onClose }: DialogProps): ReactNode {
  const [title, setTitle] = useState(() => titleOf(useDocument.getState()));
  return (
    <Dialog title="Rename the document" onClose={onClose}>
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          rename(title.trim());
          keepDocument();
          onClose();
        }}
      >
        <input
          className="field"
          aria-label="Name"
          value={title}
          maxLength={80}
          data-autofocus
          onFocus={({ target }) => target.select()}
          onChange={({ target }) => setTitle(target.value)}
        />
        <Button type="submit" look="primary">
          Rename
        </Button>
      </form>
      <p className="muted">
        Links, downloads and the recent documents use this name. Leave it empty to take one from the source.
      </p>
    </Dialog>
  );
}
