import { ListFilter, TriangleAlert } from 'lucide-react';
import { Fragment, type KeyboardEvent, type ReactNode, useCallback, useEffect, useRef, useState } from 'react';
import { selectStage, toggleView, useDocument, useOpening } from '../../state/document';
import { useHistory } from '../../state/history';
import { movePass, switchPass } from '../../state/pipeline';
import { useCompilation, useSelectedStage } from '../../state/results';
import { Banner, Button, plainChoices, Select, Toolbar } from '../../ui/controls';
import { NoFunction, ResultBanners } from '../../ui/ResultState';
import { PassItem } from './PassItem';
import { applyPreset, presetOf, presets } from './presets';
import { brokenReasons, type PassRow, passRows } from './rows';
import './passes.css';

const CUSTOM = 'Custom';

export function PassesPane(): ReactNode {
  const compilation = useCompilation();
  const settings = useDocument((document) => document.settings);
  const hideUnchanged = useDocument(({ view }) => view.hideUnchanged);
  const wanted = useDocument(({ selection }) => selection.stage);
  const shownStage = useSelectedStage();
  const touches = useHistory((history) => history.touches);
  const [dragged, setDragged] = useState<PassRow>();
  const [announcement, announce] = useState('');
  const list = useRef<HTMLOListElement>(null);
  const opening = useOpening(({ count }) => count);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the selected row is found in the page
  useEffect(() => {
    list.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' });
  }, [shownStage, opening]);
  const latestMove = useRef<(key: string, step: number) => void>(undefined);
  const moveByStep = useCallback((key: string, step: number) => latestMove.current?.(key, step), []);
  if (!compilation) return <NoFunction />;

  const { catalogue } = compilation;
  const all = passRows(compilation, settings);
  const selected = all.some(({ key }) => key === wanted) ? wanted : (shownStage ?? 'input');
  const rows = all.filter(
    ({ key, stage }) => !hideUnchanged || stage?.status !== 'unchanged' || key === selected || key === 'input',
  );
  const preset = presetOf(settings, catalogue)?.name ?? CUSTOM;
  const [broken] = brokenReasons(all, catalogue);

  const focusRow = (key: string) =>
    requestAnimationFrame(() => list.current?.querySelector<HTMLElement>(`[data-stage="${key}"] .pass-name`)?.focus());
  const move = (row: PassRow, onto: PassRow | undefined) => {
    if (row.place === undefined || onto?.place === undefined || row === onto) return;
    movePass(row.place, onto.place);
    announce(`${row.name} now runs ${onto.place < row.place ? 'before' : 'after'} ${onto.name}.`);
  };
  latestMove.current = (key, step) => {
    const at = rows.findIndex((row) => row.key === key);
    move(rows[at], rows[at + step]);
  };
  const onKeyDown = (event: KeyboardEvent, row: PassRow) => {
    if (event.key === ' ' && row.pass && (event.target as Element).matches('.pass-name'))
      switchPass(row.name, !row.isOn);
    const at = rows.indexOf(row);
    const index = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: rows.length - 1 }[event.key];
    if (index === undefined) return;
    event.preventDefault();
    const next: PassRow | undefined = rows[index];
    if (event.altKey) {
      move(row, next);
      focusRow(row.key);
    } else if (next) {
      selectStage(next.key);
      list.current?.querySelector<HTMLElement>(`[data-stage="${next.key}"] .pass-name`)?.focus();
    }
  };

  return (
    <>
      <Toolbar>
        <Select
          className="spacer"
          label="Preset"
          value={preset}
          choices={plainChoices(presets.map(({ name }) => name).concat(preset === CUSTOM ? [CUSTOM] : []))}
          onChange={(name) => applyPreset(presets.find((each) => each.name === name) ?? presets[0], catalogue)}
        />
        <Button
          icon={ListFilter}
          label="Hide passes that changed nothing"
          aria-pressed={hideUnchanged}
          onClick={() => toggleView('hideUnchanged')}
        />
      </Toolbar>
      <ResultBanners />
      <ol ref={list} className="plain-list scroll-area pass-list">
        {rows.map((row, index) => (
          <Fragment key={row.key}>
            {row.form === 'machine' && rows[index - 1]?.form !== 'machine' && (
              <li className="pass-heading truncate">{compilation.settings.target}</li>
            )}
            <PassItem
              row={row}
              isSelected={row.key === selected}
              touch={touches.find(({ stage }) => stage === row.key)}
              dragged={dragged}
              onDrag={setDragged}
              onDrop={() => dragged && move(dragged, row)}
              onMove={moveByStep}
              onKeyDown={(event) => onKeyDown(event, row)}
            />
          </Fragment>
        ))}
      </ol>
      {broken && (
        <Banner tone="warn">
          <TriangleAlert /> {broken.first} usually runs before {broken.later}. {broken.because}
        </Banner>
      )}
      <div className="visually-hidden" aria-live="polite">
        {announcement}
      </div>
    </>
  );
}
