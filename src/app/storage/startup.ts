/** Decides what to open: this tab's document before a reload, the link in the address, the latest work, or an example. */
import { create } from 'zustand';
import { decodeFragment } from '../../document/permalink';
import { DocumentError } from '../../document/workspace';
import { firstExample } from '../../lessons/examples/first';
import { openDocument, useOpening } from '../state/document';
import { isEmbedded, usePreferences } from '../state/preferences';
import { openLastCopy, openSaved, setFragment, warnOfNoStorage } from './autosave';
import { listRecent, loadRecent } from './recent';

/** Why the link in the address cannot be opened. The page then shows this and nothing else. */
export const useLinkError = create<{ message: string | undefined }>(() => ({ message: undefined }));

export async function openFirstDocument(): Promise<void> {
  addEventListener('hashchange', () => location.hash.length > 1 && void openLink(location.hash));
  if (openLastCopy()) return;
  if (location.hash.length > 1) await openLink(location.hash);
  else await openLatest();
}

async function openLink(fragment: string): Promise<void> {
  try {
    openSaved(await decodeFragment(fragment), undefined, fragment);
    useLinkError.setState({ message: undefined });
  } catch (error) {
    if (!(error instanceof DocumentError)) throw error;
    useLinkError.setState({ message: error.message });
  }
}

export async function leaveBrokenLink(): Promise<void> {
  setFragment('');
  if (useOpening.getState().count === 0 && !openLastCopy()) await openLatest();
  useLinkError.setState({ message: undefined });
}

async function openLatest(): Promise<void> {
  try {
    const latest = isEmbedded ? undefined : (await listRecent()).at(0);
    if (latest) return openSaved(await loadRecent(latest.id), latest);
  } catch (error) {
    if (!(error instanceof DocumentError)) warnOfNoStorage();
  }
  openDocument(firstExample.document);
  if (!isEmbedded && usePreferences.getState().hint === 'waiting') usePreferences.setState({ hint: 'shown' });
}
