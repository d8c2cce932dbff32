/** Owns up to the compiler's own failures, with a link that reproduces each. */
import { useWorkerState } from '../client/compiler';
import { compile } from '../client/driver';
import { useDocument } from '../state/document';
import { dismiss, notify } from '../state/notices';
import { useResults } from '../state/results';
import { copyLink } from './share';

/** The link is of the document as it is now, whatever is edited before the user asks for it. */
function report(id: string, text: string): void {
  const document = useDocument.getState();
  const run = () => void copyLink(document, 'It reproduces the fault.');
  notify({ id, tone: 'error', text, actions: [{ label: 'Copy a link that reproduces it', run }] });
}

export function reportCrashes(): void {
  let retried: unknown;
  useWorkerState.subscribe(({ crash }, before) => {
    if (!crash || crash === before.crash) return;
    report(
      'crash',
      `The compiler crashed, and was restarted. This is a fault in Lanewise. ${crash.message.slice(0, 200)}`,
    );
    // The same document gets one more try.
    const document = useDocument.getState();
    if (retried === document) return useResults.setState({ outdated: 'stopped', surveyed: undefined });
    retried = document;
    compile();
  });

  let reported = '';
  useResults.subscribe(({ shown }) => {
    const failed = shown?.compilation.results.find(({ internalErrorIn }) => internalErrorIn);
    const text = failed
      ? `Lanewise itself failed in ${failed.internalErrorIn}, on @${failed.name} for ${failed.target}. The fault is ours.`
      : '';
    if (text === reported) return;
    reported = text;
    if (failed) report('internal-error', text);
    else dismiss('internal-error');
  });
}
