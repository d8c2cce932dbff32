/** Decides what to open, at the start and whenever the user goes back, goes forward or follows a link. */
import { create } from 'zustand';
import { decodeFragment } from '../../document/permalink';
import { DocumentError } from '../../document/workspace';
import { firstExample } from '../../lessons/examples/first';
import { openDocument } from '../state/document';
import { isEmbedded, usePreferences } from '../state/preferences';
import { findVisit, openVisit, resume, warnOfNoStorage } from './autosave';
import { listRecent, loadRecent } from './recent';
import { listSpares, rescueSpares } from './spares';
import { createVisit, entrySnapshot, lastCopyKeyOf, readLastCopy, type Visit, visitFrom, writeEntry } from './visit';

/** Why the link in the address cannot be opened. The page then shows this and nothing else. */
export const useLinkError = create<{ error: DocumentError | undefined }>(() => ({ error: undefined }));

export async function openFirstDocument(): Promise<void> {
  addEventListener('popstate', () => void followAddress());
  await rescueSpares();
  await followAddress();
}

export async function leaveBrokenLink(): Promise<void> {
  history.replaceState(null, '', location.pathname + location.search);
  await followAddress();
}

let moves = 0;

async function followAddress(): Promise<void> {
  const move = ++moves;
  try {
    const visit = (await earlierVisit()) ?? (await linkedVisit()) ?? openVisit() ?? (await latestVisit());
    if (move !== moves) return;
    if (!visit) openExample();
    else if (visit === openVisit()) writeEntry(visit);
    else resume(visit);
    useLinkError.setState({ error: undefined });
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    if (move === moves) useLinkError.setState({ error });
  }
}

/** What this history entry held, from the freshest copy of it. */
async function earlierVisit(): Promise<Visit | undefined> {
  const snapshot = entrySnapshot();
  const { entry, slot, changedAt, lastCopyKey = lastCopyKeyOf(location.hash) } = snapshot;
  const known = findVisit(entry);
  if (known) return known;

  const isOpen = openVisit()?.lastCopyKey === lastCopyKey;
  const copy = isOpen ? undefined : readLastCopy(lastCopyKey);
  // In a new entry, another link than the copy's is one that the user has followed.
  const isOurs = entry ? copy?.entry === entry : isEmbedded || location.hash === '' || location.hash === copy?.fragment;
  const copied = (isOurs ? visitFrom({ ...copy, entry }) : undefined) ?? visitFrom(snapshot);
  if (copied || !slot) return copied;
  const saved = await loadRecent(slot.id).catch(() => undefined);
  return saved && createVisit(saved.document, { entry, slot: saved.slot, changedAt });
}

async function linkedVisit(): Promise<Visit | undefined> {
  const fragment = location.hash;
  if (fragment.length <= 1) return undefined;
  return createVisit(await decodeFragment(fragment), { fragment, isUnsaved: !isEmbedded });
}

async function latestVisit(): Promise<Visit | undefined> {
  if (isEmbedded) return undefined;
  const [latest] = await listRecent().catch(() => {
    warnOfNoStorage();
    return [];
  });
  const [spare] = listSpares().sort((a, b) => b.changedAt - a.changedAt);
  if (spare && spare.changedAt > (latest?.savedAt ?? 0)) return createVisit(spare.document, { isUnsaved: true });
  const saved = latest && (await loadRecent(latest.id).catch(() => undefined));
  return saved && createVisit(saved.document, { slot: saved.slot, changedAt: latest.savedAt });
}

function openExample(): void {
  openDocument(firstExample.document);
  if (!isEmbedded && usePreferences.getState().hint === 'waiting') usePreferences.setState({ hint: 'shown' });
}
