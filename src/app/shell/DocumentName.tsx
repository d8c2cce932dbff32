import { FilePen } from 'lucide-react';
import type { ReactNode } from 'react';
import { demangleText } from '../../listing/mangled-names';
import { useDocument } from '../state/document';
import { useDemangle } from '../state/names';
import { titleOf } from '../storage/title';
import { Button } from '../ui/controls';
import { commands } from './commands';

export function DocumentName(): ReactNode {
  const title = demangleText(useDocument(titleOf), useDemangle());
  return (
    <Button icon={FilePen} className="document-name" label={`Rename ${title}`} onClick={commands.rename.run}>
      <span className="truncate">{title}</span>
    </Button>
  );
}
