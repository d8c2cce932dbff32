import { ChevronDown, ChevronRight, ListFilter, TriangleAlert } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useRef, useState } from 'react';
import { Continue } from '../../llvm/Continue';
import { selectStage, toggleView, useDocument } from '../../state/document';
import { useHistory } from '../../state/history';
import { movePass, switchPass } from '../../state/pipeline';
import { targetTitle, useCompilation, useResults, useSelectedStage } from '../../state/results';
import { Banner, Button, Empty, plainChoices, Select, Toolbar } from '../../ui/controls';
import { NoFunction, ResultBanners } from '../../ui/ResultState';
import { PassItem } from './PassItem';
import { CODE_GENERATION, notableRows, type Phase, phasesOf } from './phases';
import { applyPreset, presetOf, presets } from './presets';
import { brokenReasons, type PassRow, passRows } from './rows';
import './passes.css';

const CUSTOM = 'Custom';

/** LLVM's flag `loop-unroll` finds its `LoopUnrollPass`. */
const letters = (name: string) => name.toLowerCase().replace(/[^a-z\d]/g, '');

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
  const arrival = useResults(({ shown }) => shown?.arrival);
  const [unfolded, setUnfolded] = useState<readonly string[]>([]);
  const [typed, setTyped] = useState('');
  // Rows stay once the user has worked on the list, so that none goes from under the pointer.
  const subject = `${arrival} ${compilation?.function}`;
  const [held, setHeld] = useState({ subject, keys: new Set<string>() });
  // biome-ignore lint/correctness/useExhaustiveDependencies: the selected row is found in the page
  useEffect(() => {
    list.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' });
  }, [shownStage, arrival, compilation?.function]);
  const latestMove = useRef<(key: string, step: number) => void>(undefined);
  const moveByStep = useCallback((key: string, step: number) => latestMove.current?.(key, step), []);
  if (!compilation) return <NoFunction />;

  const { catalogue } = compilation;
  const all = passRows(compilation, settings);
  const selected = all.some(({ key }) => key === wanted) ? wanted : (shownStage ?? 'input');
  const hasOptions = (pass: string) => Object.keys(settings.options).some((option) => option.startsWith(`${pass}.`));
  const notable = notableRows(all, selected, hasOptions);
  const isNotable = ({ key }: PassRow) => notable.has(key) || (held.subject === subject && held.keys.has(key));
  const hold = () => setHeld({ subject, keys: new Set(all.filter(isNotable).map(({ key }) => key)) });
  const isDump = compilation.continuesFrom !== undefined;
  const search = isDump ? letters(typed) : '';
  const phases = phasesOf(
    all.filter(({ name }) => letters(name).includes(search)),
    catalogue,
  );
  const isFolding = hideUnchanged && !search;
  const shownIn = ({ key, rows }: Phase) => (!isFolding || unfolded.includes(key) ? rows : rows.filter(isNotable));
  const rows = phases.flatMap(shownIn);
  const toggle = ({ key }: Phase) =>
    setUnfolded(unfolded.includes(key) ? unfolded.filter((each) => each !== key) : [...unfolded, key]);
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
    const at = all.findIndex((row) => row.key === key);
    move(all[at], all[at + step]);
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
      move(row, event.key.startsWith('Arrow') ? all[all.indexOf(row) + index - at] : next);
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
      {isDump && (
        <Toolbar>
          <input
            className="field spacer"
            type="search"
            aria-label="Search the passes"
            placeholder="Search the passes"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
        </Toolbar>
      )}
      <ResultBanners />
      {phases.length === 0 && <Empty title="No such pass ran" />}
      <ol ref={list} className="plain-list scroll-area pass-list" onClick={hold} onKeyDown={hold}>
        {phases.flatMap((phase) => [
          phase.title && (
            <PhaseHeading
              key={`phase ${phase.key}`}
              title={phase.title === CODE_GENERATION ? `${targetTitle(compilation.settings.target)} code` : phase.title}
              foldable={isFolding ? phase.rows.filter((row) => !isNotable(row)) : []}
              isUnfolded={unfolded.includes(phase.key)}
              onToggle={() => toggle(phase)}
            />
          ),
          ...shownIn(phase).map((row) => (
            <PassItem
              key={row.key}
              row={row}
              isSelected={row.key === selected}
              touch={touches.find(({ stage }) => stage === row.key)}
              dragged={dragged}
              onDrag={setDragged}
              onDrop={() => dragged && move(dragged, row)}
              onMove={moveByStep}
              onKeyDown={(event) => onKeyDown(event, row)}
            />
          )),
        ])}
      </ol>
      {isDump && selected && <Continue stage={selected} />}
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

interface PhaseHeadingProps {
  readonly title: string;
  readonly foldable: readonly PassRow[];
  readonly isUnfolded: boolean;
  onToggle(): void;
}

function PhaseHeading({ title, foldable, isUnfolded, onToggle }: PhaseHeadingProps): ReactNode {
  const name = <strong className="truncate spacer">{title}</strong>;
  if (foldable.length === 0) return <li className="pass-heading">{name}</li>;
  const areIdle = foldable.every(({ isOn, stage }) => isOn && stage?.status === 'unchanged');
  const names = foldable.map((row) => row.name).join(', ');
  return (
    <li>
      <button type="button" className="pass-heading" aria-expanded={isUnfolded} title={names} onClick={onToggle}>
        {name} {foldable.length} {areIdle ? 'unchanged' : 'more'}
        {isUnfolded ? <ChevronDown /> : <ChevronRight />}
      </button>
    </li>
  );
}
