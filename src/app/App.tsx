import { lazy, type ReactNode, Suspense, useEffect, useLayoutEffect } from 'react';
import Dock from './layout/Dock';
import Tabs from './layout/Tabs';
import { useExplained } from './listing/explain';
import { matchesShortcut } from './shell/command';
import { allCommands } from './shell/commands';
import { useDialog } from './shell/dialogs';
import { FileDrop } from './shell/FileDrop';
import { FirstVisitHint } from './shell/FirstVisitHint';
import { Notices } from './shell/Notices';
import { StatusBar } from './shell/StatusBar';
import { TopBar } from './shell/TopBar';
import { useDocument } from './state/document';
import { useFontScale, useIsNarrow, useTheme } from './state/preferences';
import { leaveBrokenLink, useLinkError } from './storage/startup';
import { Button } from './ui/controls';
import { Verdict } from './verdict/Verdict';
import './shell/shell.css';

const HoverCard = lazy(() => import('./listing/HoverCard'));

export function App(): ReactNode {
  const [theme, fontScale] = [useTheme(), useFontScale()];
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
    document.documentElement.style.setProperty('--font-scale', String(fontScale));
  }, [theme, fontScale]);
  const title = useDocument((each) => each.title);
  useEffect(() => {
    document.title = title ? `${title} · Lanewise` : 'Lanewise';
  }, [title]);

  const linkError = useLinkError(({ message }) => message);
  return linkError ? <BrokenLink message={linkError} /> : <Workbench />;
}

function Workbench(): ReactNode {
  const isNarrow = useIsNarrow();
  useEffect(() => {
    addEventListener('keydown', runShortcut, { capture: true });
    return () => removeEventListener('keydown', runShortcut, { capture: true });
  }, []);
  return (
    <>
      <TopBar />
      <main>
        <FirstVisitHint />
        <Verdict />
        {isNarrow ? <Tabs /> : <Dock />}
        <Overlays />
      </main>
      <StatusBar />
    </>
  );
}

function runShortcut(event: KeyboardEvent): void {
  if (!event.altKey && !event.ctrlKey && !event.metaKey && event.key !== '?') return;
  const command = allCommands().find(({ shortcut }) => shortcut && matchesShortcut(event, shortcut));
  if (!command) return;
  event.preventDefault();
  event.stopPropagation();
  command.run();
}

function Overlays(): ReactNode {
  const { Dialog } = useDialog();
  const { line, anchor } = useExplained();
  const close = () => useDialog.setState({ Dialog: undefined });
  return (
    <>
      <Suspense>{Dialog && <Dialog onClose={close} />}</Suspense>
      <Suspense>{line && anchor && <HoverCard line={line} anchor={anchor} />}</Suspense>
      <Notices />
      <FileDrop />
    </>
  );
}

function BrokenLink({ message }: { message: string }): ReactNode {
  return (
    <main className="empty broken-link">
      <div role="alert">
        <h1>This link cannot be opened</h1>
        <p>{message}</p>
      </div>
      <Button look="outlined" onClick={leaveBrokenLink}>
        Go on without it
      </Button>
    </main>
  );
}
