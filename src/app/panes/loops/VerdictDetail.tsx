/** All that the vectoriser says about one loop on one target. */

import type { ReactNode } from 'react';
import type { LoopVerdict } from '../../../worker/loop-table';
import type { Remark } from '../../../worker/protocol';
import { onTarget, useAnswerOnTargets } from '../../client/hooks';
import { showPane } from '../../layout/panes';
import { Code } from '../../listing/Code';
import { selectStage } from '../../state/document';
import { followLines, hoverLines, overlaps, sourceLines, useMarkedLines } from '../../state/marks';
import { useIsIr } from '../../state/names';
import { focusTarget } from '../../state/pipeline';
import { targetTitle, useResults } from '../../state/results';
import { splitLines } from '../../state/source-text';
import { Button, classes, counted } from '../../ui/controls';
import { FixButton } from '../../ui/FixButton';
import { Prose } from '../../ui/Prose';
import { fixForTest, glanceAt, laneCount, lanesText, makerOf } from './glance';
import { Speed } from './Speed';

type Chosen = NonNullable<LoopVerdict['chosen']>;

interface VerdictProps {
  readonly verdict: LoopVerdict;
  readonly target: string;
  readonly defineLine: number;
}

export function VerdictDetail({ verdict, target, defineLine }: VerdictProps): ReactNode {
  const { loop, chosen, obstacles, candidates } = verdict;
  const { Icon, tone } = glanceAt(verdict);
  const stage = chosen ? makerOf(chosen) : 'vectorize';
  // Only a remark has its suggestion turned into an edit of the text.
  const result = useAnswerOnTargets([target], (compiler, subject) => compiler.result(onTarget(subject, target)));
  const remarks = result?.target === target ? result.remarks.filter(({ pass }) => pass === stage) : [];
  const showCode = () => {
    focusTarget(target);
    selectStage(stage);
    showPane('diff');
  };
  return (
    <>
      <header>
        <Icon className={tone} />
        <h2 className="spacer">
          <code>{loop}</code> {chosen ? 'is vectorised' : 'is left alone'} on{' '}
          <span title={target}>{targetTitle(target)}</span>
        </h2>
        {chosen && (
          <Button look="outlined" onClick={showCode}>
            Show the code
          </Button>
        )}
      </header>
      {obstacles.length > 0 && <Obstacles verdict={verdict} defineLine={defineLine} remarks={remarks} />}
      {chosen && <Facts chosen={chosen} remarks={remarks} line={defineLine + verdict.lines[0]} />}
      <Speed target={target} lines={verdict.lines} />
      {chosen && chosen.blocks.length > 0 && <Predicates chosen={chosen} defineLine={defineLine} />}
      {candidates.length > 0 && <Costs verdict={verdict} />}
    </>
  );
}

function Obstacles(props: { verdict: LoopVerdict; defineLine: number; remarks: readonly Remark[] }): ReactNode {
  const { verdict, defineLine, remarks } = props;
  const source = splitLines(useResults(({ shown }) => shown?.source ?? ''));
  return (
    <ul className="plain-list loop-obstacles" aria-label="Obstacles">
      {verdict.obstacles.map(({ code, message, lines: origin }, index) => {
        const lines = sourceLines(origin, defineLine);
        const fix = remarks.find((remark) => remark.line === lines[0] && remark.message.startsWith(message))?.fix;
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: obstacles have no identity, and rows no state
          <li key={index} title={code}>
            <p>
              <Prose text={message} />
            </p>
            <SourceLine lines={lines} text={source[lines[0] - 1]?.trim() ?? ''} isNumbered />
            {fix && <FixButton fix={fix} />}
          </li>
        );
      })}
    </ul>
  );
}

function SourceLine({ lines, text, isNumbered }: { lines: number[]; text: string; isNumbered?: boolean }): ReactNode {
  const isMarked = overlaps(lines, useMarkedLines());
  const isIr = useIsIr();
  return (
    <button
      type="button"
      className={classes('loop-line code truncate', isMarked && 'marked')}
      onMouseMove={() => hoverLines(lines)}
      onMouseLeave={() => hoverLines()}
      onClick={() => followLines(lines, 'loops')}
    >
      {isNumbered && <span className="muted">line {lines[0]} </span>}
      {isNumbered && !isIr ? text : <Code text={text} language="ir" />}
    </button>
  );
}

function Facts({ chosen, remarks, line }: { chosen: Chosen; remarks: readonly Remark[]; line: number }): ReactNode {
  const { mode, unroll, hasScalarTail, idioms, techniques, runTimeTests } = chosen;
  return (
    <dl className="loop-facts">
      <dt>Lanes</dt>
      <dd>
        {laneCount(chosen)}, {mode === 'predicated' && 'under a mask, '}
        {hasScalarTail ? 'then a scalar tail' : 'with no scalar tail'}
      </dd>
      <dt>Unrolled</dt>
      <dd>{unroll > 1 ? `${unroll} times` : 'no'}</dd>
      <dt>Idioms</dt>
      <dd>{idioms.join(', ') || 'none'}</dd>
      {techniques.length > 0 && (
        <>
          <dt>How</dt>
          <dd>
            {techniques.map((sentence) => (
              <p key={sentence}>
                <Prose text={sentence} />
              </p>
            ))}
          </dd>
        </>
      )}
      <dt>Run-time tests</dt>
      <dd>
        {runTimeTests.length === 0 && 'none'}
        {[...new Set(runTimeTests)].map((test) => {
          const fix = fixForTest(test, remarks, line);
          return (
            <p key={test}>
              <Prose text={test} /> {fix && <FixButton fix={fix} />}
            </p>
          );
        })}
      </dd>
    </dl>
  );
}

function Costs({
  verdict: { scalarCost = 0, candidates, ruledOut = [], chosen },
}: {
  verdict: LoopVerdict;
}): ReactNode {
  const rows = [
    { label: 'scalar', cost: scalarCost, lost: undefined, isChosen: !chosen },
    ...candidates.map((candidate) => ({
      label: `${lanesText(candidate)}${candidate.mode === 'predicated' ? ', masked' : ''}`,
      cost: candidate.cost,
      lost: candidate.lost,
      isChosen: chosen?.mode === candidate.mode && laneCount(chosen) === laneCount(candidate),
    })),
  ];
  const dearest = rows.reduce((most, { cost }) => Math.max(most, cost), 0);
  return (
    <table className="loop-costs">
      <caption>
        Costs compared <span className="muted">in cycles for one iteration, as priced before code generation</span>
      </caption>
      <tbody>
        {rows.map(({ label, cost, lost, isChosen }) => (
          <tr key={label} className={classes(isChosen && 'chosen')}>
            <th scope="row">{label}</th>
            <td>
              <span className="loop-bar" style={{ width: `${(60 * cost) / dearest}%` }} /> {cost}
              {isChosen && ', chosen'}
              {lost && <span className="muted">, {lost}</span>}
            </td>
          </tr>
        ))}
        {ruledOut.map((reason) => (
          <tr key={reason}>
            <th scope="row">ruled out</th>
            <td className="muted">
              <Prose text={reason} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Predicates({ chosen: { blocks, mode }, defineLine }: { chosen: Chosen; defineLine: number }): ReactNode {
  return (
    <table className="loop-predicates">
      <caption>
        Blocks and their predicates{' '}
        <span className="muted">
          {counted(blocks.length, 'block')} {blocks.length > 1 ? 'become one. ' : ''}A lane takes part where its
          predicate holds{mode === 'predicated' && ', and lanes past the last iteration are not “active”'}.
        </span>
      </caption>
      <tbody>
        {blocks.map(({ name, predicate, instructions }) => (
          <tr key={name}>
            <th scope="row">
              <code>{predicate}</code>
            </th>
            <td>
              <code className="loop-block-name">{name.slice(1)}:</code>
              {instructions.map(({ text, lines }, index) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: a line is nothing but its row
                <SourceLine key={index} lines={sourceLines(lines, defineLine)} text={text.trim()} />
              ))}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
