/** Constants: built from immediates where that is short, and otherwise loaded from the pool. */
import { uniformLane } from '../../../codegen/lanes';
import { type Address, address, type ConstantSymbol, type MachineSymbol } from '../../../codegen/machine';
import { intTypes, type MachineType, mt, vectors128 } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { type Rule, rule, type Selector } from '../../../codegen/rules';
import { countLeadingZeros, countTrailingZeros } from '../../../ir/arithmetic';
import { floatZero } from '../rows/conversions';
import { fitsSigned16, s16, s32, s64, u32, u64 } from '../rows/define';
import { clrldi, li, lis, ori, oris, rldimi, sldi } from '../rows/integer';
import { addressOf, lfd, lfs, lxv, lxvd2x, lxvdsx, tocHigh } from '../rows/memory';
import { vupk } from '../rows/packs';
import { xxswapd } from '../rows/permute';
import { vadd, vectorZero, vsl, vspltis, vsr, vsub, xxspltib } from '../rows/vector';

/** Takes at most five instructions. `value` is signed. */
function integer(m: Selector, value: bigint): Reg {
  const withLowHalfword = (high: Reg): Reg => (value & 0xffffn ? m.emit(ori, high, value & 0xffffn) : high);
  if (fitsSigned16(value)) return m.emit(li, value);
  if (s32(value) === value) return withLowHalfword(m.emit(lis, s16(value >> 16n)));

  const zeros = BigInt(countTrailingZeros(64, u64(value)));
  if (s32(value >> zeros) === value >> zeros) return m.emit(sldi, integer(m, value >> zeros), zeros);
  const leading = countLeadingZeros(64, u64(value));
  const onesAbove = BigInt.asIntN(64 - leading, value);
  if (s32(onesAbove) === onesAbove) return m.emit(clrldi, integer(m, onesAbove), leading);
  const high = integer(m, value >> 32n);
  if (u32(value >> 32n) === u32(value)) return m.emit(rldimi, high, high, 32, 0);

  const shifted = m.emit(sldi, high, 32);
  const second = (value >> 16n) & 0xffffn;
  return withLowHalfword(second ? m.emit(oris, shifted, second) : shifted);
}

/** The address of a near symbol, for an instruction with a displacement. */
export function tocRelative(m: Selector, symbol: MachineSymbol, offset = 0): Address {
  return address({ base: m.emit(tocHigh, address({ symbol, offset })), symbol, offset });
}

/** Likewise, for an instruction without one. */
function pooled(m: Selector, symbol: ConstantSymbol): Address {
  return address({ base: m.emit(addressOf, tocRelative(m, symbol)), symbol });
}

const isSmall = (lane: bigint): boolean => lane >= -16n && lane <= 15n;

/** A splat in one instruction, or in two or three that are still cheaper than a load. */
function splatFromImmediates(m: Selector, bits: bigint, isPower9: boolean): Reg | undefined {
  // Only the narrowest matters: a wider lane that repeats it is no small number.
  const laneOf = (each: MachineType) => uniformLane(bits, each.laneBits, each.lanes);
  const type = ([mt.v16i8, mt.v8i16, mt.v4i32, mt.v2i64] as const).find((each) => laneOf(each) !== undefined);
  if (!type) return undefined;
  const { laneBits } = type;
  const lane = BigInt.asIntN(laneBits, laneOf(type) as bigint);
  if (laneBits === 64) return isSmall(lane) ? m.emit(vupk[32].low, m.emit(vspltis[32], lane)) : undefined;

  const small = (value: bigint): Reg => m.emit(vspltis[laneBits], value);
  const withItself = (rows: typeof vadd, reg: Reg): Reg => m.emit(rows[type.name], reg, reg);
  if (isSmall(lane)) return small(lane);
  if (laneBits === 8 && isPower9) return m.emit(xxspltib, lane & 0xffn);
  if (lane % 2n === 0n && isSmall(lane / 2n)) return withItself(vadd, small(lane / 2n));
  const wanted = Number(lane);
  const spare = 32 - laneBits;
  for (let seed = -16; seed < 16; seed++) {
    const amount = seed & (laneBits - 1);
    if (((seed << amount) << spare) >> spare === wanted) return withItself(vsl, small(BigInt(seed)));
    if (((seed << spare) >>> spare) >>> amount === wanted) return withItself(vsr, small(BigInt(seed)));
  }
  if (isSmall(lane - 16n)) return m.emit(vsub[type.name], small(lane - 16n), small(-16n));
  return undefined;
}

function vector(m: Selector, isPower9: boolean): Reg {
  const { bits, type } = m.node;
  if (bits === 0n) return m.emit(vectorZero);
  const built = splatFromImmediates(m, bits, isPower9);
  if (built !== undefined) return built;

  const { laneBits, isFloat } = type;
  const symbol: ConstantSymbol = { kind: 'constant', bits, bytes: 16, laneBits, isFloat };
  const half = uniformLane(bits, 64, 2);
  if (half !== undefined) return m.emit(lxvdsx, pooled(m, { ...symbol, bits: half, bytes: 8 }));
  if (isPower9) return m.emit(lxv.indexed, pooled(m, symbol));
  return m.emit(xxswapd, m.emit(lxvd2x, pooled(m, symbol)));
}

function float(m: Selector): Reg {
  const { bits, type } = m.node;
  if (bits === 0n) return m.emit(floatZero);
  const { laneBits } = type;
  const symbol: ConstantSymbol = { kind: 'constant', bits, bytes: laneBits / 8, laneBits, isFloat: true };
  return m.emit(type === mt.f32 ? lfs : lfd, tocRelative(m, symbol));
}

export const constantRules = (isPower9: boolean): Rule[] =>
  [
    rule('constant', intTypes, (m) => integer(m, (m.node.type === mt.i32 ? s32 : s64)(m.node.bits))),
    rule('constant', ['f32', 'f64'], float),
    rule('constant', vectors128, (m) => vector(m, isPower9)),
  ].flat();
