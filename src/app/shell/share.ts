import { createElement } from 'react';
import type { LanewiseDocument } from '../../document/document';
import { createPermalink, LONG_LINK_LENGTH, MAX_LINK_LENGTH } from '../../document/permalink';
import { useDocument } from '../state/document';
import { notify } from '../state/notices';
import { setFragment } from '../storage/autosave';
import { downloadAsWorkspace, writeClipboard } from '../storage/files';
import { dialogs, openDialog } from './dialogs';

/** A link to a document, in the full app or as an embedded page. */
export function permalink(mode: 'app' | 'embed' = 'app', document = useDocument.getState()): Promise<string> {
  return createPermalink(document, location.origin + location.pathname + (mode === 'embed' ? '?embed' : ''));
}

export function longLinkWarning(link: string): string | undefined {
  if (link.length <= LONG_LINK_LENGTH) return undefined;
  const risk = link.length > MAX_LINK_LENGTH ? 'some browsers cannot open it' : 'mail or chat may cut it';
  return `This link is long (${link.length.toLocaleString('en')} characters), and ${risk}. A file is safer.`;
}

/** `about` is a sentence on what the link holds. Where the clipboard is refused, the link is shown instead. */
export async function copyLink(document: LanewiseDocument, about: string): Promise<string> {
  const making = permalink('app', document);
  const [link, isCopied] = await Promise.all([making, writeClipboard(making)]);
  const warning = longLinkWarning(link);
  const actions = [{ label: 'Download workspace', run: () => downloadAsWorkspace(document) }];
  if (!isCopied) openDialog(({ onClose }) => createElement(dialogs.share, { document, onClose }));
  else if (warning) notify({ id: 'share', tone: 'warning', text: `Link copied. ${warning}`, actions });
  else notify({ id: 'share', tone: 'info', text: `Link copied. ${about}` });
  return link;
}

export async function share(): Promise<void> {
  const document = useDocument.getState();
  const link = await copyLink(document, 'It holds the whole document.');
  if (document === useDocument.getState()) setFragment(link.slice(link.indexOf('#')));
}

/** Safari opens a tab only within the click, which is before the link is made. */
export function openInFullApp(): void {
  const tab = open('', '_blank');
  if (!tab) return;
  tab.opener = null;
  void permalink().then((link) => tab.location.replace(link));
}
