/** Puts what LLVM did with each loop beside what we did. */
import type { LlvmFindings, StagedRemark } from '../../worker/llvm-findings';
import type { Compilation } from '../../worker/protocol';
import { counted } from '../ui/controls';
import type { Evidence, Phrase, Sentence, Topic } from '../verdict/sentences';
import { lanesInWords, placeOf, stageName } from './words';

const VECTORISED = /^vectorized .*width: ((?:vscale x )?\d+)(?:, interleaved count: (\d+))?/;
const REFUSED = /^loop not vectorized|vectorization is not beneficial|^interleaved loop/;
/** It follows the reasons, and ends what LLVM says of a loop. */
const LAST_WORD = /^(vectorized|interleaved) |^loop not vectorized( \(|$)/;

/** The vectoriser's remarks, a list for each loop. */
function byLoop(remarks: readonly StagedRemark[]): StagedRemark[][] {
  const groups: StagedRemark[][] = [];
  for (const remark of remarks.filter(({ pass }) => pass === 'loop-vectorize')) {
    const last = groups.at(-1)?.at(-1);
    const isElsewhere =
      last?.loop && remark.loop ? last.loop !== remark.loop : last?.kind === 'missed' && last.line !== remark.line;
    if (!last || isElsewhere || LAST_WORD.test(last.message)) groups.push([remark]);
    else groups[groups.length - 1].push(remark);
  }
  return groups;
}

const outcome = (text: string, hint: string, evidence: Evidence): Phrase => ({ text, hint, evidence, isOutcome: true });
const said = (tone: Sentence['tone'], ...parts: Sentence['parts']): Sentence => ({ tone, parts, targets: [] });
const diffOf = (stage: string): Evidence => ({ stage, pane: 'diff' });

function sentenceOn(remarks: readonly StagedRemark[]): Sentence | undefined {
  const { message, stage } = remarks[remarks.length - 1];
  const [, lanes, copies = '1'] = VECTORISED.exec(message) ?? [];
  if (lanes) {
    const what = stage
      ? outcome('Vectorised', 'Show what its vectoriser changed', diffOf(stage))
      : outcome('Vectorised', 'Show its remarks', { pane: 'remarks' });
    return said(
      'good',
      'LLVM: ',
      what,
      ` with ${lanesInWords(lanes)}${copies === '1' ? '' : `, interleaved ${copies} times`}.`,
    );
  }
  const refusals = remarks.filter((remark) => REFUSED.test(remark.message));
  if (refusals.length === 0) return undefined;
  // The rest of a reason is advice on pragmas, which Remarks has.
  const reason = refusals[0].message.replace(/^loop not vectorized:? ?/, '').split(/[.;] |\.$/)[0];
  return said(
    'warn',
    'LLVM: ',
    outcome('Not vectorised', 'Show its remarks', { pane: 'remarks' }),
    reason ? `: ${reason}.` : '.',
  );
}

function vectoriserSentence({ stage, hadLoops, lanes }: NonNullable<LlvmFindings['vectoriser']>): Sentence[] {
  const hint = `Show what ${stageName(stage)} changed`;
  if (lanes.length === 0)
    return hadLoops ? [said('warn', outcome('No loop vectorised', hint, diffOf(stage)), '.')] : [];
  const made = lanes.length === 1 ? 'a loop' : `${lanes.length} loops`;
  const widths = [...new Set(lanes)].map(lanesInWords).join(' and of ');
  return [said('good', outcome('Vectorised', hint, diffOf(stage)), `, into ${made} of ${widths}.`)];
}

function dumpTopic({ stages }: Compilation, from: string, sentences: readonly Sentence[]): Topic {
  const passes = stages.filter(({ provider }) => provider).slice(1);
  const changed = passes.filter(({ status }) => status === 'changed').length;
  const count = {
    text: `${changed} of ${counted(passes.length, 'stage')}`,
    hint: 'List them',
    evidence: { pane: 'passes' },
  };
  const both = {
    text: 'both results',
    hint: 'Show them side by side',
    evidence: { perspective: 'llvm', pane: 'side-by-side' },
  };
  const start = from === stages[0].key ? 'the start' : `\`${stageName(from)}\``;
  const summary = said('muted', count, ` changed the function. Lanewise goes on from ${start}: see `, both, '.');
  return { key: 'llvm', title: 'LLVM', lines: [], sentences: [...sentences, summary] };
}

export function withLlvmVerdicts(
  ours: readonly Topic[],
  compilation: Compilation,
  { remarks, vectoriser }: LlvmFindings,
  caveat: string | undefined,
): Topic[] {
  const verdicts = byLoop(remarks).flatMap((group) => {
    const sentence = sentenceOn(group);
    return sentence ? { sentence, last: group[group.length - 1], loop: group.findLast(({ loop }) => loop)?.loop } : [];
  });
  const loops = ours.filter(({ title }) => title === 'Loop');
  // With no debug information, one loop on each side is still the same loop.
  const isOnlyLoop =
    loops.length === 1 && verdicts.length === 1 && !verdicts[0].loop && verdicts[0].last.at === undefined;
  const isAbout = (topic: Topic, loop: readonly number[] = []) =>
    loops.includes(topic) && (isOnlyLoop || loop.includes(topic.lines[0]));
  const distinct = (sentences: Sentence[]) => [
    ...new Map(sentences.map((each) => [JSON.stringify(each), each])).values(),
  ];

  const { continuesFrom } = compilation;
  const joined = ours.map((topic) => {
    const theirs = distinct(verdicts.flatMap(({ sentence, loop }) => (isAbout(topic, loop) ? sentence : [])));
    if (theirs.length === 0 && !continuesFrom) return topic;
    const named = topic.sentences.map((each) => ({ ...each, parts: ['Lanewise: ', ...each.parts] }));
    return { ...topic, sentences: [...named, ...theirs] };
  });
  const others = verdicts
    .filter(({ loop, last }) => last.isOwn && !ours.some((topic) => isAbout(topic, loop)))
    .map(({ sentence, last }, index): Topic => {
      const lines = last.at === undefined ? [] : [last.at];
      const place = last.at === undefined ? placeOf(last) : '';
      const detail = last.at === undefined ? undefined : `line ${last.at}`;
      return { key: `llvm ${index}`, title: place ? `Loop, ${place}` : 'Loop', detail, lines, sentences: [sentence] };
    });
  const fromDump = vectoriser && verdicts.length === 0 ? vectoriserSentence(vectoriser) : [];
  const whole = continuesFrom ? [dumpTopic(compilation, continuesFrom, fromDump)] : [];
  return [
    ...(verdicts.length === 0 ? [...whole, ...joined] : [...joined, ...others, ...whole]),
    ...(caveat ? [{ key: 'records', title: 'LLVM', lines: [], sentences: [said('muted', caveat)] }] : []),
  ];
}
