/** What each lane-wise instruction and intrinsic does to one lane. The folder and the interpreter both ask here. */
import type { DataLayout } from '../data-layout';
import {
  Flag,
  type FloatPredicate,
  type IntPredicate,
  isCast,
  isIntBinary,
  type Opcode,
  type Predicate,
} from '../opcodes';
import { elementOf, isScalar, type ScalarType, type Type } from '../types';
import * as float from './float';
import * as int from './integer';

/** The bits of one lane, or `undefined` for poison. */
export type Lane = bigint | undefined;

/** Takes operands that are not poison: any that is makes the result poison. Extra arguments are ignored. */
export type LaneFunction = (a: bigint, b: bigint, c: bigint) => Lane;

/** The fields that an instruction and a constant expression share. */
export interface IrOperation {
  readonly opcode: Opcode;
  readonly type: Type;
  readonly flags: number;
  readonly predicate?: Predicate | undefined;
  readonly operands: readonly { readonly type: Type }[];
}

const bit = (condition: boolean): bigint => (condition ? 1n : 0n);

function formatOf(type: ScalarType): float.IeeeFormat | undefined {
  return type.kind === 'float' && float.isIeeeFormat(type.text) ? type.text : undefined;
}

function laneType(type: Type | undefined): ScalarType | undefined {
  return type && (type.kind === 'vector' || isScalar(type)) ? elementOf(type) : undefined;
}

/** Adds the poison that `nnan` and `ninf` promise, for the first `arity` operands and the result. */
function withFastMath(
  compute: LaneFunction | undefined,
  flags: number,
  arity: number,
  source: ScalarType,
  result: ScalarType,
): LaneFunction | undefined {
  if (!compute || (flags & (Flag.nnan | Flag.ninf)) === 0) return compute;
  return (a, b, c) => {
    if ([a, b, c].slice(0, arity).some((bits) => breaksFastMath(flags, source, bits))) return undefined;
    const bits = compute(a, b, c);
    return bits === undefined || breaksFastMath(flags, result, bits) ? undefined : bits;
  };
}

export function breaksFastMath(flags: number, type: ScalarType, bits: bigint): boolean {
  const format = formatOf(type);
  if (!format) return false;
  return (
    ((flags & Flag.nnan) !== 0 && float.floatIsNaN(format, bits)) ||
    ((flags & Flag.ninf) !== 0 && float.floatIsInfinite(format, bits))
  );
}

const floatBinaries: Readonly<Record<string, float.FloatBinary | undefined>> = {
  fadd: float.floatAdd,
  fsub: float.floatSub,
  fmul: float.floatMul,
  fdiv: float.floatDiv,
  frem: float.floatRem,
  fneg: float.floatNeg,
};

/**
 * For arithmetic, compares and casts. Undefined for other opcodes, for `bitcast`, which may regroup lanes, and for
 * float formats wider than `double`. A division that traps gives poison here; see `divisionTraps`.
 */
export function laneFunction(operation: IrOperation, layout: DataLayout): LaneFunction | undefined {
  const { opcode, flags, predicate, operands } = operation;
  const source = laneType(operands[0]?.type);
  const result = laneType(operation.type);
  if (!source || !result) return undefined;
  const width = layout.scalarBits(source);
  if (isIntBinary(opcode)) {
    const compute = int.intBinaries[opcode];
    return (a, b) => compute(width, a, b, flags);
  }
  if (opcode === 'icmp') {
    const compare = int.intComparisons[predicate as IntPredicate];
    if ((flags & Flag.samesign) === 0) return (a, b) => bit(compare(width, a, b));
    return (a, b) => (int.toSigned(width, a ^ b) < 0n ? undefined : bit(compare(width, a, b)));
  }
  const format = formatOf(source);
  const binary = floatBinaries[opcode];
  let compute: LaneFunction | undefined;
  if (isCast(opcode)) compute = castFunction(operation, source, result, layout);
  else if (format && binary) compute = (a, b) => binary(format, a, b);
  else if (format && opcode === 'fcmp') {
    compute = (a, b) => bit(float.floatCompare(predicate as FloatPredicate, format, a, b));
  }
  return withFastMath(compute, flags, operands.length, source, result);
}

function castFunction(
  { opcode, flags }: IrOperation,
  source: ScalarType,
  result: ScalarType,
  layout: DataLayout,
): LaneFunction | undefined {
  const from = layout.scalarBits(source);
  const to = layout.scalarBits(result);
  const sourceFormat = formatOf(source);
  const resultFormat = formatOf(result);
  const breaksNneg = (a: bigint) => (flags & Flag.nneg) !== 0 && int.toSigned(from, a) < 0n;
  switch (opcode) {
    case 'trunc':
      return (a) => {
        if (flags & Flag.nuw && !int.fits(to, a, false)) return undefined;
        return flags & Flag.nsw && !int.fits(to, int.toSigned(from, a), true) ? undefined : int.wrap(to, a);
      };
    case 'zext':
      return (a) => (breaksNneg(a) ? undefined : a);
    case 'sext':
      return (a) => int.wrap(to, int.toSigned(from, a));
    case 'ptrtoint':
    case 'ptrtoaddr':
    case 'inttoptr':
    case 'addrspacecast':
      return (a) => int.wrap(to, a);
    case 'fptrunc':
    case 'fpext':
      return sourceFormat && resultFormat && ((a) => float.floatConvert(sourceFormat, resultFormat, a));
    case 'sitofp':
      return resultFormat && ((a) => float.intToFloat(resultFormat, int.toSigned(from, a)));
    case 'uitofp':
      return resultFormat && ((a) => (breaksNneg(a) ? undefined : float.intToFloat(resultFormat, a)));
    case 'fptosi':
    case 'fptoui':
      if (!sourceFormat) return undefined;
      return (a) => {
        const whole = float.floatToInt(sourceFormat, a);
        return whole !== undefined && int.fits(to, whole, opcode === 'fptosi') ? int.wrap(to, whole) : undefined;
      };
    default:
      return undefined;
  }
}

type IntIntrinsic = (width: number, a: bigint, b: bigint, c: bigint) => Lane;

function saturating(signed: boolean, compute: (a: bigint, b: bigint) => bigint): IntIntrinsic {
  return (width, a, b) =>
    int.saturate(width, compute(int.interpret(width, a, signed), int.interpret(width, b, signed)), signed);
}

function saturatingShift(signed: boolean): IntIntrinsic {
  return (width, a, b) => (b >= width ? undefined : int.saturate(width, int.interpret(width, a, signed) << b, signed));
}

const intIntrinsics = new Map<string, IntIntrinsic>([
  ['smin', (width, a, b) => (int.intCompare('slt', width, a, b) ? a : b)],
  ['smax', (width, a, b) => (int.intCompare('sgt', width, a, b) ? a : b)],
  ['umin', (width, a, b) => (int.intCompare('ult', width, a, b) ? a : b)],
  ['umax', (width, a, b) => (int.intCompare('ugt', width, a, b) ? a : b)],
  [
    'abs',
    (width, a, leastIsPoison) => {
      if (leastIsPoison && a === int.signBit(width)) return undefined;
      return int.toSigned(width, a) < 0n ? int.wrap(width, -a) : a;
    },
  ],
  ['sadd.sat', saturating(true, (a, b) => a + b)],
  ['uadd.sat', saturating(false, (a, b) => a + b)],
  ['ssub.sat', saturating(true, (a, b) => a - b)],
  ['usub.sat', saturating(false, (a, b) => a - b)],
  ['sshl.sat', saturatingShift(true)],
  ['ushl.sat', saturatingShift(false)],
  ['ctpop', (_, a) => BigInt(int.countOnes(a))],
  ['ctlz', (width, a, zeroIsPoison) => (zeroIsPoison && !a ? undefined : BigInt(int.countLeadingZeros(width, a)))],
  ['cttz', (width, a, zeroIsPoison) => (zeroIsPoison && !a ? undefined : BigInt(int.countTrailingZeros(width, a)))],
  ['bswap', (width, a) => int.reversePieces(width, a, 8)],
  ['bitreverse', (width, a) => int.reversePieces(width, a, 1)],
  ['fshl', int.funnelShiftLeft],
  ['fshr', int.funnelShiftRight],
  ['expect', (_, a) => a],
  ['expect.with.probability', (_, a) => a],
  ['ptrmask', (_, a, b) => a & b],
]);

type FloatIntrinsic = (format: float.IeeeFormat, a: bigint, b: bigint, c: bigint) => Lane;

const rounding =
  (mode: float.RoundingMode): FloatIntrinsic =>
  (format, a) =>
    float.floatRound(format, a, mode);

/** Each with the number of its float operands. */
const floatIntrinsics = new Map<string, [arity: number, compute: FloatIntrinsic]>([
  ['fabs', [1, float.floatAbs]],
  ['sqrt', [1, float.floatSqrt]],
  ['floor', [1, rounding('down')]],
  ['ceil', [1, rounding('up')]],
  ['trunc', [1, rounding('zero')]],
  ['round', [1, rounding('away')]],
  ['roundeven', [1, rounding('even')]],
  ['rint', [1, rounding('even')]],
  ['nearbyint', [1, rounding('even')]],
  ['is.fpclass', [1, (format, a, classes) => bit((float.floatClass(format, a) & Number(classes)) !== 0)]],
  ['copysign', [2, float.floatCopySign]],
  ['minnum', [2, float.floatMinNum]],
  ['maxnum', [2, float.floatMaxNum]],
  ['minimumnum', [2, float.floatMinNum]],
  ['maximumnum', [2, float.floatMaxNum]],
  ['minimum', [2, float.floatMinimum]],
  ['maximum', [2, float.floatMaximum]],
  ['fma', [3, float.floatFma]],
  // It may be fused or not. The equivalence check accepts both.
  ['fmuladd', [3, float.floatFma]],
]);

const conversionIntrinsics = new Map<string, [signed: boolean, mode: float.RoundingMode]>([
  ['fptosi.sat', [true, 'zero']],
  ['fptoui.sat', [false, 'zero']],
  ['lrint', [true, 'even']],
  ['llrint', [true, 'even']],
  ['lround', [true, 'away']],
  ['llround', [true, 'away']],
]);

/** Whether `llvm.NAME` works lane by lane. Its scalar operands, such as the flag of `abs`, serve every lane. */
export function isLanewiseIntrinsic(name: string): boolean {
  return (
    intIntrinsics.has(name) || floatIntrinsics.has(name) || conversionIntrinsics.has(name) || /^[su]cmp$/.test(name)
  );
}

/** For a lane-wise intrinsic whose first operand has the type `sourceType`. */
export function intrinsicLaneFunction(
  name: string,
  sourceType: Type | undefined,
  resultType: Type,
  flags: number,
  layout: DataLayout,
): LaneFunction | undefined {
  const source = laneType(sourceType);
  const result = laneType(resultType);
  if (!source || !result) return undefined;
  const width = layout.scalarBits(source);
  const resultWidth = layout.scalarBits(result);
  const onInts = intIntrinsics.get(name);
  if (onInts) return (a, b, c) => onInts(width, a, b, c);
  if (name === 'scmp' || name === 'ucmp') {
    const isLess = int.intComparisons[name === 'scmp' ? 'slt' : 'ult'];
    return (a, b) => (isLess(width, a, b) ? int.allOnes(resultWidth) : bit(a !== b));
  }
  const format = formatOf(source);
  if (!format) return undefined;
  const conversion = conversionIntrinsics.get(name);
  if (conversion) return (a) => float.floatToIntSaturating(format, a, resultWidth, conversion[0], conversion[1]);
  const onFloats = floatIntrinsics.get(name);
  if (!onFloats) return undefined;
  const [arity, compute] = onFloats;
  return withFastMath((a, b, c) => compute(format, a, b, c), flags, arity, source, result);
}

/** For `llvm.sadd.with.overflow` and its five relatives. */
export function overflowFunction(
  name: string,
  width: number,
): ((a: bigint, b: bigint) => [result: bigint, overflow: bigint]) | undefined {
  const match = /^([su])(add|sub|mul)\.with\.overflow$/.exec(name);
  if (!match) return undefined;
  const compute = int.intBinaries[match[2] as 'add' | 'sub' | 'mul'];
  const promise = match[1] === 's' ? Flag.nsw : Flag.nuw;
  return (a, b) => [compute(width, a, b, 0) as bigint, bit(compute(width, a, b, promise) === undefined)];
}

const reductionIntrinsics: Readonly<Record<string, string | undefined>> = {
  fmin: 'minnum',
  fmax: 'maxnum',
  fminimum: 'minimum',
  fmaximum: 'maximum',
};

/** How `llvm.vector.reduce.*` joins two lanes. `fadd` and `fmul` take their start value first. */
export function reductionFunction(
  name: string,
  type: Type,
  flags: number,
  layout: DataLayout,
): LaneFunction | undefined {
  if (!name.startsWith('vector.reduce.')) return undefined;
  const step = name.slice('vector.reduce.'.length);
  return (
    intrinsicLaneFunction(reductionIntrinsics[step] ?? step, type, type, flags, layout) ??
    laneFunction({ opcode: step as Opcode, type, flags, operands: [{ type }, { type }] }, layout)
  );
}

/** Joins lanes from first to last. */
export function reduceLanes(lanes: readonly Lane[], join: LaneFunction): Lane {
  return lanes.reduce((sum, lane) => (sum === undefined || lane === undefined ? undefined : join(sum, lane, 0n)));
}

/** `bitcast`: the same bits in lanes of another width. A lane that takes any poison bit is poison. */
export function regroupLanes(lanes: readonly Lane[], fromWidth: number, toWidth: number, bigEndian = false): Lane[] {
  if (fromWidth === toWidth) return lanes.slice();
  const regrouped: Lane[] = [];
  let pending = 0n;
  let pendingWidth = 0;
  /** How many of the pending bits, from the lowest, reach up to the last poison one. */
  let poisoned = 0;
  for (const lane of bigEndian ? lanes.toReversed() : lanes) {
    pending |= (lane ?? 0n) << BigInt(pendingWidth);
    pendingWidth += fromWidth;
    if (lane === undefined) poisoned = pendingWidth;
    for (; pendingWidth >= toWidth; pendingWidth -= toWidth) {
      regrouped.push(poisoned > 0 ? undefined : int.wrap(toWidth, pending));
      pending >>= BigInt(toWidth);
      poisoned -= toWidth;
    }
  }
  return bigEndian ? regrouped.reverse() : regrouped;
}
