/** Notices results that are one of several which the language allows, so that a check does not insist on them. */

import { floatAdd, floatMul, floatToNumber, type IeeeFormat, isIeeeFormat } from '../../ir/arithmetic';
import { intrinsicOf } from '../../ir/intrinsics';
import { Flag } from '../../ir/opcodes';
import { elementOf, isScalar } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import { ruleKey } from '../../passes/simplify/match';
import { type Datum, flatten, lanesOf } from '../data';
import type { World } from '../world';
import { laneAt } from './operations';

export type Liberty = (args: readonly Datum[], result: Datum, world: World) => boolean;

const REARRANGING_FLAGS = Flag.reassoc | Flag.contract | Flag.arcp | Flag.afn;
const movingOpcodes = /^(load|select|bitcast|freeze|fneg|\w+(element|vector|value))$/;

/** Sums and products of such numbers are exact, so their order does not matter. */
const isShortNumber = (value: number, format: IeeeFormat) =>
  Number.isInteger(value * 4) && Math.abs(value) < (format === 'float' || format === 'double' ? 2 ** 18 : 16);

export function libertyOf(instruction: Instruction): Liberty | undefined {
  const { type, flags, operands } = instruction;
  const key = ruleKey(instruction);
  const record = intrinsicOf(instruction);
  if (record?.isLoose) return () => true;
  if (key === 'ptrtoint') return ([pointer], _, world) => lanesOf(pointer).some((lane) => world.isOnStack(lane));
  const format = isScalar(type) || type.kind === 'vector' ? elementOf(type).text : '';
  const movesBits = record?.movesBits ?? movingOpcodes.test(key);
  if (!isIeeeFormat(format) || (movesBits && (flags & Flag.nsz) === 0)) return undefined;

  const mayFlipZero = (flags & Flag.nsz) !== 0;
  const floatOperands = operands.flatMap((operand, index) =>
    operand.type.text.replace(/^<.* x |>$/g, '') === format ? [index] : [],
  );
  const numbers = (datum: Datum) => flatten(datum).map((lane) => floatToNumber(format, lane ?? 0n));
  const differsUnfused = (args: readonly Datum[], result: Datum) =>
    lanesOf(result).some((fused, lane) => {
      const [a, b, c] = [0, 1, 2].map((index) => laneAt(args[index], lane) ?? 0n);
      return fused !== undefined && fused !== floatAdd(format, floatMul(format, a, b), c);
    });
  return (args, result) => {
    const results = numbers(result);
    if (results.some((value) => Number.isNaN(value) || (value === 0 && mayFlipZero))) return true;
    if (key === 'llvm.fmuladd' && differsUnfused(args, result)) return true;
    if ((flags & REARRANGING_FLAGS) === 0) return false;
    const involved = results.concat(floatOperands.flatMap((index) => numbers(args[index])));
    return key === 'fdiv' || involved.some((value) => !isShortNumber(value, format));
  };
}
