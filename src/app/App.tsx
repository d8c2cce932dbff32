import { type ReactNode, useEffect, useLayoutEffect } from 'react';
import Dock from './layout/Dock';
import Tabs from './layout/Tabs';
import { useExplained } from './listing/explain';
import { BrokenLink } from './shell/BrokenLink';
import { matchesShortcut } from './shell/command';
import { allCommands } from './shell/commands';
import { Description } from './shell/Description';
import { useDialog } from './shell/dialogs';
import { FileDrop } from './shell/FileDrop';
import { FirstVisitHint } from './shell/FirstVisitHint';
import { Notices } from './shell/Notices';
import { StatusBar } from './shell/StatusBar';
import { TopBar } from './shell/TopBar';
import { useDocumentTitle } from './state/names';
import { useFontScale, useIsNarrow, useTheme } from './state/preferences';
import { useLinkError } from './storage/startup';
import { lazyPart } from './ui/lazy-part';
import { Verdict } from './verdict/Verdict';
import './shell/shell.css';

const HoverCard = lazyPart(() => import('./listing/HoverCard'));

export function App(): ReactNode {
  const [theme, fontScale] = [useTheme(), useFontScale()];
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
    document.documentElement.style.setProperty('--font-scale', String(fontScale));
  }, [theme, fontScale]);
  const title = useDocumentTitle();
  useEffect(() => {
    document.title = `${title} · Lanewise`;
  }, [title]);

  const linkError = useLinkError(({ error }) => error);
  return linkError ? <BrokenLink error={linkError} /> : <Workbench />;
}

function Workbench(): ReactNode {
  const isNarrow = useIsNarrow();
  useLayoutEffect(() => {
    addEventListener('keydown', runShortcut, { capture: true });
    return () => removeEventListener('keydown', runShortcut, { capture: true });
  }, []);
  return (
    <>
      <TopBar />
      <main>
        <FirstVisitHint />
        <Description />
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
      {Dialog && <Dialog onClose={close} />}
      {line && anchor && <HoverCard line={line} anchor={anchor} />}
      <Notices />
      <FileDrop />
    </>
  );
}
