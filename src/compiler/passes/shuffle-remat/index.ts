/**
 * Turns lane-by-lane copies between vectors back into one `shufflevector`.
 *
 *   insertelement (insertelement poison, %a[1], 0), %b[0], 1   =>   shufflevector %a, %b, <1, 2>
 *
 * The chain may start from any vector, go in any order, and leave out or overwrite lanes. After Subzero.
 */
import { dominatorsOf } from '../../analysis/dominators';
import { Builder } from '../../ir/builder';
import { undef } from '../../ir/constants';
import { eraseDeadTree } from '../../ir/effects';
import { mergeOrigins } from '../../ir/origin';
import { mention } from '../../ir/printer';
import { isScalable, laneCount } from '../../ir/types';
import { asOpcode, type Instruction, type Value } from '../../ir/values';
import type { FunctionPass, PassContext } from '../pass';
import { type ChainLane, constantLane, earliestSource, readChain } from './chain';

interface Refusal {
  readonly at: Instruction | undefined;
  readonly code: string;
  readonly message: string;
}

function isChainEnd(insert: Instruction): boolean {
  const next = insert.hasOneUse ? insert.firstUse?.user : undefined;
  return next?.opcode !== 'insertelement' || constantLane(next) === undefined;
}

const isUndefLane = (lane: ChainLane) => lane.kind === 'vector' && lane.vector.kind === 'undef';

/** The shuffle's operands, in the order of the lanes that first use them. */
function chooseSources(lanes: readonly ChainLane[]): Value[] | Refusal {
  const sources: Value[] = [];
  for (const [index, lane] of lanes.entries()) {
    if (lane.kind !== 'vector' || isUndefLane(lane) || sources.includes(lane.vector)) continue;
    const { vector, insert } = lane;
    const [first, second] = sources;
    if (second) {
      const message = `Lane ${index} comes from a third source, ${mention(vector)}, after ${mention(first)} and ${mention(second)}. A shufflevector has two operands.`;
      return { at: insert, code: 'third-source', message };
    }
    if (first && first.type !== vector.type) {
      const message = `${mention(first)} is a ${first.type.text} and ${mention(vector)} is a ${vector.type.text}. The operands of a shufflevector have one type.`;
      return { at: insert, code: 'different-lengths', message };
    }
    sources.push(vector);
  }
  return sources;
}

function maskOf(lanes: readonly ChainLane[], sources: readonly Value[]): number[] {
  const count = laneCount(sources[0].type);
  return lanes.map((lane, index) => {
    if (lane.kind !== 'vector') return -1;
    if (isUndefLane(lane)) return sources.length === 1 ? count + (index % count) : -1;
    return sources.indexOf(lane.vector) * count + lane.lane;
  });
}

/**
 * An undef lane may be anything but poison, which any lane of a source might be. So it comes from an undef operand,
 * or, if the sources leave no room for one, is a frozen poison lane.
 */
function buildShuffle(b: Builder, [first, second]: readonly Value[], mask: number[], hasUndef: boolean): Value {
  if (!hasUndef) return b.shuffle(first, second, mask);
  return second ? b.freeze(b.shuffle(first, second, mask)) : b.shuffle(first, undef(first.type), mask);
}

/** Why a chain with too few moved lanes to pay for a shuffle is left, if it looked like one at all. */
function explainScalars(lanes: readonly ChainLane[], moved: number): Refusal | undefined {
  for (const [index, lane] of lanes.entries()) {
    if (lane.kind !== 'scalar') continue;
    const extract = asOpcode(lane.scalar, 'extractelement');
    if (extract && extract.operands[1].kind !== 'int') {
      const message = `Lane ${index} is extracted at the index ${mention(extract.operands[1])}. A shuffle's mask is constant.`;
      return { at: extract, code: 'variable-lane', message };
    }
    if (moved > 0) {
      const message = `Lane ${index} is the scalar ${mention(lane.scalar)}, and only one lane comes from a vector.`;
      return { at: lane.insert, code: 'not-an-extract', message };
    }
  }
  return undefined;
}

function rematerialise(last: Instruction, { remarks, count }: PassContext): Refusal | undefined {
  if (constantLane(last) === undefined) {
    const [, scalar, index] = last.operands;
    if (index.kind === 'int' || !asOpcode(scalar, 'extractelement')) return undefined;
    const message = `The lane is inserted at the index ${mention(index)}. A shuffle's mask is constant.`;
    return { at: last, code: 'variable-lane', message };
  }
  const direct = readChain(last);
  const moved = direct.filter((lane) => lane.kind === 'vector' && lane.insert).length;
  if (moved < (direct.some(({ kind }) => kind === 'scalar') ? 2 : 1)) return explainScalars(direct, moved);

  let lanes = direct.map(earliestSource);
  let sources = chooseSources(lanes);
  if ('code' in sources || sources.length === 0) {
    lanes = direct;
    sources = chooseSources(direct);
  }
  if ('code' in sources) return sources;
  if (sources.length === 0) return undefined;

  const b = Builder.before(last);
  const mask = maskOf(lanes, sources);
  let result = buildShuffle(b, sources, mask, lanes.some(isUndefLane));
  for (const [index, lane] of lanes.entries()) {
    if (lane.kind === 'scalar') result = b.insertElement(result, lane.scalar, index);
  }
  const spelled = mask.map((index) => (index < 0 ? 'poison' : index)).join(', ');
  remarks.applied(
    last,
    'shuffle',
    `The chain is one shuffle of ${sources.map(mention).join(' and ')}, with the mask <${spelled}>.`,
  );
  count('shufflesFormed');

  const operands = last.operands.slice();
  last.replaceWith(result);
  const replacement = result as Instruction;
  const inherit = ({ origin }: Instruction) => {
    replacement.origin = mergeOrigins(replacement.origin, origin);
  };
  for (const operand of operands) count('instructionsErased', eraseDeadTree(operand, inherit));
  return undefined;
}

export const shuffleRemat: FunctionPass = {
  name: 'shuffle-remat',
  description: 'Turns chains of extractelement and insertelement into one shufflevector.',
  after: 'Subzero',
  counters: {
    shufflesFormed: 'Chains that became a shuffle.',
    instructionsErased: 'Inserts and extracts that the shuffles made needless.',
  },
  remarkCodes: {
    shuffle: 'A chain of inserts became one shuffle.',
    'third-source': 'The lanes come from more than two vectors.',
    'different-lengths': 'The two source vectors have different numbers of lanes.',
    'variable-lane': 'A lane is chosen at run time.',
    'not-an-extract': 'The chain inserts scalars, and moves too few lanes for a shuffle to pay.',
  },
  run(fn, context) {
    // Last first: a chain that an extract reads in the middle is then replaced whole.
    for (const insert of fn.findAll('insertelement').reverse()) {
      if (
        !insert.parent ||
        !dominatorsOf(fn).isReachable(insert.parent) ||
        isScalable(insert.type) ||
        !isChainEnd(insert)
      )
        continue;
      const refusal = rematerialise(insert, context);
      if (refusal) context.remarks.missed(refusal.at ?? insert, refusal.code, refusal.message);
    }
  },
};
