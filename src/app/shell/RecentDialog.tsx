import { Trash2, Undo2 } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { demangleText } from '../../listing/mangled-names';
import { useDemangle } from '../state/names';
import { dismiss, notify } from '../state/notices';
import { openSaved, saveNow } from '../storage/autosave';
import { forgetRecent, listRecent, loadRecent, type Summary, summarise } from '../storage/recent';
import { dropSpare, listSpares, putSpare, rescueSpares } from '../storage/spares';
import { Button, counted, Empty } from '../ui/controls';
import { Dialog } from '../ui/overlays';
import type { DialogProps } from './dialogs';
import './recent.css';

const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

type Restore = () => Promise<void>;

interface Entry extends Summary {
  readonly id: string;
  open(): Promise<void>;
  forget(): Promise<Restore>;
}

/** What the database holds, and what it refused. */
async function listEntries(): Promise<Entry[] | 'blocked'> {
  await saveNow();
  await rescueSpares();
  const saved = await listRecent().catch(() => undefined);
  const entries = [
    ...(saved ?? []).map((recent) => ({
      ...recent,
      open: () => loadRecent(recent.id).then(({ document, slot }) => openSaved(document, { slot })),
      forget: () => forgetRecent(recent.id),
    })),
    ...listSpares().map((spare) => ({
      ...summarise(spare),
      id: spare.writer,
      open: async () => openSaved(spare.document, { isUnsaved: true }),
      async forget() {
        dropSpare(spare.writer);
        return async () => putSpare(spare);
      },
    })),
  ];
  return saved || entries.length > 0 ? entries.sort((a, b) => b.savedAt - a.savedAt) : 'blocked';
}

export default function RecentDialog({ onClose }: DialogProps): ReactNode {
  const [entries, setEntries] = useState<Entry[] | 'blocked'>();
  const [deleted, setDeleted] = useState<ReadonlyMap<Entry, Promise<Restore>>>(new Map());
  useEffect(() => void listEntries().then(setEntries), []);

  const demangle = useDemangle();
  const titleOf = ({ title }: Entry) => demangleText(title, demangle);
  const fail = (text: string) => () => notify({ id: 'file', tone: 'error', text });
  const restore = (entry: Entry) =>
    deleted
      .get(entry)
      ?.then((putBack) => putBack())
      .catch(fail(`${titleOf(entry)} could not be put back in this browser's storage.`));
  const close = () => {
    onClose();
    const gone = [...deleted.keys()];
    if (gone.length === 0) return;
    const id = `deleted ${gone[0].id}`;
    const undo = () => {
      dismiss(id);
      gone.forEach(restore);
    };
    const text = `Deleted ${gone.length === 1 ? titleOf(gone[0]) : counted(gone.length, 'document')}.`;
    notify({ id, tone: 'info', text, actions: [{ label: 'Undo', run: undo }] });
  };
  return (
    <Dialog title="Recent documents" onClose={close}>
      {entries === 'blocked' && <Empty title="This browser's storage is blocked" />}
      {entries?.length === 0 && <Empty title="Nothing yet">What you edit is kept here, in this browser only.</Empty>}
      {Array.isArray(entries) && entries.length > 0 && (
        <ul className="plain-list recent">
          {entries.map((entry) => (
            <Row
              key={entry.id}
              entry={{ ...entry, title: titleOf(entry) }}
              isDeleted={deleted.has(entry)}
              onOpen={() =>
                entry
                  .open()
                  .catch(fail(`${titleOf(entry)} could not be read from this browser's storage.`))
                  .then(close)
              }
              onDelete={() => setDeleted(new Map(deleted).set(entry, entry.forget()))}
              onUndo={() =>
                restore(entry)?.then(() => setDeleted((now) => new Map([...now].filter(([each]) => each !== entry))))
              }
            />
          ))}
        </ul>
      )}
    </Dialog>
  );
}

interface RowProps {
  readonly entry: Entry;
  readonly isDeleted: boolean;
  onOpen(): void;
  onDelete(): void;
  onUndo(): void;
}

/** A deleted row and its bin keep their places, so the second half of a double click meets nothing new. */
function Row({ entry, isDeleted, onOpen, onDelete, onUndo }: RowProps): ReactNode {
  const { title, lineCount, savedAt } = entry;
  return (
    <li className="row">
      <button type="button" className="menu-item" disabled={isDeleted} onClick={onOpen}>
        <span className="truncate">
          {isDeleted ? <s>{title}</s> : title}
          <small>{isDeleted ? 'Deleted' : `${counted(lineCount, 'line')} · ${when.format(savedAt)}`}</small>
        </span>
      </button>
      {isDeleted && (
        <Button look="outlined" icon={Undo2} onClick={onUndo}>
          Undo
        </Button>
      )}
      <Button
        icon={Trash2}
        label={`Delete ${title}`}
        aria-disabled={isDeleted}
        onClick={isDeleted ? undefined : onDelete}
      />
    </li>
  );
}
