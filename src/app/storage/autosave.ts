/**
 * Keeps the open document. It goes to the recent documents shortly after a change; where there is no storage, and in
 * an embedded page, it goes to the address instead. Neither can be waited for as a page closes, so the tab's session
 * storage takes a last copy then, and a reload starts from that.
 */
import type { LanewiseDocument } from '../../document/document';
import { encodeFragment } from '../../document/permalink';
import { readOwnWorkspace, writeWorkspace } from '../../document/workspace';
import { openDocument, useDocument, useOpening } from '../state/document';
import { dismiss, notify } from '../state/notices';
import { isEmbedded } from '../state/preferences';
import { downloadWorkspace } from './files';
import { type Slot, saveRecent } from './recent';

/** One opened document. A save that is under way when another opens still goes to its own slot. */
interface Tracked {
  slot: Slot | undefined;
  unsaved: LanewiseDocument | undefined;
}

interface LastCopy {
  readonly workspace: string;
  readonly slot: Slot | undefined;
  readonly isUnsaved: boolean;
  /** The address's fragment at the time. With another, the user has followed a link. */
  readonly fragment: string;
}

let tracked: Tracked = { slot: undefined, unsaved: undefined };
let saving = Promise.resolve();
let timer: ReturnType<typeof setTimeout> | undefined;
let hasStorage = !isEmbedded;

/** The frames of one course page share a session storage. Each is known by the link that it first had. */
const lastCopyKey: string = isEmbedded
  ? (history.state?.lastCopyKey ?? `lanewise.embed${location.hash}`)
  : 'lanewise.tab';

/** The fragment that stands for the open document. The address has another while it holds a broken link. */
let ownFragment = '';

export function setFragment(fragment: string): void {
  ownFragment = fragment;
  if (fragment === location.hash) return;
  history.replaceState({ lastCopyKey }, '', location.pathname + location.search + fragment);
}

/** Opens a document exactly as it was saved or linked. */
export function openSaved(document: LanewiseDocument, slot?: Slot, fragment = ''): void {
  openDocument({ layout: undefined, ...document });
  tracked.slot = slot;
  tracked.unsaved = undefined;
  setFragment(fragment);
}

/** Opens what this tab held before a reload, and says whether there was anything. */
export function openLastCopy(): boolean {
  try {
    const copy: LastCopy | null = JSON.parse(sessionStorage.getItem(lastCopyKey) ?? 'null');
    if (!copy || (!isEmbedded && location.hash !== '' && location.hash !== copy.fragment)) return false;
    const document = readOwnWorkspace(copy.workspace);
    openSaved(document, copy.slot, copy.fragment);
    if (copy.isUnsaved) scheduleSave(document);
    return true;
  } catch {
    return false;
  }
}

export function startAutosave(): void {
  let isOpening = false;
  useOpening.subscribe(() => {
    void saveNow();
    tracked = { slot: undefined, unsaved: undefined };
    isOpening = true;
  });
  useDocument.subscribe((document, before) => {
    // An example that is only looked at does not crowd the recent documents.
    const isWork = !isOpening && (document.source !== before.source || document.settings !== before.settings);
    isOpening = false;
    if (isWork || tracked.slot || tracked.unsaved || !hasStorage || document.layout !== before.layout) {
      scheduleSave(document);
    }
  });
  useDocument.subscribe(() => hasStorage && setFragment(''));

  addEventListener('visibilitychange', () => void saveNow());
  addEventListener('pagehide', writeLastCopy);
  addEventListener('beforeunload', (event) => {
    if (!writeLastCopy() && tracked.unsaved && !isEmbedded) event.preventDefault();
    void saveNow();
  });
}

/** Keeps the open document among the recent ones, though it has not been edited. */
export function keepDocument(): void {
  scheduleSave(useDocument.getState());
}

function scheduleSave(document: LanewiseDocument): void {
  tracked.unsaved = document;
  // Serialising a long source is felt, so it happens less often.
  timer ??= setTimeout(saveNow, 250 + document.source.length / 1000);
}

export function saveNow(): Promise<void> {
  clearTimeout(timer);
  timer = undefined;
  const owner = tracked;
  saving = saving.then(async () => {
    const document = owner.unsaved;
    if (!document) return;
    if (!isEmbedded) await saveToStorage(document, owner);
    if (!hasStorage) {
      const fragment = await encodeFragment(document);
      if (owner === tracked) setFragment(fragment);
    }
    if (owner.unsaved === document) owner.unsaved = undefined;
  });
  return saving;
}

async function saveToStorage(document: LanewiseDocument, owner: Tracked): Promise<void> {
  try {
    owner.slot = await saveRecent(document, owner.slot);
    hasStorage = true;
    dismiss('storage');
  } catch {
    warnOfNoStorage();
  }
}

export function warnOfNoStorage(): void {
  if (!hasStorage) return;
  hasStorage = false;
  notify({
    id: 'storage',
    tone: 'warning',
    text: "This browser's storage is full or blocked, so your work is kept only in this tab's address.",
    actions: [{ label: 'Download workspace', run: downloadWorkspace }],
  });
}

function writeLastCopy(): boolean {
  if (useOpening.getState().count === 0) return true;
  const copy: LastCopy = {
    workspace: writeWorkspace(useDocument.getState()),
    slot: tracked.slot,
    isUnsaved: tracked.unsaved !== undefined,
    fragment: ownFragment,
  };
  try {
    // If the new copy does not fit, an older one must not be taken for it.
    sessionStorage.removeItem(lastCopyKey);
    sessionStorage.setItem(lastCopyKey, JSON.stringify(copy));
    return true;
  } catch {
    return false;
  }
}
