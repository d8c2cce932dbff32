/** The documents kept in this browser. Every function rejects if storage is blocked or full. */
import { createStore, delMany, get, getMany, keys, promisifyRequest, type UseStore } from 'idb-keyval';
import type { LanewiseDocument } from '../../document/document';
import { readOwnWorkspace, writeWorkspace } from '../../document/workspace';
import { titleOf } from './title';

/** Which saved document a tab holds, and as of which save. */
export interface Slot {
  readonly id: string;
  readonly revision: number;
}

export interface RecentDocument extends Slot {
  readonly title: string;
  readonly savedAt: number;
  readonly lineCount: number;
}

let opened: UseStore | undefined;

function store(): UseStore {
  opened ??= createStore('lanewise', 'documents');
  return opened;
}

// Summaries are apart from the texts, so that listing them reads no text.
const SUMMARY = 'summary:';
const TEXT = 'text:';

/** Newest first. */
export async function listRecent(): Promise<RecentDocument[]> {
  const summaryKeys = (await keys<string>(store())).filter((key) => key.startsWith(SUMMARY));
  const summaries = await getMany<RecentDocument | undefined>(summaryKeys, store());
  return summaries.filter((summary) => summary !== undefined).sort((a, b) => b.savedAt - a.savedAt);
}

export async function loadRecent(id: string): Promise<LanewiseDocument> {
  return readOwnWorkspace((await get<string>(TEXT + id, store())) ?? '');
}

export async function forgetRecent(id: string): Promise<void> {
  await delMany([SUMMARY + id, TEXT + id], store());
}

/** Saves over `slot` only if no other tab has saved there since. Otherwise the document gets a slot of its own. */
export async function saveRecent(document: LanewiseDocument, slot: Slot | undefined): Promise<Slot> {
  const text = writeWorkspace(document);
  const about = { title: titleOf(document), savedAt: Date.now(), lineCount: document.source.split('\n').length };
  return store()('readwrite', async (objects) => {
    const saved = slot && (await promisifyRequest<Slot | undefined>(objects.get(SUMMARY + slot.id)));
    const isOurs = saved !== undefined && saved.revision === slot?.revision;
    const next = isOurs ? { id: saved.id, revision: saved.revision + 1 } : { id: newId(), revision: 1 };
    objects.put({ ...next, ...about } satisfies RecentDocument, SUMMARY + next.id);
    objects.put(text, TEXT + next.id);
    await promisifyRequest(objects.transaction);
    return next;
  });
}

/** `crypto.randomUUID` is missing on a site served over plain HTTP. */
function newId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}
