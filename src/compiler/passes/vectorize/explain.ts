/** The verdict on one loop, as remarks and as data for the page. */

import { ONLY_ZERO } from '../../analysis/dependence';
import type { Loop } from '../../analysis/loops';
import { isFromC, outermost } from '../../ir/origin';
import { mention, printInstruction } from '../../ir/printer';
import { anchorOf, loopLabel, type Obstacle } from '../loops';
import { suggestNoalias } from '../loops/suggest-noalias';
import { suggestWiderCounter } from '../loops/suggest-wider-counter';
import type { PassContext, Suggestion } from '../pass';
import type { LoopFacts } from './analyse';
import type { Decision, VectorPlan } from './plan';
import type { Peeling } from './skeleton/peel';
import type { Technique } from './techniques';
import type { Candidate, GovernedBlock, LoopVerdict } from './verdict';

/** The techniques that no recipe for a carried value names. */
const IDIOMS: Partial<Record<Technique, string>> = {
  'early-exits': 'early exit',
  reorder: 'reordered accesses',
  'split-range': 'split range',
  'table-lookups': 'table lookup',
  'invariant-division': 'reciprocal',
  maths: 'inline maths',
};

const NO_WRAP = 'no index wraps around';

const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
const lanesText = ({ lanes, scalable }: Candidate): string =>
  `${scalable ? 'vscale × ' : ''}${lanes} lane${lanes === 1 && !scalable ? '' : 's'}`;

export function identify(loop: Loop): Pick<LoopVerdict, 'loop' | 'lines' | 'depth' | 'inlinedAt'> {
  const { origin } = anchorOf(loop);
  const inlinedAt = origin.inlinedAt && outermost(origin).lines[0];
  return { loop: loopLabel(loop), lines: origin.lines, depth: loop.depth, inlinedAt };
}

/** These say that there is nothing to do, rather than that something is in the way. */
const NOT_MISSED = new Set(['outer-loop', 'already-vector', 'disabled', 'fused']);

export function explainRefusal(
  { remarks, explain }: PassContext,
  loop: Loop,
  all: readonly (Obstacle & { readonly suggestion?: Suggestion | undefined })[],
  decision?: Decision,
): void {
  const obstacles = all.filter(
    (one, index) => all.findIndex(({ at, message }) => at === one.at && message === one.message) === index,
  );
  for (const { at, code, message, suggestion } of obstacles) {
    if (NOT_MISSED.has(code)) remarks.note(at, code, message);
    else remarks.missed(at, code, message, suggestion);
  }
  explain('loopVerdict', () => ({
    ...identify(loop),
    summary: obstacles[0].message,
    obstacles: obstacles.map(({ at, code, message }) => ({ code, message, lines: at.origin.lines })),
    ...(decision?.scalarCost !== undefined && { scalarCost: decision.scalarCost }),
    candidates: decision?.candidates ?? [],
    ruledOut: decision?.ruledOut ?? [],
  }));
}

export function explainSuccess(
  { remarks, explain }: PassContext,
  facts: LoopFacts,
  { scalarCost = 0, candidates, ruledOut = [] }: Decision,
  { chosen, shapes, idioms: found, uses }: VectorPlan,
  peeling: Peeling | undefined,
  proviso: string,
): void {
  const { control, dependences, assumptions, carried, streams, exits, keepsLastIteration } = facts;
  const at = anchorOf(control.loop);
  const [{ unroll }, rest] = shapes;
  const { lanes, unroll: copies, predicated } = rest ?? shapes[0];
  const fillsVectors = exits.limits[0]?.dividedExactly(BigInt(lanes * copies)) !== undefined;
  const hasScalarTail = !predicated && (keepsLastIteration || peeling !== undefined || !fillsVectors);
  const runTimeTests = dependences.tests
    .map(({ description }) => description)
    .concat([
      ...new Set(assumptions.map(({ format }) => (format === ONLY_ZERO ? 'each variable stride is 1' : NO_WRAP))),
    ]);
  const idioms = [
    ...new Set([
      ...found,
      ...carried.map(({ name }) => name),
      ...uses.flatMap(({ technique }) => IDIOMS[technique] ?? []),
      ...streams.flatMap(({ kind, stride }) => (kind === 'strided' ? [`stride ${stride}`] : [])),
      ...(control.branches.length > 0 ? ['branches as masks'] : []),
    ]),
  ];
  const sentences = [
    `Vectorised${chosen.mode === 'predicated' ? ' under a predicate' : ''} with ${lanesText(chosen)}, ${unroll > 1 ? `unrolled ${unroll} times` : 'not unrolled'}.`,
    `An iteration takes ${chosen.cost} cycles, against ${scalarCost} in the scalar loop.`,
    chosen.group && explainGroup(chosen, candidates, scalarCost),
    rest?.predicated && 'What is left runs under a mask, with no scalar loop.',
    rest && !rest.predicated && `A second loop of ${rest.lanes} lanes takes most of what is left.`,
    dependences.maxLanes < 64 && `A dependence allows at most ${dependences.maxLanes} lanes.`,
    idioms.length > 0 && `Uses: ${idioms.join(', ')}.`,
    runTimeTests.length > 0 && `${plural(runTimeTests.length, 'run-time test')}: ${runTimeTests.join('; ')}.`,
  ];
  const summary = sentences.filter(Boolean).join(' ') + proviso;
  remarks.applied(at, 'vectorised', summary);
  for (const use of uses) remarks.applied(use.at, use.technique, use.message);

  if (peeling) {
    const message =
      peeling.kind === 'static'
        ? `${plural(peeling.most, 'scalar iteration')} first, which aligns the most accesses.`
        : `Up to ${plural(peeling.most, 'scalar iteration')} first, until ${mention(peeling.access.pointer)} is aligned to ${peeling.bytes} bytes.`;
    remarks.applied(at, 'peeled', `The loop runs ${message[0].toLowerCase()}${message.slice(1)}`);
  }
  for (const { first, second, description } of dependences.tests) {
    const [written, other] = second.isWrite ? [second, first] : [first, second];
    const suggestion = suggestNoalias(written.instruction, other.instruction);
    const message = `The vector loop runs only if ${description}. Otherwise the scalar loop does all the work.`;
    if (suggestion) remarks.missed(written.instruction, 'run-time-test', message, suggestion);
    else remarks.note(written.instruction, 'run-time-test', message);
  }
  if (runTimeTests.includes(NO_WRAP) && isFromC(at.origin)) {
    const indices = streams.map(({ lowest }) => lowest.pointer);
    const message = `The vector loop runs only if ${NO_WRAP}. Otherwise the scalar loop does all the work.`;
    const suggestion = suggestWiderCounter(indices, control.loop);
    if (suggestion) remarks.missed(at, 'run-time-test', message, suggestion);
    else remarks.note(at, 'run-time-test', message);
  }

  explain('loopVerdict', () => ({
    ...identify(control.loop),
    summary,
    obstacles: [],
    scalarCost,
    candidates,
    ruledOut,
    chosen: {
      ...chosen,
      unroll,
      hasScalarTail,
      idioms,
      techniques: [...new Set(uses.map(({ message }) => message))],
      runTimeTests,
      blocks: governedBlocks(facts, chosen.mode === 'predicated'),
    },
  }));
}

function governedBlocks({ control }: LoopFacts, isPredicated: boolean): GovernedBlock[] {
  if (!isPredicated && control.branches.length === 0) return [];
  return control.loop.blocks.map((block) => ({
    name: mention(block),
    predicate: [isPredicated ? 'active' : '', control.describe(block)].filter(Boolean).join(' ∧ ') || 'every lane',
    instructions: block.instructions().map((instruction) => ({
      text: printInstruction(instruction).replace(/(, !\w[\w.]* !(\d+|\{.*))+$/, ''),
      lines: instruction.origin.lines,
    })),
  }));
}

function explainGroup({ group = 1, cost }: Candidate, candidates: readonly Candidate[], scalarCost = 0): string {
  const longer = candidates.find((other) => other.group === 2 * group);
  const size =
    group > 1
      ? `A vector is a group of ${group} registers (LMUL ${group})`
      : 'A vector is one register at most (LMUL 1)';
  const reason = longer ? `; with ${2 * group}: ${longer.lost}` : candidates.length > 1 ? ', which is the most' : '';
  const gain = cost < scalarCost ? '' : 'That is no gain on this processor, but it runs far fewer instructions. ';
  return `${gain}Each trip asks vsetvli for its lanes. ${size}${reason}.`;
}
