import { Command as Cmdk } from 'cmdk';
import { type ReactNode, useState } from 'react';
import { examples } from '../../lessons/examples';
import { cVersionOf } from '../../lessons/examples/c-versions';
import type { Example } from '../../lessons/examples/example';
import { Button } from '../ui/controls';
import { Dialog } from '../ui/overlays';
import { hasEveryWord } from './command';
import { openExample } from './Description';
import { type DialogProps, dialogs, openDialog } from './dialogs';
import './examples.css';

export default function ExamplesDialog({ onClose }: DialogProps): ReactNode {
  const [search, setSearch] = useState('');
  const [selectedId, setSelectedId] = useState(examples[0].id);
  const found = examples.filter(({ group, title, summary, c, shows, document }) =>
    hasEveryWord(
      [group, title, summary, c, shows, document.selection?.stage, document.settings?.targets].join(' '),
      search,
    ),
  );
  const selected = found.find(({ id }) => id === selectedId);
  const inC = selected && cVersionOf(selected);
  const open = (example: Example) => {
    onClose();
    openExample(example);
  };
  return (
    <Dialog title="Examples" bare onClose={onClose}>
      <Cmdk
        label="Search examples"
        className="palette examples"
        shouldFilter={false}
        value={selectedId}
        onValueChange={setSelectedId}
        loop
      >
        <Cmdk.Input
          placeholder={`Search ${examples.length} examples`}
          value={search}
          onValueChange={setSearch}
          data-autofocus
        />
        <Cmdk.List label="Examples" tabIndex={0} hidden={found.length === 0}>
          {[...new Set(found.map(({ group }) => group))].map((group) => (
            <Cmdk.Group key={group} heading={group}>
              {found
                .filter((example) => example.group === group)
                .map((example) => (
                  <Cmdk.Item key={example.id} value={example.id} className="menu-item" onSelect={() => open(example)}>
                    {example.title}
                  </Cmdk.Item>
                ))}
            </Cmdk.Group>
          ))}
        </Cmdk.List>
        {found.length === 0 && <p className="empty">Nothing matches.</p>}
        {selected && (
          <section aria-label="About the example">
            <h3>{selected.title}</h3>
            <p className="muted">{selected.summary}</p>
            <pre>{selected.c}</pre>
            {inC && (
              <div className="row">
                {/* Enter would otherwise open the list's choice. */}
                <Button
                  look="outlined"
                  onClick={() => open({ ...selected, document: inC })}
                  onKeyDown={(event) => event.key === 'Enter' && event.stopPropagation()}
                >
                  Open as C
                </Button>
              </div>
            )}
          </section>
        )}
      </Cmdk>
      <footer className="row examples-footer">
        <Button onClick={() => openDialog(dialogs.gettingIr)}>Get IR from your own code…</Button>
        <span className="spacer" />
        <Button look="outlined" onClick={onClose}>
          Close
        </Button>
      </footer>
    </Dialog>
  );
}
