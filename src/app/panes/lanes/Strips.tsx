import type { CSSProperties, ReactNode } from 'react';
import type { Strip } from '../../../worker/run/protocol';
import { classes } from '../../ui/controls';
import { cellClass, cellWords, columnsOf, dye } from './cells';

const isScalar = ({ length, isMemory }: Strip): boolean => length === 1 && !isMemory;
const byName = new Intl.Collator('en', { numeric: true });

/** Registers or buffers, a row of lanes for each. Scalars share a row. */
export function Strips({ title, strips }: { title: string; strips: readonly Strip[] }): ReactNode {
  if (strips.length === 0) return null;
  const sorted = strips.toSorted((a, b) => byName.compare(a.name, b.name));
  const rows = sorted.filter((strip) => !isScalar(strip));
  const columns = Math.min(columnsOf(rows), 8);
  return (
    <section className="lanes-section" aria-label={title}>
      <h2>{title}</h2>
      {rows.map((strip, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: two objects on the heap may have one name
        <Row key={index} strip={strip} columns={Math.max(columns, columnsOf([strip]))} />
      ))}
      <div className="lanes-scalars">
        {sorted.filter(isScalar).map(({ name, type, cells: [cell] }) => (
          <span key={name} className={classes('code', cell.mark)} title={`${name}: ${type} ${cellWords(cell)}`}>
            <span className="muted">{name}</span> {cell.text}
          </span>
        ))}
      </div>
    </section>
  );
}

function Row({ strip: { name, type, cells, first, length }, columns }: { strip: Strip; columns: number }): ReactNode {
  return (
    <div className="lanes-strip">
      <span className="code truncate" title={name}>
        {name}
        <small className="muted">
          {cells.length < length ? `${first}…${first + cells.length - 1} of ${length}` : `${length} × ${type}`}
        </small>
      </span>
      <ol className="plain-list code" aria-label={name} style={{ '--columns': columns } as CSSProperties}>
        {cells.map((cell, index) => (
          <li
            // biome-ignore lint/suspicious/noArrayIndexKey: a lane is nothing but its place
            key={index}
            className={cellClass(cell)}
            style={dye(cell.hue)}
            title={`Lane ${first + index}: ${cellWords(cell)}`}
          >
            {cell.text}
            {cell.expected !== undefined && <small>≠ {cell.expected}</small>}
          </li>
        ))}
      </ol>
    </div>
  );
}
