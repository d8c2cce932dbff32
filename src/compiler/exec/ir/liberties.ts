/** Notices results that are one of several which the language allows, so that a check does not insist on them. */

import {
  floatAdd,
  floatIsNaN,
  floatMul,
  floatToNumber,
  formatShapes,
  type IeeeFormat,
  isIeeeFormat,
  type Lane,
} from '../../ir/arithmetic';
import { intrinsicOf } from '../../ir/intrinsics';
import { Flag } from '../../ir/opcodes';
import { elementOf, isScalar } from '../../ir/types';
import type { Instruction } from '../../ir/values';
import { ruleKey } from '../../passes/simplify/match';
import { type Datum, flatten, lanesOf } from '../data';
import type { World } from '../world';
import { laneAt } from './operations';

/** Notes the liberties in the world, and gives the result, or in a contrary world another that is as right. */
type TakeLiberty = (args: readonly Datum[], result: Datum, world: World) => Datum;

const REARRANGING_FLAGS = Flag.reassoc | Flag.contract | Flag.arcp | Flag.afn;
const movingOpcodes = /^(load|select|bitcast|freeze|fneg|\w+(element|vector|value))$/;

/** Sums and products of such numbers are exact, so their order does not matter. */
const isShortNumber = (value: number, format: IeeeFormat) =>
  Number.isInteger(value * 4) && Math.abs(value) < (format === 'float' || format === 'double' ? 2 ** 18 : 16);

const noting =
  (isFree: (args: readonly Datum[], world: World) => boolean): TakeLiberty =>
  (args, result, world) => {
    if (isFree(args, world)) world.liberties.add('other');
    return result;
  };

export function libertyOf(instruction: Instruction): TakeLiberty | undefined {
  const { type, flags, operands } = instruction;
  const key = ruleKey(instruction);
  const record = intrinsicOf(instruction);
  if (record?.isLoose) return noting(() => true);
  if (key === 'ptrtoint') return noting(([pointer], world) => lanesOf(pointer).some((lane) => world.isOnStack(lane)));
  const format = isScalar(type) || type.kind === 'vector' ? elementOf(type).text : '';
  const movesBits = record?.movesBits ?? movingOpcodes.test(key);
  if (!isIeeeFormat(format) || (movesBits && (flags & Flag.nsz) === 0)) return undefined;

  const mayFlipZero = (flags & Flag.nsz) !== 0;
  const floatOperands = operands.flatMap((operand, index) =>
    operand.type.text.replace(/^<.* x |>$/g, '') === format ? [index] : [],
  );
  const numbers = (datum: Datum) => flatten(datum).map((lane) => floatToNumber(format, lane ?? 0n));
  const isRearranged = (args: readonly Datum[], results: readonly number[]) => {
    if ((flags & REARRANGING_FLAGS) === 0) return false;
    const involved = results.concat(floatOperands.flatMap((index) => numbers(args[index])));
    return key === 'fdiv' || involved.some((value) => !isShortNumber(value, format));
  };
  const choose = (args: readonly Datum[], bits: Lane, lane: number, { liberties, options }: World): Lane => {
    if (bits === undefined) return bits;
    if (key === 'llvm.fmuladd') {
      const [a, b, c] = [0, 1, 2].map((index) => laneAt(args[index], lane) ?? 0n);
      const unfused = floatAdd(format, floatMul(format, a, b), c);
      if (unfused !== bits) liberties.add('fusion');
      if (unfused !== bits && options.isContrary) return unfused;
    }
    if (movesBits || !floatIsNaN(format, bits)) return bits;
    liberties.add('nan');
    const { signBit, defaultNaN } = formatShapes[format];
    return options.isContrary ? signBit | defaultNaN | (signBit - 1n) : bits;
  };
  return (args, result, world) => {
    const results = numbers(result);
    if ((mayFlipZero && results.includes(0)) || isRearranged(args, results)) world.liberties.add('other');
    if (typeof result !== 'object') return choose(args, result, 0, world);
    return lanesOf(result).map((bits, lane) => choose(args, bits, lane, world));
  };
}
