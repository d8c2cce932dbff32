import { SlidersHorizontal } from 'lucide-react';
import { type KeyboardEvent, memo, type ReactNode, Suspense, useState } from 'react';
import type { CataloguePass, Touch } from '../../../worker/protocol';
import { selectStage, useDocument } from '../../state/document';
import { switchPass } from '../../state/pipeline';
import { useResults } from '../../state/results';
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
  /** The same function on every render. */
  onMove(key: string, step: -1 | 1): void;
  onKeyDown(event: KeyboardEvent): void;
}

export function PassItem(props: PassItemProps): ReactNode {
  const { row, isSelected, touch, dragged, onDrag, onDrop, onMove, onKeyDown } = props;
  const { key, name, pass, place, stage, isOn } = row;
  const [isOver, setOver] = useState(false);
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
      className={classes(
        'pass',
        stage?.provider && 'provided',
        isSelected && 'selected',
        !isOn && 'off',
        touch && 'touched',
        isOver && dropSide,
      )}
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
      {!pass && <span className="pass-switch">{stage?.provider}</span>}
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
        title={(pass?.description ?? stage?.description)?.replaceAll('`', '')}
        aria-current={isSelected ? 'step' : undefined}
        tabIndex={tabIndex}
        onClick={() => selectStage(key)}
      >
        <span className="truncate spacer">{name}</span> <Status row={row} />
        {touch && <span className="visually-hidden">, touched the marked value</span>}
      </button>
      {stage &&
        allPanes().map(
          ({ id, passBadge: Badge }) =>
            Badge && (
              <Suspense key={id}>
                <Badge stage={stage} />
              </Suspense>
            ),
        )}
      {pass && (
        <OptionsButton pass={pass} rowKey={key} tabIndex={tabIndex} onMove={place === undefined ? undefined : onMove} />
      )}
    </li>
  );
}

interface OptionsButtonProps {
  readonly pass: CataloguePass;
  readonly rowKey: string;
  readonly tabIndex: number;
  readonly onMove: PassItemProps['onMove'] | undefined;
}

const OptionsButton = memo(function OptionsButton({ pass, rowKey, tabIndex, onMove }: OptionsButtonProps): ReactNode {
  const { name } = pass;
  const hasOptionsSet = useDocument(({ settings }) =>
    Object.keys(settings.options).some((each) => each.startsWith(`${name}.`)),
  );
  const label = `Options of ${name}`;
  const className = classes('pass-options', hasOptionsSet && 'changed');
  return (
    <Popover name={label} button={{ icon: SlidersHorizontal, label, className, tabIndex }}>
      <PassOptions pass={pass} onMove={onMove && ((step) => onMove(rowKey, step))} />
    </Popover>
  );
});

function Status({ row: { name, isOn, stage } }: { row: PassRow }): ReactNode {
  const isFromClang = useResults(({ shown }) => typeof shown?.program === 'object');
  const isFirst = useResults(({ shown }) => shown?.compilation.stages[0] === stage);
  if (name === 'input' || isFirst) return isFromClang && <span className="pass-status muted">from clang</span>;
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
