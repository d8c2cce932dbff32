/**
 * Work that the database does not have, because it refused or because the tab closed first. Local storage takes it,
 * which needs no waiting, and the next visit moves it on. Where that refuses too, it lasts as long as the page.
 */
import { createDocument } from '../../document/document';
import { tryStorage } from '../state/preferences';
import { type Draft, saveRecent } from './recent';
import { holdSameWork } from './work';

const PREFIX = 'lanewise.spare.';

/** By writer. */
const inMemory = new Map<string, Draft>();

export function listSpares(): Draft[] {
  const keys = tryStorage((storage) => Object.keys(storage).filter((key) => key.startsWith(PREFIX))) ?? [];
  const stored = keys.flatMap(
    (key) =>
      tryStorage((storage): Draft => {
        const draft = JSON.parse(storage.getItem(key) ?? '');
        return { ...draft, document: createDocument(draft.document) };
      }) ?? [],
  );
  return [...inMemory.values(), ...stored.filter(({ writer }) => !inMemory.has(writer))];
}

export function putSpare(draft: Draft): void {
  const isStored = tryStorage((storage) => {
    storage.setItem(PREFIX + draft.writer, JSON.stringify(draft));
    return true;
  });
  if (!isStored) return void inMemory.set(draft.writer, draft);
  inMemory.delete(draft.writer);
  for (const { writer, document } of listSpares()) {
    if (writer !== draft.writer && holdSameWork(document, draft.document)) dropSpare(writer);
  }
}

export function dropSpare(writer: string): void {
  inMemory.delete(writer);
  tryStorage((storage) => storage.removeItem(PREFIX + writer));
}

/** The writers whose work would end with the page. */
export function unstoredWriters(): string[] {
  return [...inMemory.values()].filter(({ isWork }) => isWork).map(({ writer }) => writer);
}

/** Moves the spares to the database. Those that it refuses stay. */
export async function rescueSpares(): Promise<void> {
  for (const draft of listSpares()) {
    await saveRecent(draft).then(
      () => dropSpare(draft.writer),
      () => {},
    );
  }
}
