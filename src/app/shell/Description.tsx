import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Example } from '../../lessons/examples/example';
import { openDocument, useDocument } from '../state/document';
import { Banner, Button } from '../ui/controls';

export function openExample({ document, summary }: Example): void {
  openDocument({ ...document, description: summary });
}

/** What an example is there to show. */
export function Description(): ReactNode {
  const title = useDocument((document) => document.title);
  const description = useDocument((document) => document.description);
  if (!description) return null;
  return (
    <Banner tone="accent" className="first-visit" role="note" aria-label="About this example">
      <span className="spacer">
        {title && <strong>{title}.</strong>} {description}
      </span>
      <Button
        icon={X}
        label="Dismiss the description"
        onClick={() => useDocument.setState({ description: undefined })}
      />
    </Banner>
  );
}
