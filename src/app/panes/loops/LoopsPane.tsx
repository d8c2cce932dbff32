import { Ellipsis, Minus } from 'lucide-react';
import type { ReactNode } from 'react';
import * as z from 'zod/mini';
import type { LoopRow } from '../../../worker/loop-table';
import { StageLoops } from '../../llvm/StageLoops';
import { useDocument } from '../../state/document';
import { followLines, hoverLines, overlaps, sourceLines, useMarkedLines } from '../../state/marks';
import { useFunctionTitle } from '../../state/names';
import { usePaneState } from '../../state/pane-state';
import { isPassOn, switchPass } from '../../state/pipeline';
import { targetTitle, useCompilation, useFocusResult, useSelectedStage } from '../../state/results';
import { Button, classes, Empty, ScrollArea } from '../../ui/controls';
import { NoFunction, NotCompiled, ResultBanners } from '../../ui/ResultState';
import { type Lack, useLoopsOnTargets } from './every-target';
import { type Glance, glanceAt } from './glance';
import { VerdictDetail } from './VerdictDetail';
import './loops.css';

const cellSchema = z.object({ loop: z.optional(z.string()), target: z.optional(z.string()) });
const noCell: z.infer<typeof cellSchema> = {};

const withoutIr: Readonly<Record<Lack, Glance>> = {
  waiting: { Icon: Ellipsis, tone: 'muted', word: 'waiting', note: 'for clang' },
  unasked: { Icon: Ellipsis, tone: 'muted', word: 'not run', note: 'click to run' },
  error: { Icon: Minus, tone: 'muted', word: 'none', note: 'an error here' },
};

const whyNoVerdict = {
  waiting: 'clang has not run yet',
  unasked: 'clang has not run yet',
  error: 'the source has an error. Choose that target to see it',
  unreached: 'this loop does not reach the vectoriser',
};

export default function LoopsPane(): ReactNode {
  const selected = useSelectedStage();
  const stage = useCompilation()?.stages.find(({ key, provider }) => provider && key === selected);
  const result = useFocusResult();
  return (
    <>
      {stage && result && <StageLoops stage={stage.key} defineLine={result.line} />}
      <OurVerdicts />
    </>
  );
}

function OurVerdicts(): ReactNode {
  const compilation = useCompilation();
  const result = useFocusResult();
  const isOn = useDocument(({ settings }) => isPassOn(settings, 'vectorize'));
  const [cell, setCell] = usePaneState('loops', cellSchema, noCell);
  const loops = useLoopsOnTargets(cell.target);
  const marked = useMarkedLines();
  const titleOf = useFunctionTitle();
  if (!compilation || !result || !loops) return <NoFunction />;
  const { rows, lacking } = loops;
  if (!isOn) {
    return (
      <Empty title="vectorize is off">
        <Button look="outlined" onClick={() => switchPass('vectorize', true)}>
          Switch on vectorize
        </Button>
      </Empty>
    );
  }
  if (rows.length === 0) {
    if (result.internalErrorIn) return <NotCompiled result={result} />;
    return (
      <Empty title={`No loop of ${titleOf(result.name)} reaches the vectoriser`}>
        Each loop gets a verdict here for every target. If an earlier pass removed one, the remarks say so.
      </Empty>
    );
  }

  const { targets } = compilation.catalogue;
  const chosenTarget = targets.find(({ name }) => name === cell.target)?.name ?? result.target;
  const hasNews = ({ verdicts }: LoopRow) => glanceAt(verdicts[chosenTarget]).tone !== 'muted';
  const chosenRow = rows.find(({ key }) => key === cell.loop) ?? rows.find(hasNews) ?? rows[0];
  const verdict = chosenRow.verdicts[chosenTarget];
  const linesOf = (row: LoopRow) => sourceLines(row.lines, result.line);
  const choose = (row: LoopRow, target: string) => {
    setCell({ loop: row.key, target });
    followLines(linesOf(row), 'loops');
  };

  return (
    <>
      <ResultBanners />
      <div className="loops-table">
        <table aria-label="Loops by target" onMouseLeave={() => hoverLines()}>
          <thead>
            <tr>
              <th scope="col">{compilation.continuesFrom ? 'Lanewise' : 'Loop'}</th>
              {targets.map(({ name, title }) => (
                <th
                  key={name}
                  scope="col"
                  title={name}
                  ref={name === chosenTarget ? revealColumn : undefined}
                  className={classes(name === chosenTarget && 'chosen')}
                >
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={row.key} className={classes(overlaps(linesOf(row), marked) && 'marked')}>
                <th scope="row" title={row.loop} onMouseMove={() => hoverLines(linesOf(row))}>
                  <code>{row.loop.replace(/^Loop \((.*)\)$/, '$1')}</code>
                  <small>
                    line {linesOf(row)[0]}
                    {row.inlinedAt !== undefined && ` via ${result.line + row.inlinedAt}`}
                    {row.depth > 1 && `, depth ${row.depth}`}
                  </small>
                </th>
                {targets.map(({ name, title }) => {
                  const lack = lacking(name);
                  const { Icon, tone, word, note } = lack ? withoutIr[lack] : glanceAt(row.verdicts[name]);
                  return (
                    <td key={name}>
                      <button
                        type="button"
                        className={classes('loop-cell', tone)}
                        aria-label={`${row.loop} on ${title}: ${word}, ${note}`}
                        aria-pressed={row === chosenRow && name === chosenTarget}
                        onClick={() => choose(row, name)}
                      >
                        <span>
                          <Icon /> {word}
                        </span>
                        <small>{note}</small>
                      </button>
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {verdict ? (
        <ScrollArea className="loop-detail" role="group" aria-label="Verdict" onMouseLeave={() => hoverLines()}>
          <VerdictDetail verdict={verdict} target={chosenTarget} defineLine={result.line} />
        </ScrollArea>
      ) : (
        <Empty title="No verdict">
          On {targetTitle(chosenTarget)}, {whyNoVerdict[lacking(chosenTarget) ?? 'unreached']}.
        </Empty>
      )}
    </>
  );
}

/** A narrow pane has no room for every target. */
function revealColumn(heading: HTMLElement | null): void {
  const table = heading?.closest('.loops-table');
  if (heading && table)
    table.scrollLeft += Math.max(0, heading.getBoundingClientRect().right - table.getBoundingClientRect().right);
}
