/** What a pass bought: the instructions that one stage executes, without the pass and with it. */

import type { ReactNode } from 'react';
import { LOOP_VECTORISERS } from '../../../compiler/pipeline/results';
import type { StageSummary } from '../../../worker/protocol';
import type { Inputs, InstructionCounts, Tally } from '../../../worker/run/protocol';
import { classes, Empty, plainChoices, ScrollArea, Select } from '../../ui/controls';
import { useRun } from './runner';
import { changeLanes } from './state';

const kinds: readonly (readonly [keyof InstructionCounts, string])[] = [
  ['total', 'All'],
  ['vector', 'On vectors'],
  ['loads', 'Loads'],
  ['stores', 'Stores'],
  ['branches', 'Branches'],
];

interface CountsProps {
  readonly stages: readonly StageSummary[];
  readonly stage: string;
  readonly inputs: Inputs;
  readonly without: string | undefined;
}

export function Counts({ stages, stage, inputs, without }: CountsProps): ReactNode {
  const earlier = stages.slice(0, stages.findIndex(({ key }) => key === stage) + 1);
  const passes = [
    ...new Set(earlier.filter(({ optional, status }) => optional && status === 'changed').map(({ name }) => name)),
  ];
  const pass = [without, ...LOOP_VECTORISERS, passes.at(-1)].find((name) => name && passes.includes(name));
  const answer = useRun(
    async (runner, subject) => {
      const settings = { ...subject.settings, disable: (subject.settings.disable ?? []).concat(pass ?? []) };
      const after = await runner.tally(subject, stage, inputs);
      return { pass, after, before: pass ? await runner.tally({ ...subject, settings }, stage, inputs) : undefined };
    },
    [stage, pass, JSON.stringify(inputs)],
  );
  if (!answer) return <Empty title="Counting…" />;
  const { before, after = answer.fault ?? '' } = answer.value ?? {};
  if (typeof after === 'string') return <Empty title="It cannot run">{after}</Empty>;
  if (typeof before === 'string') return <Empty title={`It cannot run without ${pass}`}>{before}</Empty>;

  const titles = LOOP_VECTORISERS.includes(answer.value?.pass ?? '') ? ['Scalar', 'Vectorised'] : ['Without', 'With'];
  const columns = before
    ? [before, after].map((tally, index) => ({ title: titles[index], tally }))
    : [{ title: stage, tally: after }];
  const most = Math.max(before?.counts.total ?? 0, after.counts.total, 1);
  return (
    <ScrollArea className="lanes-counts">
      {pass && before ? (
        <p>
          <Select
            label="Pass to compare"
            value={pass}
            choices={plainChoices(passes)}
            onChange={(name) => changeLanes({ without: name })}
          />{' '}
          <strong>{gain(before, after)}</strong>
        </p>
      ) : (
        <p>No optional pass has changed the code by this stage.</p>
      )}
      <table aria-label="Instructions executed">
        <thead>
          <tr>
            <th scope="col">Executed</th>
            {columns.map(({ title }) => (
              <th key={title} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {kinds.map(([kind, label]) => (
            <tr key={kind}>
              <th scope="row">{label}</th>
              {columns.map(({ title, tally }) => (
                <td key={title}>
                  <span
                    className={classes('lanes-bar', tally === after && 'with')}
                    style={{ width: `${(66 * tally.counts[kind]) / most}%` }}
                  />{' '}
                  {tally.counts[kind].toLocaleString('en')}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <p className="muted">
        For one call on the present inputs, after {stage}. These are instructions, not cycles, and a longer trip count
        spreads the cost of setting up.
      </p>
    </ScrollArea>
  );
}

function gain(before: Tally, after: Tally): string {
  if (!before.isComplete || !after.isComplete) return 'cannot be judged: a run stops before its end.';
  const share = Math.round(100 * (1 - after.counts.total / before.counts.total));
  if (share === 0) return 'leaves the count about as it is.';
  return share > 0 ? `saves ${share}% of the instructions.` : `adds ${-share}% to the instructions.`;
}
