import { Trash2 } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { notify } from '../state/notices';
import { openSaved, saveNow } from '../storage/autosave';
import { forgetRecent, listRecent, loadRecent, type RecentDocument } from '../storage/recent';
import { Button, counted, Empty } from '../ui/controls';
import { Dialog } from '../ui/overlays';
import type { DialogProps } from './dialogs';

const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export default function RecentDialog({ onClose }: DialogProps): ReactNode {
  const [recent, setRecent] = useState<RecentDocument[] | 'blocked'>();
  const [doomed, setDoomed] = useState<string>();
  useEffect(
    () =>
      void saveNow()
        .then(listRecent)
        .then(setRecent, () => setRecent('blocked')),
    [],
  );

  const open = async (entry: RecentDocument) => {
    try {
      openSaved(await loadRecent(entry.id), entry);
    } catch {
      notify({ id: 'file', tone: 'error', text: `${entry.title} could not be read from this browser's storage.` });
    }
    onClose();
  };
  return (
    <Dialog title="Recent documents" onClose={onClose}>
      {recent === 'blocked' && <Empty title="This browser's storage is blocked" />}
      {recent?.length === 0 && <Empty title="Nothing yet">What you edit is kept here, in this browser only.</Empty>}
      {Array.isArray(recent) && recent.length > 0 && (
        <ul className="plain-list">
          {recent.map((entry) => (
            <li key={entry.id} className="row">
              <button type="button" className="menu-item" onClick={() => open(entry)}>
                <span className="truncate">
                  {entry.title}
                  <small>
                    {counted(entry.lineCount, 'line')} · {when.format(entry.savedAt)}
                  </small>
                </span>
              </button>
              {doomed === entry.id ? (
                <Button
                  look="outlined"
                  className="bad"
                  onClick={() => forgetRecent(entry.id).then(listRecent).then(setRecent)}
                >
                  Delete for good
                </Button>
              ) : (
                <Button icon={Trash2} label={`Delete ${entry.title}`} onClick={() => setDoomed(entry.id)} />
              )}
            </li>
          ))}
        </ul>
      )}
    </Dialog>
  );
}
