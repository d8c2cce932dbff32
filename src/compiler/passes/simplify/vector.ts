/** Rules for lanes and aggregate members. Turning a chain of inserts into a shuffle is left to `shuffle-remat`. */

import { constantMember, isConstant, poison } from '../../ir/constants';
import type { Type } from '../../ir/types';
import { elementOf, isScalable, laneCount } from '../../ir/types';
import { asOpcode, type Value } from '../../ir/values';
import { castSource, type Rule, type RuleSet } from './match';

const MAX_TRACE_STEPS = 64;

export interface LaneSource {
  readonly vector: Value;
  readonly lane: number;
  /** The lane's value, if it was inserted or is a constant. */
  readonly scalar?: Value | undefined;
}

/** Follows one lane back through inserts and shuffles, but not past another vector of type `wanted`. */
export function traceLane(start: Value, startLane: number, wanted?: Type): LaneSource {
  let vector = start;
  let lane = startLane;
  for (let steps = 0; steps < MAX_TRACE_STEPS && vector.kind === 'instruction'; steps++) {
    if (steps > 0 && vector.type === wanted) break;
    const { opcode, operands, indices } = vector;
    if (opcode === 'insertelement' && operands[2].kind === 'int') {
      if (Number(operands[2].bits) === lane) return { vector, lane, scalar: operands[1] };
      vector = operands[0];
    } else if (opcode === 'shufflevector') {
      if (indices[lane] < 0) return { vector, lane, scalar: poison(elementOf(vector.type)) };
      const count = laneCount(operands[0].type);
      vector = operands[indices[lane] < count ? 0 : 1];
      lane = indices[lane] % count;
    } else break;
  }
  return { vector, lane, scalar: isConstant(vector) ? constantMember(vector, lane) : undefined };
}

const extractFromSource: Rule = ({ operands: [vector, index] }, b) => {
  if (index.kind !== 'int' || index.bits >= laneCount(vector.type)) return undefined;
  const source = traceLane(vector, Number(index.bits));
  return source.vector === vector ? undefined : b.extractElement(source.vector, source.lane);
};

const overwrittenInsert: Rule = (insert) => {
  const earlier = asOpcode(insert.operands[0], 'insertelement');
  if (!earlier || earlier === insert || earlier.operands[2] !== insert.operands[2]) return undefined;
  insert.setOperand(0, earlier.operands[0]);
  return insert;
};

/** A shuffle that reads one vector has it on the left, and poison on the right. */
const oneSourceOnLeft: Rule = ({ operands: [left, right], indices, type }, b) => {
  if (isScalable(type)) return undefined;
  const count = laneCount(left.type);
  const sourceOf = (index: number) => (index < count ? left : right);
  const mask = indices.map((index) => (index < 0 || sourceOf(index).kind === 'poison' ? -1 : index));
  const sources = new Set(mask.filter((index) => index >= 0).map(sourceOf));
  if (sources.size !== 1) return undefined;
  const [only] = sources;
  if (only === left && right.kind === 'poison' && indices.every((index) => index < count)) return undefined;
  return b.shuffle(
    only,
    undefined,
    mask.map((index) => (index < 0 ? -1 : index % count)),
  );
};

/** Two shuffles become one when that cannot be dearer: machines have cheap forms for only some masks. */
const shuffleOfShuffle: Rule = ({ operands: [left, right], indices, type }, b) => {
  const inner = asOpcode(left, 'shufflevector');
  if (!inner || right.kind !== 'poison' || isScalable(type)) return undefined;
  const mask = indices.map((index) => inner.indices[index] ?? -1);
  const [first, second] = inner.operands;
  const count = laneCount(first.type);
  const isIdentity =
    type === first.type && [0, count].some((base) => mask.every((at, lane) => at < 0 || at === base + lane));
  const isSplat = new Set(mask.filter((index) => index >= 0)).size === 1 && type === first.type;
  const replacesBoth = inner.hasOneUse && second.kind === 'poison' && type === first.type;
  return isIdentity || isSplat || replacesBoth ? b.shuffle(first, second, mask) : undefined;
};

/** A part that takes back, lane for lane, one of the shorter vectors that a longer one was joined from. */
const partOfJoin: Rule = (shuffle) => {
  const { operands, indices, type } = shuffle;
  if (isScalable(type) || indices.length >= laneCount(operands[0].type)) return undefined;
  const wholeAt = (lane: number): Value | undefined => {
    const source = traceLane(shuffle, lane, type);
    return source.lane === lane && source.vector.type === type && source.vector !== shuffle ? source.vector : undefined;
  };
  const part = wholeAt(0);
  return part && indices.every((_, lane) => wholeAt(lane) === part) ? part : undefined;
};

/** `extractelement (bitcast x to <1 x T>), 0`. */
const extractOnlyLane: Rule = ({ operands: [vector, index], type }, b) => {
  const source = castSource(vector, 'bitcast');
  if (!source || isScalable(vector.type) || laneCount(vector.type) !== 1 || index.kind !== 'int') return undefined;
  return b.cast('bitcast', source, type);
};

const extractInsertedMember: Rule = ({ operands: [aggregate], indices }, b) => {
  const insert = asOpcode(aggregate, 'insertvalue');
  if (!insert) return undefined;
  const [before, member] = insert.operands;
  const diverges = indices.some((index, depth) => depth < insert.indices.length && index !== insert.indices[depth]);
  if (diverges) return b.extractValue(before, indices);
  if (indices.length < insert.indices.length) return undefined;
  return indices.length === insert.indices.length
    ? member
    : b.extractValue(member, indices.slice(insert.indices.length));
};

/** A struct put together again from all the fields of another. */
const reassembledStruct: Rule = (last) => {
  const { type } = last;
  if (type.kind !== 'struct' || last.indices[0] !== type.fields.length - 1) return undefined;
  const whole = asOpcode(last.operands[1], 'extractvalue')?.operands[0];
  let built: Value = last;
  for (let field = type.fields.length - 1; field >= 0; field--) {
    const insert = asOpcode(built, 'insertvalue');
    const extract = insert && asOpcode(insert.operands[1], 'extractvalue');
    if (!insert || !extract || extract.operands[0] !== whole) return undefined;
    if (![insert, extract].every(({ indices }) => indices.length === 1 && indices[0] === field)) return undefined;
    built = insert.operands[0];
  }
  return whole?.type === type ? whole : undefined;
};

export const vectorRules: RuleSet = {
  extractelement: [extractFromSource, extractOnlyLane],
  insertelement: [overwrittenInsert],
  shufflevector: [oneSourceOnLeft, shuffleOfShuffle, partOfJoin],
  extractvalue: [extractInsertedMember],
  insertvalue: [reassembledStruct],
};
