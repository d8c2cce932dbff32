/** The arguments and buffers of a run, as text to edit. */
import { RotateCcw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Filling, Inputs } from '../../../worker/run/protocol';
import { dismiss, notify } from '../../state/notices';
import { Banner, Button, plainChoices, ScrollArea, Select, showing } from '../../ui/controls';
import { changeLanes, changeRun, MAX_COUNT, type RunState, styles } from './state';

const styleChoices = plainChoices(styles);
const lengthChoices = [1, 2, 4, 8, 16].map((vscale) => ({ value: String(vscale), label: `${128 * vscale} bits` }));

interface InputsProps {
  readonly run: RunState;
  readonly filling: Filling;
  /** Those that last ran. */
  readonly inputs: Inputs | undefined;
  readonly problem: string | undefined;
}

export function InputsForm({ run, filling, problem, ...props }: InputsProps): ReactNode {
  const own = run.counterexample ?? run.inputs;
  const inputs = own ?? props.inputs;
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

  return (
    <>
      {problem && (
        <Banner tone="bad" role="alert">
          {problem}
        </Banner>
      )}
      <ScrollArea className="lanes-inputs">
        <div className="lanes-filling">
          <label>
            Trip count
            <input
              className="field"
              type="number"
              min={0}
              max={MAX_COUNT}
              required
              ref={showing(String(filling.count))}
              onChange={({ target }) => target.validity.valid && fillIn({ count: target.valueAsNumber })}
            />
          </label>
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
              value={String(inputs?.vscale ?? filling.vscale)}
              choices={lengthChoices}
              onChange={(vscale) => fillIn({ vscale: Number(vscale) })}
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
              rows={inputs.args}
              onChange={(args) => edit({ ...inputs, args })}
            />
            <Fields
              title="Buffers"
              noun="Buffer"
              rows={inputs.buffers}
              onChange={(buffers) => edit({ ...inputs, buffers })}
            />
            <p className="muted">
              {inputs.args.length === 0 && 'This function takes no arguments. '}
              Write lanes as <code>-3</code>, <code>0xff</code>, <code>2.5</code> or <code>nan</code>, and a pointer as{' '}
              <code>&%a+16</code>, in bytes. A buffer is as long as its list. A link holds your inputs.
            </p>
          </>
        )}
      </ScrollArea>
    </>
  );
}

interface FieldsProps<Row> {
  readonly title: string;
  readonly noun: string;
  readonly rows: readonly Row[];
  onChange(rows: Row[]): void;
}

function Fields<Row extends Inputs['args'][number]>({ title, noun, rows, onChange }: FieldsProps<Row>): ReactNode {
  if (rows.length === 0) return null;
  return (
    <section className="lanes-section">
      <h2>{title}</h2>
      {rows.map((row, index) => (
        <label key={row.name} className="lanes-strip">
          <span className="code truncate">
            {row.name}
            <small className="muted">{noun === 'Buffer' ? `${row.lanes.length} × ${row.type}` : row.type}</small>
          </span>
          <textarea
            className="field code"
            aria-label={`${noun} ${row.name}`}
            rows={1}
            spellCheck={false}
            ref={showing(row.lanes.join(', '))}
            onChange={({ target }) =>
              onChange(rows.with(index, { ...row, lanes: target.value.match(/(?:"[^"]*"|[^\s,<>[\]])+/g) ?? [] }))
            }
          />
        </label>
      ))}
    </section>
  );
}
