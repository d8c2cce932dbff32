/** The arguments, buffers and globals of a run, as text to edit. */

import { RotateCcw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Filling, Inputs, RunAnswer, SourceNames } from '../../../worker/run/protocol';
import { useVariableTitle } from '../../state/names';
import { dismiss, notify } from '../../state/notices';
import { Banner, Button, plainChoices, ScrollArea, Select, showing } from '../../ui/controls';
import { NumberField } from '../../ui/NumberField';
import { inIrNames, inSourceNames } from './names';
import { changeLanes, changeRun, MAX_COUNT, type RunState, styles } from './state';

const styleChoices = plainChoices(styles);
const lengthChoices = (unit: number) =>
  [1, 2, 4, 8, 16]
    .filter((vscale) => unit * vscale >= 128)
    .map((vscale) => ({ value: String(vscale), label: `${unit * vscale} bits` }));

interface InputsProps {
  readonly run: RunState;
  readonly filling: Filling;
  readonly answer: RunAnswer;
}

type Row = Inputs['args'][number];

/** `own` in place of the rows of their names, and after the others. */
function withRows(rows: readonly Row[], own: readonly Row[] = []): Row[] {
  return [...new Map([...rows, ...own].map((row) => [row.name, row])).values()];
}

export function InputsForm({ run, filling, answer }: InputsProps): ReactNode {
  const { problem, isRefitted, names, vscaleBits = 128 } = answer;
  const own = run.counterexample ?? run.inputs;
  const inputs = own && !isRefitted ? own : answer.inputs;
  const pointerText = `&${inputs?.buffers.at(0)?.name ?? '%a'}+16`;
  const edit = (changed: Inputs) => {
    dismiss('lanes');
    changeRun(run.function, { [run.counterexample ? 'counterexample' : 'inputs']: changed });
  };
  const fillIn = (change: Partial<Filling>) => {
    changeLanes({ filling: { ...filling, ...change } });
    changeRun(run.function, { inputs: undefined, counterexample: undefined, step: 'first-vector' });
    if (!run.inputs) return;
    const undo = { label: 'Undo', run: () => changeRun(run.function, run) };
    notify({ id: 'lanes', tone: 'info', text: 'Made-up inputs replaced your own.', actions: [undo] });
  };
  const setLength = (vscale: number) => {
    changeLanes({ filling: { ...filling, vscale } });
    if (own) edit({ ...own, vscale });
  };

  return (
    <>
      {isRefitted && !problem && (
        <Banner tone="accent">Your values have followed the parameters. Any that no longer fit are made up.</Banner>
      )}
      {problem && (
        <Banner tone="bad" role="alert">
          {problem}
        </Banner>
      )}
      <ScrollArea className="lanes-inputs">
        <div className="lanes-filling">
          <span>
            Trip count
            <NumberField
              label="Trip count"
              value={filling.count}
              range={[0, MAX_COUNT]}
              onChange={(count) => fillIn({ count })}
            />
          </span>
          <span>
            Values
            <Select
              label="Values"
              value={filling.style}
              choices={styleChoices}
              onChange={(style) => fillIn({ style })}
            />
          </span>
          <span>
            Scalable vectors
            <Select
              label="Length of scalable vectors"
              value={String(Math.max(inputs?.vscale ?? filling.vscale, 128 / vscaleBits))}
              choices={lengthChoices(vscaleBits)}
              onChange={(vscale) => setLength(Number(vscale))}
            />
          </span>
          {own && (
            <Button look="outlined" icon={RotateCcw} onClick={() => fillIn({})}>
              Fill in again
            </Button>
          )}
        </div>
        {inputs && (
          <>
            <Fields
              title="Arguments"
              noun="Argument"
              names={names}
              rows={inputs.args}
              onChange={(row, index) => edit({ ...inputs, args: inputs.args.with(index, row) })}
            />
            <Fields
              title="Buffers"
              noun="Buffer"
              names={names}
              rows={inputs.buffers}
              onChange={(row, index) => edit({ ...inputs, buffers: inputs.buffers.with(index, row) })}
            />
            <Fields
              title="Globals"
              noun="Global"
              names={names}
              rows={withRows(answer.globals, inputs.globals)}
              onChange={(row) => edit({ ...inputs, globals: withRows(inputs.globals ?? [], [row]) })}
            />
            <p className="muted">
              {inputs.args.length === 0 && 'This function takes no arguments. '}
              Write lanes as <code>-3</code>, <code>0xff</code>, <code>2.5</code> or <code>nan</code>, and a pointer as{' '}
              <code>{inSourceNames(pointerText, names)}</code>, in bytes. A buffer is as long as its list. A link holds
              your inputs.
            </p>
          </>
        )}
      </ScrollArea>
    </>
  );
}

interface FieldsProps<Own> {
  readonly title: string;
  readonly noun: string;
  readonly rows: readonly Own[];
  readonly names: SourceNames;
  onChange(row: Own, index: number): void;
}

function Fields<Own extends Row>({ title, noun, rows, names, onChange }: FieldsProps<Own>): ReactNode {
  const variableTitle = useVariableTitle();
  const titleOf = (name: string) => variableTitle(inSourceNames(name, names));
  const lanesIn = (text: string) =>
    (text.match(/(?:"[^"]*"|[^\s,<>[\]])+/g) ?? []).map((lane) => inIrNames(lane, names));
  if (rows.length === 0) return null;
  return (
    <section className="lanes-section">
      <h2>{title}</h2>
      {rows.map((row, index) => (
        <label key={row.name} className="lanes-strip">
          <span className="code truncate">
            {titleOf(row.name)}
            <small className="muted">{noun === 'Buffer' ? `${row.lanes.length} × ${row.type}` : row.type}</small>
          </span>
          <textarea
            className="field code"
            aria-label={`${noun} ${titleOf(row.name)}`}
            rows={1}
            spellCheck={false}
            ref={showing(inSourceNames(row.lanes.join(', '), names))}
            onChange={({ target }) => onChange({ ...row, lanes: lanesIn(target.value) }, index)}
          />
        </label>
      ))}
    </section>
  );
}
