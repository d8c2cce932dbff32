/** What each lane-wise instruction does to one lane. The folder and the interpreter both ask here. */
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

export function ieeeFormatOf(type: ScalarType): float.IeeeFormat | undefined {
  return type.kind === 'float' && float.isIeeeFormat(type.text) ? type.text : undefined;
}

export function laneType(type: Type | undefined): ScalarType | undefined {
  return type && (type.kind === 'vector' || isScalar(type)) ? elementOf(type) : undefined;
}

/** Adds the poison that `nnan` and `ninf` promise, for the first `arity` operands and the result. */
export function withFastMath(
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
  const format = ieeeFormatOf(type);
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
 * `ppc_fp128`. A division that traps gives poison here; see `divisionTraps`.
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
  const format = ieeeFormatOf(source);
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
  const sourceFormat = ieeeFormatOf(source);
  const resultFormat = ieeeFormatOf(result);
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
