/**
 * A visit is one opened document in one tab, and has one entry in the tab's history, so that Back returns to it.
 * That entry, and for a reload the tab's session storage, hold a snapshot of it.
 */
import type { LanewiseDocument } from '../../document/document';
import { readOwnWorkspace, writeWorkspace } from '../../document/workspace';
import { isEmbedded } from '../state/preferences';
import { newId, type Slot } from './recent';

export interface Visit {
  readonly entry: string;
  readonly writer: string;
  /** Where in session storage its last copy goes. */
  readonly lastCopyKey: string;
  document: LanewiseDocument;
  slot: Slot | undefined;
  /** What has changed since it was saved. */
  unsaved: 'work' | 'view' | undefined;
  /** The database refused work that it holds. */
  isRefused?: boolean;
  changedAt: number;
  /** The link that stands for it in the address, if one does. */
  fragment: string;
}

export interface Snapshot extends Partial<Pick<Visit, 'entry' | 'lastCopyKey' | 'slot' | 'changedAt' | 'fragment'>> {
  readonly workspace?: string;
  readonly isUnsaved?: boolean;
}

/** Browsers limit what a history entry holds. */
const MAX_SOURCE_IN_HISTORY = 2 ** 20;

/** The frames of one course page share a session storage. Each is known by its place there and the link it was given. */
export function lastCopyKeyOf(fragment: string): string {
  if (!isEmbedded) return 'lanewise.tab';
  const place: number[] = [];
  for (let frame: Window = window; frame !== frame.parent; frame = frame.parent) {
    const { parent } = frame;
    place.push(Array.from({ length: parent.length }, (_, index) => parent[index]).indexOf(frame));
  }
  return `lanewise.embed${place.some(Boolean) ? place.join('.') : ''}${fragment}`;
}

export function createVisit(document: LanewiseDocument, known: Snapshot = {}): Visit {
  return {
    entry: known.entry ?? newId(),
    writer: newId(),
    lastCopyKey: known.lastCopyKey ?? lastCopyKeyOf(location.hash),
    document,
    slot: known.slot,
    unsaved: known.isUnsaved ? 'work' : undefined,
    changedAt: known.changedAt ?? Date.now(),
    fragment: known.fragment ?? '',
  };
}

export function hasUnstoredWork({ unsaved, isRefused = false }: Visit): boolean {
  return unsaved === 'work' || isRefused;
}

function snapshotOf(visit: Visit, isWhole: boolean): Snapshot {
  const { entry, lastCopyKey, slot, changedAt, fragment, document } = visit;
  const workspace = isWhole ? writeWorkspace(document) : undefined;
  return { entry, lastCopyKey, slot, changedAt, fragment, workspace, isUnsaved: hasUnstoredWork(visit) };
}

/** Undefined unless the snapshot holds the document. */
export function visitFrom(snapshot: Snapshot | undefined): Visit | undefined {
  try {
    return snapshot?.workspace ? createVisit(readOwnWorkspace(snapshot.workspace), snapshot) : undefined;
  } catch {
    return undefined;
  }
}

/** The snapshot in the present history entry. One that the user made, by following a link, has none. */
export function entrySnapshot(): Snapshot {
  return history.state ?? {};
}

export function writeEntry(visit: Visit, how: 'pushState' | 'replaceState' = 'replaceState'): void {
  const isWhole = (!visit.slot || hasUnstoredWork(visit)) && visit.document.source.length < MAX_SOURCE_IN_HISTORY;
  try {
    history[how](snapshotOf(visit, isWhole), '', location.pathname + location.search + visit.fragment);
  } catch {
    // Firefox takes no address past 1 MiB. An older link must not stay there in its place.
    if (visit.fragment === '') return;
    visit.fragment = '';
    writeEntry(visit, how);
  }
}

export function readLastCopy(lastCopyKey: string): Snapshot | undefined {
  try {
    const text = sessionStorage.getItem(lastCopyKey);
    return text ? { ...JSON.parse(text), lastCopyKey } : undefined;
  } catch {
    return undefined;
  }
}

export function writeLastCopy(visit: Visit): void {
  try {
    // If the new copy does not fit, an older one must not be taken for it.
    sessionStorage.removeItem(visit.lastCopyKey);
    sessionStorage.setItem(visit.lastCopyKey, JSON.stringify(snapshotOf(visit, true)));
  } catch {
    // The history entry leads to the saved document.
  }
}
