import { CircleCheck, CircleX, Lightbulb } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { LanewiseDocument } from '../../../document/document';
import type { Exercise, Lesson } from '../../../lessons/lesson';
import type { GoalResult } from '../../../worker/protocol';
import { askCompiler } from '../../client/compiler';
import { programOf } from '../../client/program';
import { useDocument } from '../../state/document';
import { targetTitle } from '../../state/results';
import { Button } from '../../ui/controls';
import { Phrase, Prose } from './Prose';
import { openPage } from './place';
import { markDone } from './progress';

/** A check of one attempt. It has no results while it runs. */
interface Marking extends Pick<LanewiseDocument, 'source' | 'settings'> {
  readonly results?: readonly GoalResult[];
}

const UNFINISHED: GoalResult = { says: 'The check did not finish. Try again', isMet: false };

async function mark(
  { document, goals }: Exercise,
  attempt: Pick<Exercise['document'], 'source' | 'settings'>,
): Promise<GoalResult[]> {
  const otherTargets = goals.flatMap(({ target }) => target ?? []);
  const [start, program] = [await programOf(document), await programOf(attempt, otherTargets)];
  if (start === undefined || program === undefined) return [UNFINISHED];
  return askCompiler({ program }, (compiler) =>
    compiler.checkExercise(
      goals,
      { source: start, settings: document.settings },
      { source: program, settings: attempt.settings },
    ),
  );
}

export function ExercisePanel({ lesson, exercise }: { lesson: Lesson; exercise: Exercise }): ReactNode {
  const [marking, setMarking] = useState<Marking>();
  const [hintCount, setHintCount] = useState(0);
  const isCurrent = useDocument(({ source, settings }) => source === marking?.source && settings === marking.settings);
  const results = isCurrent ? marking?.results : undefined;
  const { hints, solution } = exercise;
  const page = lesson.steps.length;

  const end = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (results || hintCount > 0) end.current?.scrollIntoView({ block: 'nearest' });
  }, [results, hintCount]);

  const check = async () => {
    const { source, settings } = useDocument.getState();
    setMarking({ source, settings });
    const answer = await mark(exercise, { source, settings }).catch(() => [UNFINISHED]);
    setMarking({ source, settings, results: answer });
    if (isSolved(answer)) markDone(lesson, page);
  };

  return (
    <>
      {hints.slice(0, hintCount).map((hint) => (
        <div key={hint} className="lesson-hint">
          <Lightbulb className="warn" role="img" aria-label="Hint" />
          <div>
            <Prose text={hint} />
          </div>
        </div>
      ))}
      {results && <Results results={results} />}
      <div ref={end} className="row lesson-actions">
        <Button look="primary" onClick={check}>
          {isCurrent && !results ? 'Checking…' : 'Check'}
        </Button>
        {hintCount < hints.length ? (
          <Button look="outlined" onClick={() => setHintCount(hintCount + 1)}>
            {hintCount === 0 ? 'Hint' : 'Another hint'}
          </Button>
        ) : (
          solution && (
            <Button look="outlined" onClick={() => openPage(lesson, page, solution)}>
              Show a solution
            </Button>
          )
        )}
      </div>
    </>
  );
}

const isSolved = (results: readonly GoalResult[]) => results.every(({ isMet }) => isMet);

function Results({ results }: { results: readonly GoalResult[] }): ReactNode {
  const judged = results.flatMap((result) => result.judged ?? []);
  const targets = [...new Set(judged.map(({ target }) => targetTitle(target)))];
  return (
    <div className="lesson-results" role="status">
      <strong className={isSolved(results) ? 'good' : 'bad'}>{isSolved(results) ? 'Solved' : 'Not yet'}</strong>
      {judged.length > 0 && (
        <span className="muted">
          {' '}
          for <code>@{judged[0].function}</code> on {targets.join(' and ')}
        </span>
      )}
      <ul className="plain-list">
        {results.map(({ says, isMet, detail }) => (
          <li key={says}>
            {isMet ? (
              <CircleCheck className="good" role="img" aria-label="Met" />
            ) : (
              <CircleX className="bad" role="img" aria-label="Not met" />
            )}
            <span>
              <Phrase text={says} />. <span className="muted">{detail}</span>
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}
