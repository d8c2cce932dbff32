import { SlidersHorizontal } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, Suspense, useState } from 'react';
import type { Touch } from '../../../worker/protocol';
import { selectStage, useDocument } from '../../state/document';
import { switchPass } from '../../state/pipeline';
import { ChangeCounts, classes } from '../../ui/controls';
import { Popover } from '../../ui/overlays';
import { allPanes } from '../registry';
import { PassOptions } from './PassOptions';
import type { PassRow } from './rows';

interface PassItemProps {
  readonly row: PassRow;
  readonly isSelected: boolean;
  /** What it did to the value being followed. */
  readonly touch: Touch | undefined;
  readonly dragged: PassRow | undefined;
  onDrag(row: PassRow | undefined): void;
  onDrop(): void;
  onMove(step: -1 | 1): void;
  onKeyDown(event: KeyboardEvent): void;
}

export function PassItem(props: PassItemProps): ReactNode {
  const { row, isSelected, touch, dragged, onDrag, onDrop, onMove, onKeyDown } = props;
  const { key, name, pass, place, stage, isOn } = row;
  const [isOver, setOver] = useState(false);
  const hasOptionsSet = useDocument(({ settings }) =>
    Object.keys(settings.options).some((each) => each.startsWith(`${name}.`)),
  );
  const dropSide =
    dragged?.place === undefined || place === undefined || place === dragged.place
      ? undefined
      : place < dragged.place
        ? 'drop-above'
        : 'drop-below';
  // The arrow keys move between rows, so Tab stops only in the selected one.
  const tabIndex = isSelected ? 0 : -1;
  return (
    <li
      className={classes('pass', isSelected && 'selected', !isOn && 'off', touch && 'touched', isOver && dropSide)}
      data-stage={key}
      draggable={place !== undefined}
      onKeyDown={onKeyDown}
      onDragStart={(event) => {
        event.dataTransfer.setData('application/x-lanewise-pass', key);
        onDrag(row);
      }}
      onDragEnd={() => onDrag(undefined)}
      onDragOver={(event) => {
        if (dropSide) event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={() => {
        setOver(false);
        onDrop();
      }}
    >
      {!pass && <span className="pass-switch" />}
      {pass && (
        <label className="pass-switch">
          <input
            type="checkbox"
            aria-label={name}
            checked={isOn}
            tabIndex={tabIndex}
            onChange={(event) => switchPass(name, event.target.checked)}
          />
        </label>
      )}
      <button
        type="button"
        className="pass-name"
        title={pass?.description ?? stage?.description}
        aria-current={isSelected ? 'step' : undefined}
        tabIndex={tabIndex}
        onClick={() => selectStage(key)}
      >
        <span className="truncate spacer">{name}</span> <Status row={row} />
        {touch && <span className="visually-hidden">, touched the marked value</span>}
      </button>
      {stage &&
        allPanes().map(({ id, passBadge: Badge }) => <Suspense key={id}>{Badge && <Badge stage={stage} />}</Suspense>)}
      {pass && (
        <Popover
          name={`Options of ${name}`}
          button={{
            icon: SlidersHorizontal,
            label: `Options of ${name}`,
            className: classes('pass-options', hasOptionsSet && 'changed'),
            tabIndex,
          }}
        >
          <PassOptions pass={pass} onMove={place === undefined ? undefined : onMove} />
        </Popover>
      )}
    </li>
  );
}

function Status({ row: { name, isOn, stage } }: { row: PassRow }): ReactNode {
  if (name === 'input') return null;
  const status = isOn ? (stage?.status ?? 'not run') : 'off';
  if (!stage || status !== 'changed') {
    return <span className={classes('pass-status', status === 'failed' ? 'bad' : 'muted')}>{status}</span>;
  }
  return (
    <span className="pass-status">
      <span className="visually-hidden">changed </span>
      <ChangeCounts added={stage.added} removed={stage.removed} />
    </span>
  );
}
