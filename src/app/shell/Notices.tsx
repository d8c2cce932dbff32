import { CircleX, Info, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { dismiss, useNotices } from '../state/notices';
import { Button } from '../ui/controls';

const icons = {
  info: <Info className="muted" />,
  warning: <TriangleAlert className="warn" />,
  error: <CircleX className="bad" />,
};

export function Notices(): ReactNode {
  const notices = useNotices((state) => state.notices);
  return (
    <div className="notices" aria-live="polite">
      {notices.map(({ id, tone, text, actions }) => (
        <div key={id} className="notice row" role={tone === 'info' ? 'status' : 'alert'}>
          {icons[tone]}
          <p className="spacer">{text}</p>
          {actions?.map(({ label, run }) => (
            <Button key={label} look="outlined" onClick={run}>
              {label}
            </Button>
          ))}
          <Button icon={X} label="Dismiss" onClick={() => dismiss(id)} />
        </div>
      ))}
    </div>
  );
}
