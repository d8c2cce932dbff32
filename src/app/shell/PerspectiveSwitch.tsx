import type { ReactNode } from 'react';
import { showPerspective } from '../layout/panes';
import { perspectiveOf, perspectives } from '../layout/perspectives';
import { useDocument } from '../state/document';
import { useResults } from '../state/results';

export function PerspectiveSwitch(): ReactNode {
  const current = useDocument(perspectiveOf);
  const isDump = useResults(({ shown }) => shown?.compilation.continuesFrom !== undefined);
  const offered = perspectives.filter((each) => !each.needsDump || isDump || each === current);
  return (
    <div className="perspectives" role="radiogroup" aria-label="Views">
      {offered.map(({ id, title, question }) => (
        <label key={id} title={question}>
          <input type="radio" name="perspective" checked={id === current.id} onChange={() => showPerspective(id)} />
          {title}
        </label>
      ))}
    </div>
  );
}
