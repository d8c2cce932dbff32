import { Download, TriangleAlert } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { LanewiseDocument } from '../../document/document';
import { useDocument } from '../state/document';
import { downloadAsWorkspace } from '../storage/files';
import { CopyField } from '../ui/CopyField';
import { Banner, Button } from '../ui/controls';
import { Dialog } from '../ui/overlays';
import type { DialogProps } from './dialogs';
import { longLinkWarning, permalink } from './share';

interface ShareProps extends DialogProps {
  /** By default, the open one. */
  readonly document?: LanewiseDocument;
}

export default function ShareDialog({ document = useDocument.getState(), onClose }: ShareProps): ReactNode {
  const [[link, embedded], setLinks] = useState(['', '']);
  useEffect(
    () => void Promise.all([permalink('app', document), permalink('embed', document)]).then(setLinks),
    [document],
  );
  const warning = longLinkWarning(link);
  const frame = `<iframe src="${embedded}" title="Lanewise" width="100%" height="640" allow="clipboard-write"></iframe>`;
  return (
    <Dialog title="Link and embed code" onClose={onClose}>
      <p>The link holds the whole document: source, passes, targets and layout. No server sees it.</p>
      <CopyField label="Link" text={link} />
      {warning && (
        <Banner tone="warn">
          <TriangleAlert /> <span className="spacer">{warning}</span>
          <Button look="outlined" icon={Download} onClick={() => downloadAsWorkspace(document)}>
            Download workspace
          </Button>
        </Banner>
      )}
      <p>For a course page, this shows the same view in a frame, without the menus.</p>
      <CopyField label="Embed code" text={frame} />
    </Dialog>
  );
}
