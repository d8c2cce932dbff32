/** Which constants fit in an instruction. */
import { repeatLane, splitLanes, uniformLane } from '../../codegen/lanes';
import { countOnes, floatToNumber, type IeeeFormat } from '../../ir/arithmetic';
import { type Size, sizes, type Width } from './sizes';

export const formatOf = (width: Size): IeeeFormat => (width === 16 ? 'half' : width === 32 ? 'float' : 'double');

export const hex = (value: bigint): string => (value < 10n ? `${value}` : `0x${value.toString(16)}`);

export function isBetween(value: bigint | undefined, low: number, high: number): value is bigint {
  return value !== undefined && value >= low && value <= high;
}

/** Twelve bits, optionally shifted left by twelve. */
export function isArithmeticImmediate(value: bigint): boolean {
  return value >= 0n && (value < 0x1000n || (value < 0x1000000n && (value & 0xfffn) === 0n));
}

/** A rotated run of ones, repeated to fill `size` bits. */
export function isLogicalImmediate(value: bigint, size: Size): boolean {
  let period: number = size;
  let bits = BigInt.asUintN(size, value);
  while (period > 2 && bits >> BigInt(period / 2) === BigInt.asUintN(period / 2, bits)) {
    period /= 2;
    bits = BigInt.asUintN(period, bits);
  }
  const rotated = (bits >> 1n) | ((bits & 1n) << BigInt(period - 1));
  return countOnes(bits ^ rotated) === 2;
}

/** The operand of a `mov`, and the halfwords that `movk` must then replace. */
export interface MovePlan {
  readonly first: bigint;
  readonly patches: readonly { readonly halfword: bigint; readonly shift: number }[];
}

export function planMove(value: bigint, width: Width): MovePlan {
  const bits = BigInt.asUintN(width, value);
  if (bits < 0x10000n) return { first: bits, patches: [] };
  const halfwords = splitLanes(bits, 16, width / 16);
  const startingFrom = (first: bigint): MovePlan => ({
    first: BigInt.asIntN(width, first),
    patches: splitLanes(first, 16, width / 16).flatMap((have, index) =>
      have === halfwords[index] ? [] : [{ halfword: halfwords[index], shift: 16 * index }],
    ),
  });
  const keepingOne = (background: bigint): bigint => {
    const kept =
      0xffffn <<
      BigInt(
        16 *
          Math.max(
            0,
            halfwords.findIndex((halfword) => halfword !== background),
          ),
      );
    return background === 0n ? bits & kept : bits | ~kept;
  };
  const repeats = [bits, repeatLane(halfwords[1], 16, width / 16), repeatLane(bits, 32, width / 32)];
  return [keepingOne(0n), keepingOne(0xffffn)]
    .concat(repeats.filter((start) => isLogicalImmediate(start, width)))
    .map(startingFrom)
    .reduce((best, plan) => (plan.patches.length < best.patches.length ? plan : best));
}

/** A sign, four bits of fraction and an exponent from -3 to 4. */
export function isFloatImmediate(bits: bigint, width: Width): boolean {
  const magnitude = Math.abs(floatToNumber(formatOf(width), BigInt.asUintN(width, bits)));
  return magnitude >= 0.125 && magnitude <= 31 && BigInt.asUintN(width === 32 ? 19 : 48, bits) === 0n;
}

export function spellFloat(bits: bigint, width: Width): string {
  const value = floatToNumber(formatOf(width), BigInt.asUintN(width, bits));
  return Number.isInteger(value) ? value.toFixed(1) : `${value}`;
}

/** How `movi` spells a lane, if it can make it: a shifted byte, or for 64 bits a choice of whole bytes. */
export function spellVectorImmediate(lane: bigint, size: Size): string | undefined {
  if (size === 64) return splitLanes(lane, 8, 8).every((byte) => byte % 255n === 0n) ? hex(lane) : undefined;
  for (let shift = 0n; shift < size; shift += 8n) {
    if ((lane & ~(0xffn << shift)) === 0n) return shift === 0n ? `${lane}` : `${lane >> shift}, lsl #${shift}`;
  }
  if (size === 32 && lane < 0x10000n && (lane & 0xffn) === 0xffn) return `${lane >> 8n}, msl #8`;
  if (size === 32 && lane < 0x1000000n && (lane & 0xffffn) === 0xffffn) return `${lane >> 16n}, msl #16`;
  return undefined;
}

/** Each way to see 128 bits as one lane repeated, narrowest first. */
export function repeatedLanes(bits: bigint): { readonly size: Size; readonly lane: bigint }[] {
  return sizes.flatMap((size) => {
    const lane = uniformLane(bits, size, 128 / size);
    return lane === undefined ? [] : [{ size, lane }];
  });
}

/** Whether a load or store of `bytes` takes this offset: nine signed bits, or twelve unsigned ones, scaled. */
export function isAccessOffset(offset: number, bytes: number): boolean {
  return (offset >= -256 && offset < 256) || isScaledOffset(offset, bytes, 0, 4095);
}

export function isScaledOffset(offset: number, unit: number, low: number, high: number): boolean {
  return offset % unit === 0 && offset >= low * unit && offset <= high * unit;
}
