import { type ReactNode, useMemo, useState } from 'react';
import { demangleText } from '../../../listing/mangled-names';
import { useDocument } from '../../state/document';
import { followEditorLines } from '../../state/marks';
import { useDemangle, useIsIr } from '../../state/names';
import { useCompilation, useResults } from '../../state/results';
import { splitLines } from '../../state/source-text';
import { Button, Empty, ScrollArea, Toolbar } from '../../ui/controls';
import { type OutlineItem, outlineOf } from '../source/symbols';
import './outline.css';

const PAGE = 200;

/** The module's functions, globals and types, and the blocks of the function on screen. */
export default function OutlinePane(): ReactNode {
  const source = useDocument((document) => document.source);
  const selected = useCompilation()?.function;
  const [filter, setFilter] = useState('');
  const [limit, setLimit] = useState(PAGE);
  // A dump has each function many times.
  const isDump = useCompilation()?.continuesFrom !== undefined;
  const isIr = useIsIr() && !isDump;
  const functions = useResults(({ outline }) => outline?.functions);
  const demangle = useDemangle();
  const items = useMemo(
    () =>
      isIr
        ? outlineOf(splitLines(source))
        : (functions ?? []).flatMap(({ name, line, endLine }): OutlineItem[] =>
            line > 0 ? [{ name, line, endLine, kind: 'function', blocks: [] }] : [],
          ),
    [isIr, source, functions],
  );
  const matching = items.filter(({ name }) =>
    demangleText(name, demangle).toLowerCase().includes(filter.toLowerCase()),
  );
  const isSelected = ({ name }: OutlineItem) => name === `@${selected}` || name === `@"${selected}"`;
  return (
    <>
      <Toolbar>
        <input
          className="field spacer"
          type="search"
          aria-label="Filter the outline"
          placeholder="Filter"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      </Toolbar>
      {matching.length === 0 ? (
        <Empty title="Nothing to list" />
      ) : (
        <ScrollArea>
          <ul className="plain-list outline">
            {matching.slice(0, limit).map((item) => (
              <li key={`${item.line} ${item.name}`}>
                <Entry item={item} />
                {isSelected(item) && item.blocks.length > 0 && (
                  <ul className="plain-list">
                    {item.blocks.slice(0, limit).map((block) => (
                      <li key={block.line}>
                        <Entry item={block} />
                      </li>
                    ))}
                  </ul>
                )}
              </li>
            ))}
          </ul>
          {matching.length > limit && <Button onClick={() => setLimit(limit + PAGE)}>Show more</Button>}
        </ScrollArea>
      )}
    </>
  );
}

function Entry({ item: { name, kind, line } }: { item: OutlineItem }): ReactNode {
  const demangle = useDemangle();
  return (
    <button type="button" className="menu-item" onClick={() => followEditorLines([line])}>
      <span className="code truncate">{demangleText(name, demangle)}</span>
      <small>
        {kind}, line {line}
      </small>
    </button>
  );
}
