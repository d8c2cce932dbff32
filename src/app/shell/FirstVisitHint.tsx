import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useArrivals, useDocument } from '../state/document';
import { usePreferences } from '../state/preferences';
import { Banner, Button } from '../ui/controls';
import { commands } from './commands';

const dismiss = () => usePreferences.setState({ hint: 'dismissed' });

export function FirstVisitHint(): ReactNode {
  const isShown = usePreferences(({ hint, presenting }) => hint === 'shown' && !presenting);
  const hasLessons = useDocument(({ front }) => front?.includes('lessons'));
  const hasMovedOn = useArrivals(({ count }) => count > 1);
  if (!isShown || hasLessons || hasMovedOn) return null;
  return (
    <Banner tone="accent" className="first-visit" role="note" aria-label="First visit">
      <span className="spacer">
        <strong>A vectorising compiler that you can watch.</strong> Paste a loop to see whether it vectorises, and why.
      </span>
      <Button onClick={commands.lessons.run}>Take a lesson</Button>
      <Button onClick={commands.gettingIr.run}>How do I get IR?</Button>
      <Button icon={X} label="Dismiss the hint" onClick={dismiss} />
    </Banner>
  );
}
