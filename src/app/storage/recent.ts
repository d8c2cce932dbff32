/** The documents kept in this browser's database. Every function rejects if storage is blocked or full. */
import { createStore, delMany, getMany, promisifyRequest, setMany, type UseStore } from 'idb-keyval';
import type { LanewiseDocument } from '../../document/document';
import { readOwnWorkspace, writeWorkspace } from '../../document/workspace';
import { titleOf } from './title';
import { holdSameWork } from './work';

/** Which saved document a tab holds, and as of which edit. */
export interface Slot {
  readonly id: string;
  readonly revision: number;
}

export interface Summary {
  readonly title: string;
  readonly savedAt: number;
  readonly lineCount: number;
}

export interface RecentDocument extends Slot, Summary {
  readonly writer?: string;
}

/** A document on its way to the database. */
export interface Draft {
  readonly document: LanewiseDocument;
  readonly slot: Slot | undefined;
  /** Names one opening of a document in one tab. */
  readonly writer: string;
  /** When it was opened or last edited. Looking around in it does not make it the latest. */
  readonly changedAt: number;
  /** False if only the way that it is shown has changed. */
  readonly isWork: boolean;
}

let opened: UseStore | undefined;

function store(): UseStore {
  opened ??= createStore('lanewise', 'documents');
  return opened;
}

// Summaries are apart from the texts, so that listing them reads no text.
const SUMMARY = 'summary:';
const TEXT = 'text:';

function summaries(objects: IDBObjectStore): Promise<RecentDocument[]> {
  return promisifyRequest(objects.getAll(IDBKeyRange.bound(SUMMARY, `${SUMMARY}\uffff`)));
}

export function summarise({ document, changedAt }: Draft): Summary {
  return { title: titleOf(document), savedAt: changedAt, lineCount: document.source.split('\n').length };
}

/** Newest first. */
export async function listRecent(): Promise<RecentDocument[]> {
  return (await store()('readonly', summaries)).sort((a, b) => b.savedAt - a.savedAt);
}

/** Rejects with a `DocumentError` if it has been deleted. */
export async function loadRecent(id: string): Promise<{ document: LanewiseDocument; slot: Slot }> {
  const [slot, text = ''] = await getMany([SUMMARY + id, TEXT + id], store());
  return { document: readOwnWorkspace(text), slot };
}

/** Gives the function that puts it back. */
export async function forgetRecent(id: string): Promise<() => Promise<void>> {
  const keys = [SUMMARY + id, TEXT + id];
  const values = await getMany(keys, store());
  await delMany(keys, store());
  const entries = keys.map((key, index): [string, unknown] => [key, values[index]]).filter(([, value]) => value);
  return () => setMany(entries, store());
}

/**
 * Saves over the draft's slot, unless another tab has edited or deleted what is there. Work then gets a slot of its
 * own, and a mere change of view is dropped.
 */
export async function saveRecent(draft: Draft): Promise<Slot> {
  const { document, slot, writer, isWork } = draft;
  const about = summarise(draft);
  return store()('readwrite', async (objects) => {
    // A first save takes its writer's name, so that a spare finds it if the page closed before it heard of the slot.
    const saved = await promisifyRequest<RecentDocument | undefined>(objects.get(SUMMARY + (slot?.id ?? writer)));
    const ours = saved?.revision === slot?.revision || saved?.writer === writer ? saved : undefined;
    if (slot && !ours && !isWork) return slot;
    // A spare copy can be older than what its tab went on to save.
    if (ours?.writer === writer && ours.savedAt > about.savedAt && ours.revision !== slot?.revision) return ours;

    const old = ours ?? (await findTwin(objects, document, about));
    const next: RecentDocument = {
      ...about,
      ...(old && !(ours && isWork)
        ? { id: old.id, revision: old.revision, writer: old.writer }
        : { id: old?.id ?? (slot || saved ? newId() : writer), revision: (old?.revision ?? 0) + 1, writer }),
      savedAt: Math.max(about.savedAt, old?.savedAt ?? 0),
    };
    objects.put(next, SUMMARY + next.id);
    objects.put(writeWorkspace(document), TEXT + next.id);
    await promisifyRequest(objects.transaction);
    return { id: next.id, revision: next.revision };
  });
}

/** A link or a file that is opened twice is listed once. */
async function findTwin(objects: IDBObjectStore, document: LanewiseDocument, { title, lineCount }: Summary) {
  for (const other of await summaries(objects)) {
    if (other.title !== title || other.lineCount !== lineCount) continue;
    const text = await promisifyRequest<string | undefined>(objects.get(TEXT + other.id));
    if (text && holdSameWork(JSON.parse(text), document)) return other;
  }
  return undefined;
}

/** `crypto.randomUUID` is missing on a site served over plain HTTP. */
export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}
