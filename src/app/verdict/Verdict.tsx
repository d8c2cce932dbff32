/** The answer, always in view. Each phrase of it leads to its evidence. */

import { ChevronDown, ChevronUp, CircleCheck, CircleMinus, CircleSlash, CircleX } from 'lucide-react';
import { Fragment, type ReactNode, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { isSpare } from '../layout/dock-controller';
import { showPane, showPerspective } from '../layout/panes';
import { perspectiveOf } from '../layout/perspectives';
import { useLlvmFindings } from '../llvm/use-findings';
import { chooseTimedLoop, useSpeeds } from '../panes/cycles/speeds';
import { commands } from '../shell/commands';
import { selectStage, useDocument } from '../state/document';
import { followLines, goToProblem, hoverLines } from '../state/marks';
import { setPaneState } from '../state/pane-state';
import { focusTarget } from '../state/pipeline';
import { focusResult, type Results, targetTitle, useResults } from '../state/results';
import { Badge, Button, classes } from '../ui/controls';
import { FixButton } from '../ui/FixButton';
import { Prose } from '../ui/Prose';
import { type Evidence, type Phrase, type Sentence, TARGETS, type Topic, textOf, topicsOf } from './sentences';
import './verdict.css';

const icons = { good: CircleCheck, warn: CircleSlash, bad: CircleX, muted: CircleMinus };

/** More would slow each keystroke. The Loops pane has them all. */
const MAX_TOPICS = 40;

export function Verdict(): ReactNode {
  const shown = useResults((results) => results.shown);
  const outline = useResults((results) => results.outline);
  const outdated = useResults((results) => results.outdated);
  const speeds = useSpeeds();
  const llvm = useLlvmFindings();
  const topics = useMemo(() => {
    const found = shown && !outdated ? topicsOf(shown.compilation, speeds) : [];
    if (!shown || found.length === 0) return [withoutResult({ outline, outdated })];
    return llvm?.beside(found, shown.compilation) ?? found;
  }, [shown, outline, outdated, speeds, llvm]);
  const isForced = !outdated && (focusResult(shown?.compilation)?.forcedBy.length ?? 0) > 0;

  const list = useRef<HTMLUListElement>(null);
  const [isExpanded, setExpanded] = useState(false);
  const [overflows, setOverflows] = useState(false);
  // biome-ignore lint/correctness/useExhaustiveDependencies: other topics take other room
  useLayoutEffect(() => {
    const element = list.current;
    if (!element) return;
    // A half-typed line breaks the source for a moment, which must not move the editor under the caret.
    element.style.minHeight = outdated ? element.style.getPropertyValue('--last-height') : '';
    const resizing = new ResizeObserver(() => {
      setOverflows(element.scrollHeight > element.clientHeight + 1);
      if (!outdated) element.style.setProperty('--last-height', `${element.getBoundingClientRect().height}px`);
    });
    resizing.observe(element);
    return () => resizing.disconnect();
  }, [topics, outdated]);

  return (
    <section className={classes('verdict', isExpanded && 'expanded')} aria-label="Verdict">
      <ul ref={list} className="plain-list" onMouseLeave={() => hoverLines()}>
        {topics.slice(0, MAX_TOPICS).map((topic) => (
          <TopicRow key={topic.key} topic={topic} />
        ))}
        {topics.length > MAX_TOPICS && (
          <li>
            <Link text={`${topics.length - MAX_TOPICS} more`} hint="Show every loop" evidence={{ pane: 'loops' }} />
          </li>
        )}
      </ul>
      {isForced && <Badge tone="bad">Wrong on purpose</Badge>}
      {(overflows || isExpanded) && (
        <Button
          icon={isExpanded ? ChevronUp : ChevronDown}
          aria-expanded={isExpanded}
          onClick={() => setExpanded(!isExpanded)}
        >
          {isExpanded ? 'Show less' : topics.length > 1 ? `Show all ${topics.length}` : 'Show all'}
        </Button>
      )}
    </section>
  );
}

function withoutResult({ outline, outdated }: Pick<Results, 'outline' | 'outdated'>): Topic {
  const say = (tone: Sentence['tone'], ...parts: Sentence['parts']): Topic => ({
    key: 'source',
    title: 'Source',
    lines: [],
    sentences: [{ tone, parts, targets: [] }],
  });
  if (outdated === 'stopped') return say('muted', 'Compiling was stopped.');
  if (outdated === 'no-clang') {
    return say(
      'muted',
      'This needs clang, which is not loaded yet. See ',
      { text: 'Source', hint: 'Show it', evidence: { pane: 'source' } },
      '.',
    );
  }
  const error = outline?.diagnostics.find(({ severity }) => severity === 'error');
  if (!error)
    return say('muted', outline ? 'No function yet. Paste some code, drop a file, or open an example.' : 'Compiling…');
  const evidence = { problem: error };
  return say(
    'bad',
    { text: `Line ${error.line} is wrong`, hint: 'Go to it', evidence, isOutcome: true },
    `: ${error.message}`,
  );
}

function TopicRow({ topic: { title, detail, lines, sentences } }: { topic: Topic }): ReactNode {
  return (
    <li>
      <div className="verdict-topic" onPointerMove={() => hoverLines(lines)} onPointerLeave={() => hoverLines()}>
        {title}
        {detail && (
          <>
            , <Link text={detail} hint="Show it in the source" evidence={{ pane: 'source', lines }} />
          </>
        )}
      </div>
      <div className="verdict-sentences">
        {sentences.map((sentence) => (
          <SentenceText key={sentence.targets.join() || textOf(sentence)} sentence={sentence} lines={lines} />
        ))}
      </div>
    </li>
  );
}

function SentenceText({ sentence, lines }: { sentence: Sentence; lines: readonly number[] }): ReactNode {
  const { tone, parts, targets, fix } = sentence;
  const Icon = icons[tone];
  const names = targets.map((target, index) => (
    <Fragment key={target}>
      {index > 0 && (index === targets.length - 1 ? ' and ' : ', ')}
      <Link
        text={targetTitle(target)}
        hint={`Show the assembly for ${target}`}
        evidence={{ target, lines, pane: 'assembly' }}
      />
    </Fragment>
  ));
  return (
    <p data-tone={tone}>
      <Icon />
      {parts.map((part, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a part is nothing but its place
        <Fragment key={index}>
          {part === TARGETS ? names : typeof part === 'string' ? <Prose text={part} /> : <Link {...part} />}
        </Fragment>
      ))}{' '}
      {fix && <FixButton fix={fix} />}
    </p>
  );
}

function Link({ text, hint, evidence, isOutcome }: Phrase): ReactNode {
  return (
    <button
      type="button"
      className={classes('verdict-link', isOutcome && 'outcome')}
      title={hint}
      onClick={() => show(evidence)}
    >
      {text}
    </button>
  );
}

function show({ target, stage, lines, loop, timedLoop, perspective, pane, problem, isAdvice }: Evidence): void {
  if (isAdvice) commands.gettingIr.run();
  if (problem) goToProblem(problem);
  if (target) focusTarget(target);
  if (stage) selectStage(stage);
  if (loop) setPaneState('loops', { loop, target });
  if (timedLoop) chooseTimedLoop(timedLoop);
  if (perspective && !isSpare() && perspective !== perspectiveOf(useDocument.getState()).id)
    showPerspective(perspective);
  if (pane) showPane(pane);
  if (lines?.length) followLines(lines);
}
