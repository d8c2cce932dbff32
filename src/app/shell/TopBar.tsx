import { BookOpen, Ellipsis, ExternalLink, Link, Search, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { showPane } from '../layout/panes';
import { allPanes } from '../panes/registry';
import { isEmbedded, useIsNarrow, usePreferences } from '../state/preferences';
import { Button } from '../ui/controls';
import { Menu, MenuHeading, MenuItem } from '../ui/overlays';
import { type Command, spellShortcut } from './command';
import { commands } from './commands';
import { DocumentName } from './DocumentName';
import { FunctionPicker } from './FunctionPicker';
import { PerspectiveSwitch } from './PerspectiveSwitch';
import { StageStepper } from './StageStepper';
import { openInFullApp } from './share';
import { TargetPicker } from './TargetPicker';

export function TopBar(): ReactNode {
  const isNarrow = useIsNarrow();
  const isPresenting = usePreferences(({ presenting }) => presenting);
  const isFull = !isEmbedded && !isPresenting;
  return (
    <header className="top-bar">
      <h1>
        <img src="icon.svg" alt="" />
        <span className={isNarrow ? 'visually-hidden' : undefined}>Lanewise</span>
      </h1>
      {isFull && (
        <>
          {!isNarrow && (
            <>
              <Menu name="File" button={{ children: 'File' }}>
                <FileItems />
              </Menu>
              <Menu name="View" button={{ children: 'View' }}>
                <ViewItems />
              </Menu>
            </>
          )}
          <Button
            {...(isNarrow ? { icon: BookOpen, label: 'Examples' } : { children: 'Examples' })}
            onClick={commands.examples.run}
          />
          {!isNarrow && <Button onClick={commands.lessons.run}>Lessons</Button>}
        </>
      )}
      {isEmbedded && !isNarrow && (
        <Menu name="Panes" button={{ children: 'Panes' }}>
          <PaneItems />
        </Menu>
      )}
      {!isNarrow && <span className="top-bar-rule" />}
      {isFull && !isNarrow && <DocumentName />}
      <FunctionPicker />
      <TargetPicker isCompact={isNarrow} />
      {!isNarrow && <span className="spacer" />}
      {!isNarrow && !isEmbedded && <PerspectiveSwitch />}
      {isPresenting && !isNarrow && <StageStepper />}
      {isPresenting && (
        <Button icon={X} look="outlined" onClick={commands.present.run}>
          Exit presentation
        </Button>
      )}
      {isEmbedded && (
        <Button icon={ExternalLink} look="outlined" onClick={openInFullApp}>
          Open in Lanewise
        </Button>
      )}
      {isFull && !isNarrow && (
        <>
          <Button icon={Search} className="muted" title="Commands" onClick={commands.palette.run}>
            <span className="roomy-only">Commands</span> <kbd>{spellShortcut('Mod+K')}</kbd>
          </Button>
          <Button icon={Link} look="primary" title="Copy a link to this document" onClick={commands.share.run}>
            Share
          </Button>
        </>
      )}
      {isFull && isNarrow && (
        <>
          <Button icon={Link} label="Share" onClick={commands.share.run} />
          <Menu name="More" button={{ icon: Ellipsis, label: 'More' }}>
            <Items of={[commands.lessons]} />
            <hr />
            <FileItems />
            <hr />
            <Items
              of={[commands.larger, commands.smaller, commands.light, commands.dark, commands.palette, commands.about]}
            />
          </Menu>
        </>
      )}
    </header>
  );
}

function Items({ of }: { of: readonly Command[] }): ReactNode {
  return of.map(({ title, shortcut, run }) => (
    <MenuItem key={title} shortcut={shortcut && spellShortcut(shortcut)} onSelect={run}>
      {title}
    </MenuItem>
  ));
}

function FileItems(): ReactNode {
  const { downloadSource, downloadStage, downloadIr, downloadAssembly, downloadWorkspace } = commands;
  return (
    <>
      <Items of={[commands.new, commands.open, commands.recent, commands.rename, commands.gettingIr]} />
      <hr />
      <Items of={[downloadSource, downloadStage, downloadIr, downloadAssembly, downloadWorkspace]} />
      <hr />
      <Items of={[commands.share, commands.embed]} />
    </>
  );
}

function ViewItems(): ReactNode {
  const theme = usePreferences((preferences) => preferences.theme);
  return (
    <>
      {(['light', 'dark', 'system'] as const).map((each) => (
        <MenuItem key={each} checked={theme === each} onSelect={commands[each].run}>
          {commands[each].title}
        </MenuItem>
      ))}
      <hr />
      <Items of={[commands.present, commands.larger, commands.smaller, commands.shortcuts]} />
      <hr />
      <PaneItems />
    </>
  );
}

function PaneItems(): ReactNode {
  return (
    <>
      <MenuHeading>Show a pane</MenuHeading>
      {allPanes().map(({ id, title }) => (
        <MenuItem key={id} onSelect={() => showPane(id)}>
          {title}
        </MenuItem>
      ))}
      <hr />
      <Items of={[commands.resetLayout]} />
    </>
  );
}
