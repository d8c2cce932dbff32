/** Filling, moving and combining the lanes of scalable vectors. */

import type { Node } from '../../../codegen/generic/node';
import { identityOf } from '../../../codegen/generic/operations';
import { floatTypes, intTypes, scalableVectors } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { type Input, pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { keysOf } from '../../../ir/lists';
import { isBetween, isFloatImmediate, isLogicalImmediate, repeatedLanes } from '../../arm/encodings';
import { halved, type Size } from '../../arm/sizes';
import { sizeOf, widthOf } from '../registers';
import {
  type FillSource,
  fadda,
  fill,
  index,
  lastLane,
  splice,
  sveInterleave,
  sveReduce,
  sveReverse,
  unpack,
} from '../rows/sve-permute';
import { emitInteger } from './constants';
import { eitherOrder, laneSize, sized } from './matching';
import { extractLane } from './neon-lanes';
import { toGeneral } from './neon-operands';
import { allActive, interleavingNames, scalableFloats, scalableInts, takesHalf } from './sve-predicates';

/** A signed byte, or one shifted left by eight. */
export const isSmallFill = (lane: bigint): boolean =>
  isBetween(lane, -128, 127) || (lane % 256n === 0n && isBetween(lane / 256n, -128, 127));

/** How a fill gets the one value that `node` has in every lane, if that takes no other instruction. */
export function fillOperand(node: Node): readonly [FillSource, Input] | undefined {
  const size = sizeOf(node.type);
  const { constant } = node;
  if (node.op === 'splat') return [node.inputs[0].type.isFloat ? 'float' : 'general', node.inputs[0]];
  if (constant === undefined) return undefined;
  if (isSmallFill(constant)) return ['small', constant];
  return (size === 32 || size === 64) && isFloatImmediate(constant, size) ? ['fraction', constant] : undefined;
}

const fillLanes: RuleBody = (m) => {
  const operand = fillOperand(m.node);
  if (operand) return m.emit(fill(operand[0], laneSize(m)), operand[1]);
  const [{ size, lane }] = repeatedLanes(m.node.bits);
  const signed = BigInt.asIntN(size, lane);
  if (isSmallFill(signed)) return m.emit(fill('small', size), signed);
  if (isLogicalImmediate(lane, size)) return m.emit(fill('pattern', size), lane);
  return m.emit(fill('general', size), emitInteger(m, lane, size));
};

function emitIndex(m: Selector, start: Node | bigint, step: Node | bigint): Reg {
  const size = laneSize(m);
  const operands = [start, step].map((value): Input => {
    const constant = typeof value === 'bigint' ? value : value.constant;
    if (isBetween(constant, -16, 15)) return constant;
    return typeof value === 'bigint' ? emitInteger(m, value, size) : value;
  });
  return m.emit(index(typeof operands[0] === 'bigint', typeof operands[1] === 'bigint', size), ...operands);
}

const uniformValue = (node: Node): Node | bigint | undefined => (node.op === 'splat' ? node.inputs[0] : node.constant);

/** The step of a sequence that starts at zero. */
function stepFromZero(node: Node): Node | bigint | undefined {
  const [a, b] = node.inputs;
  const isUnit = (steps: Node): boolean =>
    steps.op === 'index' && steps.inputs[0].constant === 0n && steps.inputs[1].constant === 1n;
  if (node.op === 'index') return a.constant === 0n ? b : undefined;
  if (node.op === 'shl.immediate' && isUnit(a)) return 1n << BigInt(node.immediate);
  return node.op === 'mul' && isUnit(a) ? uniformValue(b) : undefined;
}

const scaleIndex: RuleBody = (m) => {
  const step = stepFromZero(m.node);
  return step === undefined ? undefined : emitIndex(m, 0n, step);
};

const offsetIndex: RuleBody = (m, a, b) =>
  eitherOrder(a, b, (steps, start) => {
    const [first, step] = [uniformValue(start), stepFromZero(steps)];
    return first === undefined || step === undefined ? undefined : emitIndex(m, first, step);
  });

const intReductions = {
  add: 'uaddv',
  smin: 'sminv',
  smax: 'smaxv',
  umin: 'uminv',
  umax: 'umaxv',
  and: 'andv',
  or: 'orv',
  xor: 'eorv',
} as const;

const floatReductions = {
  fadd: 'faddv',
  minnum: 'fminnmv',
  maxnum: 'fmaxnmv',
  minimum: 'fminv',
  maximum: 'fmaxv',
} as const;

/** The lanes that count, and their values. A blend that puts `identity` in the others becomes the predicate. */
function governed(m: Selector, vector: Node, identity: bigint): [mask: Input, vector: Node] {
  const [mask, on, off] = vector.inputs;
  return vector.op === 'blend' && off.constant === identity ? [mask, on] : [allActive(m), vector];
}

export const sveLaneRules = (): Rule[] => [
  ...rule('constant', scalableVectors, fillLanes),
  ...rule('splat', scalableVectors, fillLanes),
  ...rule('index', scalableInts, emitIndex),
  ...pattern('mul', scalableInts, scaleIndex),
  ...pattern('shl.immediate', scalableInts, scaleIndex),
  ...pattern('add', scalableInts, offsetIndex),

  ...keysOf(interleavingNames).flatMap((op) =>
    sized(op, scalableVectors, (size: Size) => sveInterleave(interleavingNames[op], size)),
  ),
  ...sized('reverse', scalableVectors, sveReverse),
  ...sized('splice', scalableVectors, splice),
  ...(['widen.s', 'widen.u'] as const).flatMap((op) =>
    rule(
      op,
      scalableInts,
      (m, a) => m.emit(unpack(op === 'widen.s', m.node.immediate !== 0, halved(laneSize(m))), a),
      takesHalf,
    ),
  ),

  // The lanes that every machine has are those of the NEON register.
  ...rule('extract', scalableVectors, (m, a) => extractLane(m, a, sizeOf(a.type), m.node.immediate)),
  ...rule('extract.last', [...intTypes, ...floatTypes], (m, mask, a) =>
    m.emit(lastLane('lastb', m.node.type.isFloat, sizeOf(a.type)), mask, a),
  ),
  ...keysOf(intReductions).flatMap((op) =>
    rule(`reduce.${op}`, scalableInts, (m, a) => {
      const size = sizeOf(a.type);
      return toGeneral(m, size, m.emit(sveReduce(intReductions[op], size), ...governed(m, a, identityOf(op, size))));
    }),
  ),
  ...keysOf(floatReductions).flatMap((op) =>
    rule(`reduce.${op}`, scalableFloats, (m, a) => {
      const size = sizeOf(a.type);
      // `faddv` counts the lanes that are off as +0.0, which would turn a sum of -0.0 positive.
      return m.emit(sveReduce(floatReductions[op], size), ...governed(m, a, op === 'fadd' ? 0n : identityOf(op, size)));
    }),
  ),
  ...rule('reduce.fadd.ordered', scalableFloats, (m, a, start) => {
    const [mask, terms] = governed(m, a, identityOf('fadd', sizeOf(a.type)));
    return m.emit(fadda(widthOf(a.type)), mask, start, terms);
  }),
];
