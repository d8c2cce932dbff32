import { FilePen } from 'lucide-react';
import type { ReactNode } from 'react';
import { useDocument } from '../state/document';
import { titleOf } from '../storage/title';
import { Button } from '../ui/controls';
import { commands } from './commands';

export function DocumentName(): ReactNode {
  const title = useDocument(titleOf);
  return (
    <Button icon={FilePen} className="document-name" label={`Rename ${title}`} onClick={commands.rename.run}>
      <span className="truncate">{title}</span>
    </Button>
  );
}
