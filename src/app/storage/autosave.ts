/**
 * Keeps the open document. It goes to the recent documents shortly after a change; where there is no storage, and in
 * an embedded page, it goes to the address. Neither can be waited for as a page closes, so a spare is left then.
 */
import type { LanewiseDocument } from '../../document/document';
import { encodeFragment } from '../../document/permalink';
import { openDocument, useDocument, useOpening } from '../state/document';
import { dismiss, notify } from '../state/notices';
import { isEmbedded } from '../state/preferences';
import { downloadWorkspace } from './files';
import { type Draft, saveRecent } from './recent';
import { dropSpare, putSpare, unstoredWriters } from './spares';
import {
  createVisit,
  entrySnapshot,
  hasUnstoredWork,
  type Snapshot,
  type Visit,
  writeEntry,
  writeLastCopy,
} from './visit';
import { isEdit } from './work';

/** As many as a browser's history has entries. */
const MAX_VISITS = 50;

/** This page's visits, with the open one last. A save that is under way when another opens still goes to its own slot. */
let visits: Visit[] = [];
let saving = Promise.resolve();
let timer: ReturnType<typeof setTimeout> | undefined;
let hasStorage = !isEmbedded;
/** Set while a document opens: its visit, if that exists already, and whether the history has an entry for it. */
let opening: { visit?: Visit; hasEntry?: boolean } | undefined;

export const openVisit = (): Visit | undefined => visits.at(-1);
export const findVisit = (entry: string | undefined): Visit | undefined => visits.find((each) => each.entry === entry);

/** The address is not the open document's while it holds a broken link. */
function updateEntry(visit: Visit): void {
  if (visit.entry === entrySnapshot().entry) writeEntry(visit);
}

/** Puts a link to the open document in the address, until the next change. */
export function setFragment(fragment: string, visit = openVisit()): void {
  if (!visit || visit.fragment === fragment) return;
  visit.fragment = fragment;
  updateEntry(visit);
}

/** Opens a visit in the history entry that the browser is at. */
export function resume(visit: Visit): void {
  opening = { visit, hasEntry: true };
  openDocument({ layout: undefined, layouts: undefined, ...visit.document });
}

/** Opens a document exactly as it was saved, in a new history entry. */
export function openSaved(document: LanewiseDocument, known?: Snapshot): void {
  opening = { visit: createVisit(document, known) };
  openDocument({ layout: undefined, layouts: undefined, ...document });
}

function begin(document: LanewiseDocument): void {
  const left = openVisit();
  const { visit = createVisit(document, { lastCopyKey: left?.lastCopyKey }), hasEntry } = opening ?? {};
  opening = undefined;
  if (left) {
    void saveNow();
    updateEntry(left);
    if (left.lastCopyKey !== visit.lastCopyKey) writeLastCopy(left);
  }
  visit.document = document;
  visits = [...visits.filter((each) => each !== visit), visit].slice(-MAX_VISITS);
  // A frame's entries would be those of the page around it.
  writeEntry(visit, left && !hasEntry && !isEmbedded ? 'pushState' : 'replaceState');
  if (visit.unsaved || (!hasStorage && !visit.fragment)) {
    visit.unsaved ??= 'view';
    void saveNow();
  }
}

export function startAutosave(): void {
  useOpening.subscribe(() => {
    opening ??= {};
  });
  useDocument.subscribe((document, before) => {
    const visit = openVisit();
    if (opening || !visit) return begin(document);
    visit.document = document;
    if (hasStorage) setFragment('');
    const isArranged = document.layout !== before.layout || document.layouts !== before.layouts;
    // An example that is only looked at does not crowd the recent documents.
    if (isEdit(document, before)) keepDocument();
    else if (visit.slot || visit.unsaved || !hasStorage || isArranged) scheduleSave(visit);
  });

  addEventListener('visibilitychange', () => document.hidden && prepareToClose());
  addEventListener('pagehide', prepareToClose);
  addEventListener('beforeunload', (event) => {
    prepareToClose();
    const visit = openVisit();
    const inAddress = visit && !visit.unsaved && visit.fragment ? visit.writer : undefined;
    if (unstoredWriters().some((writer) => writer !== inAddress)) event.preventDefault();
  });
}

function prepareToClose(): void {
  const visit = openVisit();
  if (!visit) return;
  if (!isEmbedded)
    for (const each of visits) if (each.unsaved && (hasStorage || hasUnstoredWork(each))) putSpare(draftOf(each));
  writeLastCopy(visit);
  if (visit.unsaved) updateEntry(visit);
  void saveNow();
}

/** Keeps the open document among the recent ones, as if it had just been edited. */
export function keepDocument(): void {
  const visit = openVisit();
  if (!visit) return;
  visit.unsaved = 'work';
  visit.changedAt = Date.now();
  scheduleSave(visit);
  askToPersist();
}

let hasAsked = isEmbedded;

/** Without this, a browser may erase the storage of a site that has not been used for a week. */
function askToPersist(): void {
  if (!hasAsked) navigator.storage?.persist?.().catch(() => {});
  hasAsked = true;
}

function scheduleSave(visit: Visit): void {
  visit.unsaved ??= 'view';
  // Serialising a long source is felt, so it happens less often.
  timer ??= setTimeout(saveNow, 250 + visit.document.source.length / 1000);
}

function draftOf(visit: Visit): Draft {
  const { document, slot, writer, changedAt } = visit;
  return { document, slot, writer, changedAt, isWork: hasUnstoredWork(visit) };
}

export function saveNow(): Promise<void> {
  clearTimeout(timer);
  timer = undefined;
  const visit = openVisit();
  saving = saving.then(() => (visit?.unsaved ? save(visit) : undefined));
  return saving;
}

async function save(visit: Visit): Promise<void> {
  const { document, slot, writer } = visit;
  const isStored = !isEmbedded && (await store(visit));
  const fragment = isStored ? visit.fragment : await encodeFragment(document);
  const isMoved = fragment !== visit.fragment || visit.slot?.id !== slot?.id || entrySnapshot().workspace !== undefined;
  visit.fragment = fragment;
  if (visit.document === document) {
    visit.unsaved = undefined;
    if (isStored) dropSpare(writer);
  }
  if (isMoved) updateEntry(visit);
}

async function store(visit: Visit): Promise<boolean> {
  try {
    visit.slot = await saveRecent(draftOf(visit));
    visit.isRefused = false;
    hasStorage = true;
    dismiss('storage');
    return true;
  } catch {
    visit.isRefused = hasUnstoredWork(visit);
    if (visit.isRefused) putSpare(draftOf(visit));
    warnOfNoStorage();
    return false;
  }
}

export function warnOfNoStorage(): void {
  if (!hasStorage) return;
  hasStorage = false;
  notify({
    id: 'storage',
    tone: 'warning',
    text: "This browser's storage is full or blocked, so your work may last only as long as this tab.",
    actions: [{ label: 'Download workspace', run: downloadWorkspace }],
  });
}
