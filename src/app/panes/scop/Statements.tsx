import { type CSSProperties, Fragment, type ReactNode } from 'react';
import { Code } from '../../listing/Code';
import { Badge, classes } from '../../ui/controls';
import { type Arc, arrange, domainText, type ScopView, type Side, type Statement } from './model';
import { SourceLink } from './SourceLink';

interface Props {
  readonly scop: ScopView;
  readonly side: Side;
  /** The forwarding whose tree and dependence stand out. */
  readonly selected: number | undefined;
}

/** Each statement takes two rows of a grid, its heading and its body. An arc joins headings, or loops beside a body. */
export function Statements({ scop, side, selected }: Props): ReactNode {
  const { statements, arcs, laneCount } = arrange(scop, side);
  const style = { '--lanes': Math.max(laneCount, 1) } as CSSProperties;
  return (
    <fieldset className="scop-side" aria-label={`${scop.name}, ${side} forwarding`}>
      <h3>{side === 'before' ? 'Before' : 'After'}</h3>
      <div className="scop-grid" style={style}>
        {statements.map((statement, row) => (
          <StatementRows key={statement.index} statement={statement} row={row} selected={selected} />
        ))}
        {arcs.map((arc) => (
          <ArcLine key={`${arc.lane} ${arc.top}`} arc={arc} scop={scop} side={side} selected={selected} />
        ))}
      </div>
    </fieldset>
  );
}

function ArcLine({ arc, scop, side, selected }: Props & { arc: Arc }): ReactNode {
  const { kind, value, from, to, top, bottom, lane, isRemoved, forwarding } = arc;
  const nameOf = (index: number) => scop.before.statements[index].name;
  const isGone = isRemoved && side === 'after';
  const route = from === to ? `to the next iteration of ${nameOf(to)}` : `from ${nameOf(from)} to ${nameOf(to)}`;
  const label = `${kind === 'phi' ? 'Phi ' : ''}${value} ${route}${isGone ? ', removed' : ''}`;
  const rows = from === to ? 2 * top + 2 : `${2 * top + 1} / ${2 * bottom + 2}`;
  const isSelected = selected !== undefined && forwarding === selected;
  return (
    <div
      role="img"
      aria-label={label}
      title={label}
      className={classes(
        'scop-arc',
        to < from && 'rising',
        from === to && 'self',
        isGone && 'gone',
        isSelected && 'selected',
      )}
      style={{ gridRow: rows, gridColumn: `${-3 - lane} / -2` }}
    >
      <span>{isGone ? `× ${value}` : value}</span>
    </div>
  );
}

const modes = { read: 'reads', write: 'writes', 'may-write': 'may write' };

function StatementRows(props: { statement: Statement; row: number; selected: number | undefined }): ReactNode {
  const { statement, row, selected } = props;
  const { name, origin, isRegion, instructions, accesses } = statement;
  return (
    <>
      <div className="scop-heading" style={{ gridRow: 2 * row + 1 }}>
        <SourceLink origin={origin} className="code truncate">
          {name}
        </SourceLink>
        {isRegion && <Badge title="A branch that is not affine, together with its arms">region</Badge>}
      </div>
      <div className="scop-body" style={{ gridRow: 2 * row + 2 }}>
        <dl>
          <dt>runs</dt>
          <dd className="code">{domainText(statement)}</dd>
          {Object.entries(modes).map(([mode, verb]) => {
            const own = new Map(accesses.filter((one) => one.mode === mode).map((one) => [one.kind + one.text, one]));
            return own.size === 0 ? null : (
              <Fragment key={mode}>
                <dt>{verb}</dt>
                <dd>
                  {[...own].map(([key, { kind, text, origin }]) => (
                    <SourceLink key={key} origin={origin} className={classes('code scop-access', kind)}>
                      {kind === 'phi' ? `φ ${text}` : text}
                    </SourceLink>
                  ))}
                </dd>
              </Fragment>
            );
          })}
        </dl>
        {instructions.map(({ text, origin, trees, isDead }, index) => {
          const isMoved = selected !== undefined && trees.includes(selected);
          return (
            <SourceLink
              // biome-ignore lint/suspicious/noArrayIndexKey: a line is nothing but its row
              key={index}
              origin={origin}
              title={isDead ? `${text} (now unused)` : text}
              className={classes('code truncate scop-instruction', isMoved && 'moved', isDead && 'dead')}
            >
              <Code text={text} language="ir" />
            </SourceLink>
          );
        })}
      </div>
    </>
  );
}
