/** The verdict of a comparison, for the Compare pane and for a stage's diff. */
import { BadgeCheck, CircleCheck, CircleDashed, EqualNot, FlaskConical, type LucideIcon, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { conditionOf, withSourceNames } from '../../../compiler/compare/results';
import type { Equivalence } from '../../../worker/equivalence-protocol';
import type { Inputs } from '../../../worker/run/protocol';
import { showPane } from '../../layout/panes';
import { selectFunction } from '../../state/marks';
import { Button, classes, counted, type Tone } from '../../ui/controls';
import { Prose } from '../../ui/Prose';
import { changeLanes, changeRun } from '../lanes/state';
import type { Comparison, Question } from './use-equivalence';
import './compare.css';

const LONGER_SECONDS = 60;

interface Look {
  readonly tone: Tone;
  readonly icon: LucideIcon;
  readonly title: string;
  readonly text: string;
}

function lookOf(result: Equivalence, { doing }: Comparison): Look {
  switch (result.verdict) {
    case 'proved':
      return {
        tone: 'good',
        icon: BadgeCheck,
        title: 'Proved',
        text: `It holds for all inputs${conditionOf(result)}.`,
      };
    case 'bounded': {
      const { counts, from, bound } = result;
      const scope =
        counts.length > 0
          ? `with ${counts.map((name) => `\`${name}\``).join(' and ')} from ${from} to ${bound}`
          : `on which no loop makes more than ${bound} trips`;
      return {
        tone: 'good',
        icon: CircleCheck,
        title: 'Proved up to a bound',
        text: `It holds for all inputs ${scope}${conditionOf(result)}. Longer runs are only tested.`,
      };
    }
    case 'tested': {
      const found =
        result.runs > 0 ? `No difference on ${counted(result.runs, 'input')}.` : 'No input could be tested.';
      if (!doing)
        return {
          tone: 'warn',
          icon: FlaskConical,
          title: 'Tested',
          text: `${found} There is no proof, because ${result.reason.replace(/\.$/, '')}.`,
        };
      const title =
        typeof doing === 'object' ? `Fetching the solver: ${Math.floor(100 * doing.downloaded)}%` : 'Proving…';
      return { tone: 'muted', icon: CircleDashed, title, text: found };
    }
    default: {
      const { difference } = result;
      return {
        tone: 'bad',
        icon: EqualNot,
        title: 'Different',
        text: `${difference.replace(/^(the|lane|in) /, (word) => word[0].toUpperCase() + word.slice(1))}.`,
      };
    }
  }
}

function watchInLanes({ rewrite, stage = 'input', against }: Question, counterexample: Inputs): void {
  selectFunction(rewrite);
  changeLanes({ stage, tab: 'run', element: 'auto' });
  changeRun(rewrite, { counterexample, against, step: 'difference' });
  showPane('lanes');
}

export function Outcome({
  question,
  comparison,
  isBrief,
}: {
  question: Question;
  comparison: Comparison;
  isBrief?: boolean;
}): ReactNode {
  const { answer, doing, seconds, cancel, retry } = comparison;
  const found = answer?.problem === undefined ? answer : undefined;
  const result = found?.result;
  const {
    tone,
    icon: Icon,
    title,
    text,
  }: Look = found
    ? lookOf(withSourceNames(found.result, found.names), comparison)
    : { tone: 'muted', icon: CircleDashed, title: answer ? 'Not compared' : 'Testing…', text: answer?.problem ?? '' };
  const reason = (result?.verdict === 'tested' ? result.reason : answer?.problem) ?? '';
  const isOutOfTime = /no answer in/.test(reason) && seconds < LONGER_SECONDS;
  return (
    <div className={classes('compare-outcome', tone, isBrief && 'brief')}>
      <Icon />
      <p role="status">
        <strong>{title}</strong>{' '}
        <span>
          <Prose text={text} />
        </span>
      </p>
      {doing && (
        <Button look="outlined" onClick={cancel}>
          Cancel
        </Button>
      )}
      {!doing && (isOutOfTime || /cancelled|loaded|stopped/.test(reason)) && (
        <Button look="outlined" onClick={() => retry(isOutOfTime ? LONGER_SECONDS : seconds)}>
          {isOutOfTime ? `Try for ${LONGER_SECONDS} s` : 'Try again'}
        </Button>
      )}
      {result?.verdict === 'different' && (
        <Button look="outlined" icon={Play} onClick={() => watchInLanes(question, result.inputs)}>
          Watch it in Lanes
        </Button>
      )}
    </div>
  );
}
