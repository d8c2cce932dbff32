import type { ReactNode } from 'react';
import type { Inputs } from '../../../worker/run/protocol';
import { classes, counted } from '../../ui/controls';

const MAX_LANES = 64;

export function Counterexample({
  inputs: { args, buffers, globals = [], inventsVariables },
}: {
  inputs: Inputs;
}): ReactNode {
  const rows = [
    ...args.concat(globals).map((row) => ({ ...row, title: row.name, about: row.type })),
    ...buffers.map(({ name, type, lanes, misalignment }) => ({
      title: `${name}[]`,
      lanes,
      about: `${counted(lanes.length, 'element')} of ${type}${misalignment ? `, ${counted(misalignment, 'byte')} past a multiple of 64` : ''}`,
    })),
  ];
  if (rows.length === 0 && !inventsVariables) return null;
  return (
    <table className="compare-table compare-inputs">
      <caption>On this input{inventsVariables && ', with made-up values in the writable globals'}</caption>
      <tbody>
        {rows.map(({ title, about, lanes }) => (
          <tr key={title}>
            <th scope="row" className="code">
              {title}
            </th>
            <td>
              {lanes.slice(0, MAX_LANES).map((lane, index) => (
                <span
                  // biome-ignore lint/suspicious/noArrayIndexKey: a lane is nothing but its place
                  key={index}
                  title={`Lane ${index}`}
                  className={classes('compare-lane code', /^0(\.0)?$/.test(lane) && 'muted')}
                >
                  {lane}
                </span>
              ))}
              {lanes.length > MAX_LANES && '… '}
              <small className="muted">{about}</small>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
