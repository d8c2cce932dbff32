import { CircleX, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Diagnostic } from '../../../worker/protocol';
import { useDiagnostics } from '../../state/findings';
import { goToProblem } from '../../state/marks';
import { counted } from '../../ui/controls';
import { Prose } from '../../ui/Prose';

const icons = { error: CircleX, warning: TriangleAlert, note: Info };
const tones = { error: 'bad', warning: 'warn', note: 'muted' };
const MAX_LISTED = 50;

/** Errors and warnings in full. Notes, which say what the reader assumed, fold into one line. */
export function Problems(): ReactNode {
  const diagnostics = useDiagnostics();
  if (diagnostics.length === 0) return null;
  const problems = diagnostics.filter(({ severity }) => severity !== 'note');
  const notes = diagnostics.filter(({ severity }) => severity === 'note');
  return (
    <div className="source-problems">
      {problems.length > 0 && <List label="Problems" diagnostics={problems} />}
      {notes.length > 0 && (
        <details>
          <summary className="muted truncate">
            {counted(notes.length, 'note')}
            <span>: {notes[0].message}</span>
          </summary>
          <List label="Notes" diagnostics={notes} />
        </details>
      )}
    </div>
  );
}

function List({ label, diagnostics }: { label: string; diagnostics: readonly Diagnostic[] }): ReactNode {
  return (
    <ul className="plain-list" aria-label={label}>
      {diagnostics.slice(0, MAX_LISTED).map(({ severity, line, column, message }) => {
        const Icon = icons[severity];
        return (
          <li key={`${line}:${column}:${message}`}>
            <button type="button" className="menu-item" onClick={() => goToProblem({ line, column })}>
              <Icon />
              <span>
                <b className={tones[severity]}>
                  {line}:{column}: {severity}:
                </b>{' '}
                <Prose text={message} />
              </span>
            </button>
          </li>
        );
      })}
      {diagnostics.length > MAX_LISTED && <li className="menu-heading">And {diagnostics.length - MAX_LISTED} more</li>}
    </ul>
  );
}
