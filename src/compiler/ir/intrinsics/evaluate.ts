/** What the records say that an intrinsic computes, as functions on lanes. The folder and the interpreter both ask here. */
import { ieeeFormatOf, intBinaries, type LaneFunction, laneFunction, laneType, withFastMath } from '../arithmetic';
import type { DataLayout } from '../data-layout';
import type { Opcode } from '../opcodes';
import type { Type } from '../types';
import { intrinsicNamed } from './table';

/** For a lane-wise intrinsic whose first operand has the type `sourceType`. */
export function intrinsicLaneFunction(
  name: string,
  sourceType: Type | undefined,
  resultType: Type,
  flags: number,
  layout: DataLayout,
): LaneFunction | undefined {
  const record = intrinsicNamed(name);
  const source = laneType(sourceType);
  const result = laneType(resultType);
  if (!record || !source || !result) return undefined;
  const { onIntegers, onFloats, signature } = record;
  const [width, resultWidth] = [layout.scalarBits(source), layout.scalarBits(result)];
  if (onIntegers) return (a, b, c) => onIntegers(width, a, b, c, resultWidth);
  const format = ieeeFormatOf(source);
  if (!onFloats || !format) return undefined;
  const floatCount = signature.slots.slice(1).filter((slot) => slot === 'T').length;
  return withFastMath((a, b, c) => onFloats(format, a, b, c, resultWidth), flags, floatCount, source, result);
}

/** For `llvm.sadd.with.overflow` and its five relatives. */
export function overflowFunction(
  name: string,
  width: number,
): ((a: bigint, b: bigint) => [result: bigint, overflow: bigint]) | undefined {
  const overflow = intrinsicNamed(name)?.overflow;
  if (!overflow) return undefined;
  const compute = intBinaries[overflow.opcode];
  return (a, b) => [compute(width, a, b, 0) as bigint, BigInt(compute(width, a, b, overflow.flag) === undefined)];
}

/** How a reduction joins two lanes. */
export function reductionFunction(
  name: string,
  type: Type,
  flags: number,
  layout: DataLayout,
): LaneFunction | undefined {
  const step = intrinsicNamed(name)?.reduces;
  if (step === undefined) return undefined;
  return (
    intrinsicLaneFunction(step, type, type, flags, layout) ??
    laneFunction({ opcode: step as Opcode, type, flags, operands: [{ type }, { type }] }, layout)
  );
}
