import { type ReactNode, useState } from 'react';
import { type DocumentError, TooNewError } from '../../document/workspace';
import { update } from '../storage/offline';
import { leaveBrokenLink } from '../storage/startup';
import { Button } from '../ui/controls';

export function BrokenLink({ error }: { error: DocumentError }): ReactNode {
  const [progress, setProgress] = useState('');
  const tryUpdate = async () => {
    setProgress('Looking for a new version…');
    if (!(await update())) setProgress('No newer version was found at this site.');
  };
  return (
    <main className="empty broken-link">
      <div role="alert">
        <h1>This link cannot be opened</h1>
        <p>{error.message}</p>
      </div>
      <div className="row">
        {error instanceof TooNewError && (
          <Button look="primary" onClick={tryUpdate}>
            Update
          </Button>
        )}
        <Button look="outlined" onClick={leaveBrokenLink}>
          Go on without it
        </Button>
      </div>
      <p role="status">{progress}</p>
    </main>
  );
}
