import { createPermalink, LONG_LINK_LENGTH } from '../../document/permalink';
import { useDocument } from '../state/document';
import { notify } from '../state/notices';
import { setFragment } from '../storage/autosave';
import { downloadWorkspace, writeClipboard } from '../storage/files';
import { dialogs, openDialog } from './dialogs';

/** A link to a document, in the full app or as an embedded page. */
export function permalink(mode: 'app' | 'embed' = 'app', document = useDocument.getState()): Promise<string> {
  return createPermalink(document, location.origin + location.pathname + (mode === 'embed' ? '?embed' : ''));
}

export function longLinkWarning(link: string): string | undefined {
  if (link.length <= LONG_LINK_LENGTH) return undefined;
  return `This link is long (${link.length.toLocaleString('en')} characters), and mail or chat may cut it. A file is safer.`;
}

export async function share(): Promise<void> {
  const link = await permalink();
  setFragment(new URL(link).hash);
  if (!(await writeClipboard(link))) return openDialog(dialogs.share);
  const warning = longLinkWarning(link);
  if (!warning) return notify({ id: 'share', tone: 'info', text: 'Link copied. It holds the whole document.' });
  const actions = [{ label: 'Download workspace', run: downloadWorkspace }];
  notify({ id: 'share', tone: 'warning', text: `Link copied. ${warning}`, actions });
}
