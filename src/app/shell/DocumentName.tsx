import { FilePen } from 'lucide-react';
import type { ReactNode } from 'react';
import { useDocumentTitle } from '../state/names';
import { Button } from '../ui/controls';
import { commands } from './commands';

export function DocumentName(): ReactNode {
  const title = useDocumentTitle();
  return (
    <Button icon={FilePen} className="document-name" label={`Rename ${title}`} onClick={commands.rename.run}>
      <span className="truncate">{title}</span>
    </Button>
  );
}
