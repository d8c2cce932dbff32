/** What happened to the function on screen, in a sentence for each loop and target. */
import { cyclesText } from '../../compiler/pipeline/cycles/format';
import type { LoopRow, LoopVerdict } from '../../worker/loop-table';
import type {
  Compilation,
  Diagnostic,
  Fix,
  FunctionResult,
  MarkedResult,
  Remark,
  SwapTally,
} from '../../worker/protocol';
import type { LoopCycles, Speeds } from '../../worker/speeds';
import { mainLoopAt } from '../panes/cycles/main-loop';
import { fixForTest, lanesText, makerOf } from '../panes/loops/glance';
import { counted } from '../ui/controls';

/** Where a phrase leads. Each field that is present is brought into view. */
export interface Evidence {
  readonly target?: string;
  readonly stage?: string;
  readonly lines?: readonly number[];
  /** The key of a row of the Loops pane. */
  readonly loop?: string;
  /** The label of a loop of the Cycles pane. */
  readonly timedLoop?: string;
  readonly perspective?: string;
  readonly pane?: string;
  /** The advice on getting IR out of a compiler. */
  readonly isAdvice?: boolean;
  /** The caret goes there. */
  readonly problem?: Diagnostic;
}

export interface Phrase {
  readonly text: string;
  /** Its tooltip. */
  readonly hint: string;
  readonly evidence: Evidence;
  readonly isOutcome?: boolean;
}

/** Stands for the names of the sentence's targets. */
export const TARGETS = Symbol('targets');

export interface Sentence {
  readonly tone: 'good' | 'warn' | 'bad' | 'muted';
  readonly parts: readonly (string | Phrase | typeof TARGETS)[];
  readonly fix?: Fix;
  /** All that it is true of. */
  readonly targets: readonly string[];
}

export interface Topic {
  readonly key: string;
  readonly title: string;
  readonly detail?: string;
  /** Source lines. */
  readonly lines: readonly number[];
  readonly sentences: readonly Sentence[];
}

/** These say that there is nothing to do, rather than that something is in the way. */
const IDLE: Readonly<Record<string, string>> = {
  'outer-loop': 'An outer loop',
  'already-vector': 'Already vector code',
  disabled: 'Left alone',
  fused: 'Fused',
};

/** The remarks that tell of a loop that is gone before the vectoriser sees it. */
const isLoopGone = ({ pass, code }: Remark) =>
  (pass === 'early-unroll' && code === 'fully-unrolled') ||
  code === 'empty-loop' ||
  code === 'one-trip' ||
  pass === 'loop-idiom';

/** Loops with nothing to do come last. `speeds` arrive a moment after the compilation. */
export function topicsOf(compilation: Compilation, speeds: readonly Speeds[] = []): Topic[] {
  const { results, loops, swaps, stages, settings, function: name } = compilation;
  const focus = results.find(({ target }) => target === settings.target);
  if (!focus) return [];
  const whole = (key: string, sentences: Sentence[]): Topic[] =>
    sentences.length > 0 ? [{ key, title: 'Function', lines: [focus.line], sentences: merged(sentences) }] : [];

  const failures = whole('failures', results.flatMap(failureSentence));
  const ofLoops = loops.map((row) => loopTopic(row, results, speeds));
  const gone = focus.remarks.filter(isLoopGone).map(goneTopic);
  const isOn = stages.some((stage) => stage.name === 'vectorize' && stage.status !== 'off');
  const hasNothing = ofLoops.length + gone.length + failures.length === 0;
  const isIdle = ({ sentences }: Topic) => sentences.every(({ tone }) => tone === 'muted');
  return [
    ...failures,
    ...(hasNothing ? whole(`${name}`, [withSpeed(withoutVerdicts(focus, isOn), speeds)]) : []),
    ...ofLoops.filter((topic) => !isIdle(topic)),
    ...packedTopic(results),
    ...(swaps.length > 0 ? [{ key: 'swaps', title: 'Swaps', lines: [], sentences: swaps.map(swapSentence) }] : []),
    ...ofLoops.filter(isIdle),
    ...gone,
  ];
}

export function textOf({ parts }: Sentence, targets = ''): string {
  return parts.map((part) => (part === TARGETS ? targets : typeof part === 'string' ? part : part.text)).join('');
}

/** Targets of which the same is said share one sentence. */
function merged(sentences: readonly Sentence[]): Sentence[] {
  const byText = new Map<string, Sentence>();
  for (const sentence of sentences) {
    const text = textOf(sentence) + sentence.fix?.title;
    const first = byText.get(text);
    byText.set(text, first ? { ...first, targets: [...first.targets, ...sentence.targets] } : sentence);
  }
  return [...byText.values()];
}

function outcome(text: string, hint: string, evidence: Evidence): Phrase {
  return { text, hint, evidence, isOutcome: true };
}

function failureSentence({ compiled, diagnostics, target }: FunctionResult): Sentence[] {
  const error = diagnostics.find(({ severity }) => severity === 'error');
  if (compiled || !error) return [];
  const what = outcome('Not compiled', `Go to line ${error.line}`, { problem: error });
  return [{ tone: 'bad', targets: [target], parts: [what, ' for ', TARGETS, `. ${error.message}`] }];
}

/** The vectoriser may be off, or may have met only cycles that are no loops to it. */
function withoutVerdicts(result: MarkedResult, isOn: boolean): Sentence {
  if (!isOn && result.assembly.some(({ loop }) => loop)) return offSentence(result);
  const refusal = result.remarks.find(({ pass, kind }) => pass === 'vectorize' && kind === 'missed');
  if (!refusal) return noLoopSentence(result);
  const what = outcome('Not vectorised', 'Show it in the source', { pane: 'source', lines: [refusal.line] });
  return { tone: 'warn', targets: [result.target], parts: [what, `. ${refusal.message}`] };
}

function noLoopSentence({ target, assembly }: FunctionResult): Sentence {
  const count = counted(assembly.filter(({ id }) => id !== undefined).length, 'instruction');
  const size = { text: count, hint: 'Show the assembly', evidence: { pane: 'assembly' } };
  const what = outcome('No loop', 'Show the control flow', { pane: 'control-flow' });
  return {
    tone: 'muted',
    targets: [target],
    parts: [what, ' to vectorise. It compiles to ', size, ' on ', TARGETS, '.'],
  };
}

function offSentence({ target }: FunctionResult): Sentence {
  return {
    tone: 'warn',
    targets: [target],
    parts: [outcome('Not vectorised', 'Show the passes', { pane: 'passes' }), ', because the pass vectorize is off.'],
    fix: { kind: 'enable-pass', pass: 'vectorize', title: 'Switch on vectorize' },
  };
}

function goneTopic({ pass, line, message }: Remark, index: number): Topic {
  const what = outcome('No longer a loop', `Show what ${pass} changed`, { stage: pass, pane: 'diff' });
  const sentences = [{ tone: 'muted', targets: [], parts: [what, `. ${message}`] } as const];
  return { key: `gone ${index}`, title: 'Loop', detail: `line ${line}`, lines: [line], sentences };
}

function packedTopic(results: readonly FunctionResult[]): Topic[] {
  const sentences = results.flatMap(({ target, counters }): Sentence[] => {
    const stores = counters.slp?.storesPacked;
    if (!stores) return [];
    const what = outcome('Packed', 'Show what slp changed', { target, stage: 'slp', pane: 'diff' });
    return [
      {
        tone: 'good',
        targets: [target],
        parts: [what, ' on ', TARGETS, `: ${stores} scalar stores became vector ones.`],
      },
    ];
  });
  const first = results.flatMap(({ remarks }) => remarks).find(({ pass, code }) => pass === 'slp' && code === 'packed');
  if (!first) return [];
  return [
    { key: 'packed', title: 'Stores', detail: `line ${first.line}`, lines: [first.line], sentences: merged(sentences) },
  ];
}

/** Adds the cycles of the loop with these lines, or else of the only loop. Those of several targets would differ. */
function withSpeed(sentence: Sentence, all: readonly Speeds[], lines?: readonly number[]): Sentence {
  const [target, other] = sentence.targets;
  const speeds = all.find((each) => each.target === target);
  const loop = other ? undefined : mainLoopAt(speeds, lines);
  if (!speeds || !loop) return sentence;
  const { cycles, elements, bound, label } = loop;
  const phrase = {
    text: cyclesText(cycles / elements),
    hint: `On ${speeds.cpu.title}. ${bound}`,
    evidence: { target, timedLoop: label, perspective: 'speed', pane: 'cycles' },
  };
  return { ...sentence, parts: [...sentence.parts, ' It takes ', phrase, ' an element.'] };
}

function loopTopic(row: LoopRow, results: readonly FunctionResult[], speeds: readonly Speeds[]): Topic {
  const lines = row.lines.map((line) => line + results[0].line);
  const sentences = results.flatMap((result) => {
    const verdict = row.verdicts[result.target];
    if (!verdict) return [];
    const details = { target: result.target, loop: row.key, pane: 'loops' };
    const timed = mainLoopAt(
      speeds.find(({ target }) => target === result.target),
      row.lines,
    );
    return verdict.chosen
      ? successSentence(verdict, verdict.chosen, result, details, timed)
      : refusalSentence(verdict, result, details);
  });
  const via = row.inlinedAt === undefined ? '' : ` via ${results[0].line + row.inlinedAt}`;
  return {
    key: row.key,
    title: 'Loop',
    detail: `line ${lines[0]}${via}`,
    lines,
    sentences: withEachFixOnce(merged(sentences)).map((sentence) => withSpeed(sentence, speeds, row.lines)),
  };
}

/** One edit that helps on several targets follows the last of them. */
function withEachFixOnce(sentences: readonly Sentence[]): Sentence[] {
  const titles = sentences.map(({ fix }) => fix?.title);
  return sentences.map((sentence, index) =>
    titles.includes(titles[index], index + 1) ? { ...sentence, fix: undefined } : sentence,
  );
}

function successSentence(
  { scalarCost = 0, lines }: LoopVerdict,
  chosen: NonNullable<LoopVerdict['chosen']>,
  { target, remarks, line }: FunctionResult,
  details: Evidence,
  timed: LoopCycles | undefined,
): Sentence {
  // Until the final code is timed, the vectoriser's own prices stand in.
  const gain = Math.round(10 * (timed?.gain ?? scalarCost / chosen.cost)) / 10;
  const stage = makerOf(chosen);
  const tests = chosen.runTimeTests;
  const testPhrase = { text: counted(tests.length, 'run-time test'), hint: tests.join('; '), evidence: details };
  return {
    tone: gain > 1 ? 'good' : 'warn',
    targets: [target],
    parts: [
      outcome('Vectorised', `Show what ${stage} changed`, { target, stage, pane: 'diff' }),
      ' on ',
      TARGETS,
      ' with ',
      {
        text: lanesText(chosen),
        hint: 'Watch the lanes run',
        evidence: { target, stage, perspective: 'lanes', pane: 'lanes' },
      },
      ', for ',
      {
        text: gain > 1 ? `an estimated gain of ${gain}×` : 'no estimated gain',
        hint: 'Over the scalar loop. Show the choices that were priced',
        evidence: details,
      },
      ...(tests.length > 0 ? [', behind ', testPhrase] : []),
      '.',
    ],
    fix: tests.map((test) => fixForTest(test, remarks, line + lines[0])).find(Boolean),
  };
}

function refusalSentence(
  { obstacles }: LoopVerdict,
  { target, remarks, line }: FunctionResult,
  details: Evidence,
): Sentence {
  const [first] = obstacles;
  const targets = [target];
  if (Object.hasOwn(IDLE, first.code)) {
    const what = outcome(IDLE[first.code], 'Show the details', details);
    const advice = { text: 'Get scalar IR', hint: 'Show the commands', evidence: { isAdvice: true } };
    const endings: Record<string, Sentence['parts']> = {
      'outer-loop': [': it is not the one to have the lanes.'],
      'already-vector': [', as it came. ', advice, ' to watch a loop being vectorised.'],
    };
    return { tone: 'muted', targets, parts: [what, ...(endings[first.code] ?? [`. ${first.message}`])] };
  }
  const all = obstacles.map(({ message, lines }) => ({
    message,
    line: line + lines[0],
    fix: remarks.find((remark) => remark.line === line + lines[0] && remark.message.startsWith(message))?.fix,
  }));
  // A button would promise too much while something that no edit lifts is in the way too.
  const chief = all.find(({ fix }) => !fix) ?? all[0];
  const place = {
    text: `line ${chief.line}`,
    hint: 'Show it in the source',
    evidence: { pane: 'source', lines: [chief.line] },
  };
  const more = { text: `${counted(all.length - 1, 'more obstacle')}`, hint: 'List them all', evidence: details };
  return {
    tone: 'warn',
    targets,
    parts: [
      outcome('Not vectorised', 'Show the details', details),
      ' on ',
      TARGETS,
      ', because of ',
      place,
      `. ${chief.message}`,
      ...(all.length > 1 ? [' ', more, '.'] : []),
    ],
    fix: chief.fix,
  };
}

function swapSentence({ target, before, left, leftInLoops }: SwapTally): Sentence {
  const webs = { target, pane: 'swap-webs' };
  const targets = [target];
  if (leftInLoops === undefined) {
    return {
      tone: 'warn',
      targets,
      parts: [
        outcome(`${counted(left, 'swap')} left`, 'Show the swap webs', webs),
        ' on ',
        TARGETS,
        ', because the pass swap-removal is off.',
      ],
      fix: { kind: 'enable-pass', pass: 'swap-removal', title: 'Switch on swap-removal' },
    };
  }
  const removed = before - left;
  const count =
    left > 0
      ? `${Math.max(removed, 0)} of ${counted(before, 'swap')}`
      : before > 1
        ? `All ${before} swaps`
        : 'Its one swap';
  const inLoops =
    leftInLoops === 0 ? 'outside any loop' : leftInLoops === left ? 'in a loop' : `${leftInLoops} of them in a loop`;
  const diff = {
    text: 'exchange a vector’s halves',
    hint: 'Show what swap-removal changed',
    evidence: { target, stage: 'swap-removal', pane: 'diff' },
  };
  const staying = { text: `${left} ${left === 1 ? 'stays' : 'stay'}`, hint: 'Show why', evidence: webs };
  return {
    tone: leftInLoops > 0 ? 'warn' : removed > 0 ? 'good' : 'muted',
    targets,
    parts: [
      outcome(`${count} removed`, 'Show the swap webs', webs),
      ' on ',
      TARGETS,
      ', whose loads and stores ',
      diff,
      ...(left > 0 ? ['. ', staying, `, ${inLoops}.`] : ['.']),
    ],
  };
}
