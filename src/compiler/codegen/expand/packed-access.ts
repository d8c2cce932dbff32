/**
 * `llvm.masked.compressstore` and `llvm.masked.expandload`, without a branch. Neither form touches the memory past the
 * lanes that are on.
 */

import { alignmentAtOffset, argumentAlignment } from '../../analysis/dereferenceable';
import type { Builder } from '../../ir/builder';
import { type Constant, intConstant, isConstant, poison, vectorConstant, zero } from '../../ir/constants';
import type { MaskedAccessRoles } from '../../ir/intrinsics';
import { integersLike, laneOf } from '../../ir/intrinsics/forms';
import { inPieces, slice } from '../../ir/intrinsics/pieces';
import { range } from '../../ir/lists';
import { elementBits, elementOf, i8, i64, intType, laneCount, vectorType, voidType } from '../../ir/types';
import type { Instruction, Value } from '../../ir/values';
import { joinLanes } from '../lanes';
import { isPlainVector, partTypes } from '../legalise/forms';
import { planMaskedAccess } from '../legalise/masked';
import { rulesOf } from '../rule-table';
import type { Target } from '../target';
import { type Expansion, temporary } from './expansion';
import { permuteLanes } from './permute';

const MAX_LANES = 64;
/** An entry of a table has a byte for each lane. */
const LANES_IN_ENTRY = 8;
const MOVES = 0x80;

interface Access {
  readonly isStore: boolean;
  readonly base: Value;
  /** What is stored, or what the lanes that are off keep. */
  readonly data: Value;
  readonly mask: Value;
  /** The mask, as an `i64`. */
  readonly bits: Value;
  readonly align: number;
}

const tables = new Map<string, Constant>();

/** For each mask: where each lane comes from, plus `MOVES` in as many leading lanes as the mask has on. */
function permutations(lanes: number, isStore: boolean): Constant {
  const entryFor = (mask: number): Constant => {
    const active = range(lanes).filter((lane) => (mask >> lane) & 1);
    const sourceOf = (lane: number): number => (isStore ? (active[lane] ?? 0) : Math.max(0, active.indexOf(lane)));
    const bytes = range(lanes).map((lane) => BigInt(sourceOf(lane) | (lane < active.length ? MOVES : 0)));
    return intConstant(i64, joinLanes(bytes, 8));
  };
  const key = `${lanes} ${isStore}`;
  if (!tables.has(key)) tables.set(key, vectorConstant(range(2 ** lanes).map(entryFor)));
  return tables.get(key) as Constant;
}

/** A register at a time: a permute from the table, and a masked move of the leading lanes. */
const byTable =
  ({ isStore, base, data, mask, bits }: Access): Expansion =>
  (b, _, target) => {
    let [address, first] = [base, 0];
    const most = Math.min(LANES_IN_ENTRY, target.vectorBits / elementBits(data.type));
    const moved = inPieces(b, data, most, (piece) => {
      const lanes = laneCount(piece.type);
      const own = b.and(b.binary('lshr', bits, first), 2 ** lanes - 1);
      const entry = b.cast('bitcast', b.extractElement(permutations(lanes, isStore), own), vectorType(i8, 8));
      const steps = b.resize(slice(b, entry, 0, lanes), integersLike(piece.type), true);
      const [isMoved, sources] = [b.icmp('slt', steps, 0), b.and(steps, LANES_IN_ENTRY - 1)];
      const here = address;
      address = b.gep(elementOf(piece.type), here, [b.intrinsic('ctpop', i64, [own])]);
      first += lanes;
      if (!isStore)
        return permuteLanes(
          b,
          b.intrinsic('masked.load', piece.type, [here, isMoved, zero(piece.type)]),
          sources,
          target,
        );
      b.intrinsic('masked.store', voidType, [permuteLanes(b, piece, sources, target), here, isMoved]);
      return piece;
    });
    return isStore ? undefined : b.select(mask, moved, data);
  };

/** With an instruction that packs or spreads the lanes of a register, and a masked move of the leading ones. */
function inRegisters(b: Builder, { isStore, base, data, mask }: Access, target: Target): Value | undefined {
  let [address, first] = [base, 0];
  const moved = inPieces(b, data, target.vectorBits / elementBits(data.type), (piece) => {
    const { type } = piece;
    const lanes = laneCount(type);
    const own = slice(b, mask, first, lanes);
    const count = b.intrinsic('ctpop', i64, [b.resize(b.cast('bitcast', own, intType(lanes)), i64, false)]);
    // A shift by all 64 bits would be poison.
    const below = b.not(b.binary('shl', intConstant(i64, -1), count));
    const ones = lanes < MAX_LANES ? below : b.select(b.icmp('eq', count, lanes), intConstant(i64, -1), below);
    const leading = b.cast('bitcast', b.resize(ones, intType(lanes), false), own.type);
    const here = address;
    address = b.gep(elementOf(type), here, [count]);
    first += lanes;
    if (!isStore)
      return b.intrinsic('lanewise.expand', type, [
        b.intrinsic('masked.load', type, [here, leading, zero(type)]),
        own,
        piece,
      ]);
    b.intrinsic('masked.store', voidType, [
      b.intrinsic('experimental.vector.compress', type, [piece, own, zero(type)]),
      here,
      leading,
    ]);
    return piece;
  });
  return isStore ? undefined : moved;
}

function packsInRegisters({ type }: Value, target: Target): boolean {
  const [part] = partTypes(target, type);
  return rulesOf(target).knows('intrinsic.experimental.vector.compress', part);
}

/** A lane that is off goes to or from a slot in the frame. */
function laneByLane(b: Builder, { isStore, base, data, mask, bits, align }: Access): Value | undefined {
  const element = elementOf(data.type);
  const spare = temporary(b, element);
  let [address, loaded]: Value[] = [base, poison(data.type)];
  for (const lane of range(laneCount(data.type))) {
    const count = b.and(b.binary('lshr', bits, lane), 1);
    const place = b.select(b.icmp('ne', count, 0), address, spare);
    if (isStore) b.store(laneOf(b, data, lane), place, align);
    else loaded = b.insertElement(loaded, b.load(element, place, align), lane);
    address = b.gep(element, address, [count]);
  }
  return isStore ? undefined : b.select(mask, loaded, data);
}

/** Undefined for a constant mask or an odd type, which the expansion of any masked access suits. */
export function packedAccess(call: Instruction, roles: MaskedAccessRoles): Expansion | undefined {
  const [base, data, given] = [roles.address, roles.data as number, roles.mask].map((place) => call.args[place]);
  const { layout } = call.block.parent.module;
  const lanes = laneCount(data.type);
  const isOdd = !isPlainVector(data.type) || elementOf(data.type).kind === 'pointer' || !layout.isLittleEndian64;
  if (isOdd || isConstant(given) || lanes > MAX_LANES) return undefined;
  return (b, _, target) => {
    const mask = b.freeze(given);
    const access: Access = {
      isStore: roles.kind === 'store',
      base,
      data,
      mask,
      bits: b.resize(b.cast('bitcast', mask, intType(lanes)), i64, false),
      align: alignmentAtOffset(argumentAlignment(call, roles.address), elementBits(data.type) / 8),
    };
    if (packsInRegisters(data, target)) return inRegisters(b, access, target);
    return planMaskedAccess(call, target) ? byTable(access)(b, call, target) : laneByLane(b, access);
  };
}
