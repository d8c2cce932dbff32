import { type ReactNode, useId, useRef, useState } from 'react';
import { showing } from './controls';

interface NumberFieldProps {
  readonly id?: string;
  readonly label: string;
  readonly value: number;
  readonly range: readonly [least: number, most: number] | undefined;
  onChange(value: number): void;
}

/** A whole number that applies as it is typed. One out of range brings back the value from before, not its first digits. */
export function NumberField({ id, label, value, range, onChange }: NumberFieldProps): ReactNode {
  const before = useRef(value);
  const [isRefused, setRefused] = useState(false);
  const messageId = useId();
  const rule = range ? `a whole number from ${range[0]} to ${range[1].toLocaleString('en')}` : 'a whole number';
  return (
    <>
      <input
        ref={showing(String(value))}
        id={id}
        className="field"
        type="number"
        aria-label={label}
        aria-invalid={isRefused}
        aria-describedby={isRefused ? messageId : undefined}
        min={range?.[0]}
        max={range?.[1]}
        required
        onFocus={() => {
          before.current = value;
        }}
        onKeyDown={({ key }) => {
          if (key === 'Enter') before.current = value;
        }}
        onChange={({ target }) => {
          const next = target.validity.valid ? target.valueAsNumber : before.current;
          setRefused(!target.validity.valid);
          if (next !== value) onChange(next);
        }}
        onBlur={({ target }) => {
          target.value = String(value);
          setRefused(false);
        }}
      />
      {isRefused && (
        <small id={messageId} className="bad field-problem" role="alert">
          It takes {rule}, so it stays {value}.
        </small>
      )}
    </>
  );
}
