import { ArrowDown, ArrowUp, RotateCcw } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import type { CataloguePass, OptionSpec, OptionValue } from '../../../worker/protocol';
import { setOption, useDocument } from '../../state/document';
import { Badge, Button, plainChoices, Select, showing } from '../../ui/controls';
import { NumberField } from '../../ui/NumberField';
import { Prose } from '../../ui/Prose';

interface PassOptionsProps {
  readonly pass: CataloguePass;
  /** Absent for a pass with a fixed place. */
  readonly onMove: ((step: -1 | 1) => void) | undefined;
}

export function PassOptions({ pass, onMove }: PassOptionsProps): ReactNode {
  const values = useDocument(({ settings }) => settings.options);
  const options = Object.entries(pass.options ?? {}).map(([name, spec]) => ({
    name,
    spec,
    key: `${pass.name}.${name}`,
  }));
  const isChanged = options.some(({ key }) => key in values);
  return (
    <div className="pass-form">
      <p>
        <strong>{pass.name}</strong> {pass.after && <Badge>after {pass.after}</Badge>}
        <span className="muted pass-about">
          <Prose text={pass.description} />
        </span>
      </p>
      {options.map(({ name, spec, key }) => (
        <Option
          key={key}
          name={name}
          spec={spec}
          value={values[key] ?? spec.default}
          onChange={(value) => setOption(key, value === spec.default ? undefined : value)}
        />
      ))}
      <div className="row">
        {onMove && (
          <>
            <Button look="outlined" icon={ArrowUp} onClick={() => onMove(-1)}>
              Earlier
            </Button>
            <Button look="outlined" icon={ArrowDown} onClick={() => onMove(1)}>
              Later
            </Button>
          </>
        )}
        {options.length > 0 && (
          <Button
            look="outlined"
            icon={RotateCcw}
            disabled={!isChanged}
            onClick={() => {
              for (const { key } of options) setOption(key, undefined);
            }}
          >
            Defaults
          </Button>
        )}
      </div>
    </div>
  );
}

interface OptionProps {
  readonly name: string;
  readonly spec: OptionSpec;
  readonly value: OptionValue;
  onChange(value: OptionValue): void;
}

function Option(props: OptionProps): ReactNode {
  const id = useId();
  const { name, spec } = props;
  return (
    <div className="pass-option">
      <label htmlFor={id}>
        <code>{name}</code> {spec.unsound && <Badge tone="bad">wrong on purpose</Badge>}
        <span className="muted pass-about">
          <Prose text={spec.description} />
        </span>
      </label>
      <OptionField id={id} {...props} />
    </div>
  );
}

function OptionField({ id, name, spec, value, onChange }: OptionProps & { id: string }): ReactNode {
  if (typeof spec.default === 'boolean') {
    return (
      <input
        id={id}
        type="checkbox"
        aria-label={name}
        checked={value === true}
        onChange={(e) => onChange(e.target.checked)}
      />
    );
  }
  if (spec.choices) {
    const choices = plainChoices(spec.choices);
    return <Select label={name} value={String(value)} choices={choices} onChange={onChange} />;
  }
  if (typeof spec.default === 'number') {
    return <NumberField id={id} label={name} value={Number(value)} range={spec.range} onChange={onChange} />;
  }
  return (
    <input
      ref={showing(String(value))}
      id={id}
      className="field"
      aria-label={name}
      required
      onChange={({ target }) => target.validity.valid && onChange(target.value)}
    />
  );
}
