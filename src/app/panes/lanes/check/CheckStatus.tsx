/** Checks the passes in the background, and sums that up in the status bar. */

import { CircleDashed, Equal, EqualNot, Play } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { StageCheck } from '../../../../worker/run/protocol';
import { setOption, useDocument } from '../../../state/document';
import { useDiagnostics } from '../../../state/findings';
import { useIsNarrow } from '../../../state/preferences';
import { useCompilation, useResults } from '../../../state/results';
import { Button, counted } from '../../../ui/controls';
import { Popover } from '../../../ui/overlays';
import { FunctionTitle, Prose } from '../../../ui/Prose';
import { checking, useRun } from '../runner';
import { describeVerdict, type Failed, openCounterexample, useVerdicts } from './verdicts';
import './check.css';

export default function CheckStatus(): ReactNode {
  const shown = useResults((results) => results.shown);
  const isNarrow = useIsNarrow();
  const answer = useRun((runner, subject) => runner.check(subject), [], checking);
  const isOutdated = useResults(({ outdated }) => outdated !== undefined);
  const hasError = useDiagnostics().some(({ severity }) => severity === 'error');
  const fresh = answer?.shown === shown && !isOutdated ? answer : undefined;
  useEffect(() => useVerdicts.setState({ stages: fresh?.value ?? [] }), [fresh]);
  if (!shown?.subject) return null;

  const stages = fresh?.value ?? [];
  const failed = stages.find((stage): stage is Failed => stage.verdict === 'differs');
  const counts = stages.flatMap((stage) => (stage.verdict === 'same' ? [stage.inputs] : []));
  // A stage that does not run, such as `legalise`, is covered by any later one that does.
  const lastChecked = stages.findLast(({ verdict }) => verdict === 'same');
  let look = { icon: CircleDashed, className: 'muted', text: fresh || isOutdated ? 'Not checked' : 'Checking…' };
  if (failed) look = { icon: EqualNot, className: 'bad', text: `${failed.key} changes the results` };
  else if (lastChecked?.key === 'assembly') {
    const which = shown.compilation.continuesFrom ? 'checked pass' : 'pass';
    const text = `No ${which} changed the results on ${counted(Math.min(...counts), 'input')}`;
    look = { icon: Equal, className: hasError ? 'muted' : 'good', text };
  } else if (lastChecked) look.text = `Checked only as far as ${lastChecked.key}`;
  const { text, ...button } = look;
  return (
    <Popover
      name="Check of each pass"
      button={{ ...button, label: isNarrow ? text : undefined, children: !isNarrow && text }}
    >
      <div className="check-report">
        <h2>Check of each pass</h2>
        <p className="muted">
          <code>
            <FunctionTitle name={shown.subject.function} />
          </code>{' '}
          runs before and after every pass on generated inputs, with edge trip counts and overlapping pointers. This is
          testing, not proof. It tests the passes, and does not say whether the function does what you meant.
        </p>
        {isOutdated && <p>Nothing is checked until the source compiles.</p>}
        {failed && <Counterexample failed={failed} />}
        {fresh?.fault && <p className="bad">Lanewise itself failed in the check: {fresh.fault}</p>}
        <Verdicts stages={stages.filter((stage) => stage !== failed)} />
        <BreakIt />
      </div>
    </Popover>
  );
}

function Counterexample({ failed }: { failed: Failed }): ReactNode {
  const { inputs, message } = failed.counterexample;
  const args = inputs.args.map(
    ({ name, lanes }) => `${name} = ${lanes.length > 1 ? `<${lanes.join(', ')}>` : lanes[0]}`,
  );
  return (
    <div className="check-failure">
      <p>
        After <strong>{failed.key}</strong>, <Prose text={message} />.
      </p>
      {args.length > 0 && <code>{args.join(', ')}</code>}
      <Button
        look="primary"
        icon={Play}
        onClick={(event) => {
          event.currentTarget.closest<HTMLElement>('[popover]')?.hidePopover();
          openCounterexample(failed);
        }}
      >
        Watch it in Lanes
      </Button>
    </div>
  );
}

/** Stages with the same verdict share a line. */
function Verdicts({ stages }: { stages: readonly StageCheck[] }): ReactNode {
  const groups = new Map<string, string[]>();
  for (const stage of stages) {
    const words = describeVerdict(stage);
    groups.set(words, (groups.get(words) ?? []).concat(stage.key));
  }
  return [...groups].map(([words, keys]) => (
    <p key={words}>
      <strong title={keys.join(', ')}>{keys.length > 2 ? counted(keys.length, 'stage') : keys.join(', ')}</strong>:{' '}
      {words}.
    </p>
  ));
}

function BreakIt(): ReactNode {
  const compilation = useCompilation();
  const values = useDocument(({ settings }) => settings.options);
  const switches = (compilation?.catalogue.passes ?? [])
    .filter(({ targets }) => targets?.includes(compilation?.settings.target ?? '') ?? true)
    .flatMap(({ name: pass, options = {} }) =>
      Object.entries(options).flatMap(([name, spec]) => (spec.unsound ? [{ key: `${pass}.${name}`, spec }] : [])),
    );
  return (
    <fieldset className="check-break">
      <legend>Break it on purpose</legend>
      {switches.map(({ key, spec }) => (
        <label key={key}>
          <input
            type="checkbox"
            checked={values[key] === true}
            onChange={(event) => setOption(key, event.target.checked || undefined)}
          />
          <span>
            <code>{key}</code> <small className="muted">{spec.description.replaceAll('`', '')}</small>
          </span>
        </label>
      ))}
    </fieldset>
  );
}
