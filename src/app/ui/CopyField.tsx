import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { writeClipboard } from '../storage/files';
import { Button } from './controls';

/** A line of text to take away. It can be selected by hand where the clipboard is refused. */
export function CopyField({ label, text }: { label: string; text: string }): ReactNode {
  const [copied, setCopied] = useState<string>();
  return (
    <div className="row">
      <input className="field code" aria-label={label} readOnly value={text} onFocus={(e) => e.target.select()} />
      <Button
        look="outlined"
        icon={copied === text ? Check : Copy}
        label={`Copy ${label.toLowerCase()}`}
        onClick={async () => (await writeClipboard(text)) && setCopied(text)}
      />
    </div>
  );
}
