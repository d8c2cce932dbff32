import type { ReactNode } from 'react';
import { showPerspective } from '../layout/panes';
import { perspectiveOf, perspectives } from '../layout/perspectives';
import { useDocument } from '../state/document';

export function PerspectiveSwitch(): ReactNode {
  const current = useDocument(perspectiveOf);
  return (
    <div className="perspectives" role="radiogroup" aria-label="Views">
      {perspectives.map(({ id, title, question }) => (
        <label key={id} title={question}>
          <input type="radio" name="perspective" checked={id === current.id} onChange={() => showPerspective(id)} />
          {title}
        </label>
      ))}
    </div>
  );
}
