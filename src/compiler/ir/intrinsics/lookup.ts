/**
 * Looking bytes up in a table, which every machine has an instruction for and LLVM's IR cannot say. Portable forms
 * build it with `lookUpBytes`, and each target has rules for the `lanewise.lookup` intrinsics that this calls.
 */
import type { Builder } from '../builder';
import { constantLanes, constantMember, intConstant, poison, uniformInt, vectorConstant, zero } from '../constants';
import { distinct, range } from '../lists';
import { elementBits, elementOf, i8, laneCount, vectorType, withElement } from '../types';
import type { Value } from '../values';
import { laneOf, pick } from './forms';
import { inPieces, slice } from './pieces';
import { family, type Intrinsic, type PortableForm } from './record';

const TABLE_BYTES = 16;

/** An index of -1 leaves its lane open. */
function shuffleTables(b: Builder, tables: readonly Value[], indices: readonly number[]): Value {
  const nothing = zero(tables[0].type);
  const sourceOf = (lane: number): Value | undefined =>
    indices[lane] < 0 ? undefined : (tables[Math.floor(indices[lane] / TABLE_BYTES)] ?? nothing);
  const byteOf = (lane: number): number => (sourceOf(lane) === nothing ? lane : indices[lane] % TABLE_BYTES);
  const [first = nothing, second, ...others] = distinct(range(TABLE_BYTES).flatMap((lane) => sourceOf(lane) ?? []));
  const start = pick(b, first, second, TABLE_BYTES, (lane) => {
    if (sourceOf(lane) === first) return byteOf(lane);
    return second && sourceOf(lane) === second ? TABLE_BYTES + byteOf(lane) : -1;
  });
  return others.reduce(
    (result, table) =>
      pick(b, result, table, TABLE_BYTES, (lane) => (sourceOf(lane) === table ? TABLE_BYTES + byteOf(lane) : lane)),
    start,
  );
}

/**
 * Each of `indices` picks a byte of the `<16 x i8>` tables, laid end to end. One past them all gives zero.
 * `isInBounds` promises that there is none such, which saves instructions. Constant indices give a plain shuffle.
 */
export function lookUpBytes(b: Builder, tables: readonly Value[], indices: Value, isInBounds = false): Value {
  const lanes = laneCount(indices.type);
  if (lanes !== TABLE_BYTES) {
    const isPaired = isInBounds && tables.length <= 4 && !constantLanes(indices);
    return inPieces(b, indices, isPaired ? 2 * TABLE_BYTES : TABLE_BYTES, (piece) =>
      laneCount(piece.type) > TABLE_BYTES
        ? lookUpInBounds(
            b,
            tables.map((table) => twice(b, table)),
            slice(b, piece, 0, 2 * TABLE_BYTES),
          )
        : lookUpBytes(b, tables, slice(b, piece, 0, TABLE_BYTES), isInBounds),
    );
  }
  const known = constantLanes(indices)?.map((index) => (index.kind === 'expression' ? -1 : uniformInt(index)?.bits));
  if (known && !known.includes(-1)) {
    return shuffleTables(
      b,
      tables,
      known.map((index, lane) => Number(index ?? (constantMember(indices, lane)?.kind === 'poison' ? -1 : 0))),
    );
  }
  if (isInBounds && tables.length <= 4) return lookUpInBounds(b, tables, indices);
  if (tables.length > 2) return inTwoSteps(b, tables, indices, 2);
  return b.intrinsic(`lanewise.lookup${tables.length}`, indices.type, [...tables, indices]);
}

const twice = (b: Builder, table: Value): Value =>
  pick(b, table, undefined, 2 * TABLE_BYTES, (lane) => lane % TABLE_BYTES);

/** These come in 32 bytes too, where each half looks in its own half of the tables. Out of bounds they give any byte. */
function lookUpInBounds(b: Builder, tables: readonly Value[], indices: Value): Value {
  if (tables.length <= 2)
    return b.intrinsic(`lanewise.lookup${tables.length}.inbounds`, indices.type, [...tables, indices]);
  const within = b.and(indices, 2 * TABLE_BYTES - 1);
  const [early, late] = [tables.slice(0, 2), tables.slice(2)].map((some) => lookUpInBounds(b, some, within));
  return b.select(b.icmp('slt', indices, 2 * TABLE_BYTES), early, late);
}

/** For each index of a lane, those of its `parts` equal parts, as bytes. */
export function partIndices(b: Builder, indices: Value, parts: number): Value {
  const [lanes, stride] = [laneCount(indices.type), elementBits(indices.type) / 8];
  if (parts === 1) return b.resize(indices, vectorType(i8, lanes), false);
  const bytes = b.cast('bitcast', b.binary('shl', indices, Math.log2(parts)), vectorType(i8, lanes * stride));
  const firsts = pick(b, bytes, undefined, lanes * parts, (part) => Math.floor(part / parts) * stride);
  return b.or(firsts, vectorConstant(range(lanes * parts).map((part) => intConstant(i8, part % parts))));
}

/** Each index must be a lane of `table`, whose lanes are whole bytes. */
export function lookUpLanes(b: Builder, table: Value, indices: Value): Value {
  const size = elementBits(table.type) / 8;
  const bytes = b.cast('bitcast', table, vectorType(i8, size * laneCount(table.type)));
  const tables = range(Math.ceil(laneCount(bytes.type) / TABLE_BYTES)).map((register) =>
    slice(b, bytes, register * TABLE_BYTES, TABLE_BYTES),
  );
  const picked = lookUpBytes(b, tables, partIndices(b, indices, size), true);
  return b.cast('bitcast', picked, withElement(indices.type, elementOf(table.type)));
}

/** An index into the first tables wraps round when their size is taken from it, and so is past the others. */
function inTwoSteps(b: Builder, tables: readonly Value[], indices: Value, count: number): Value {
  const early = lookUpBytes(b, tables.slice(0, count), indices);
  return b.or(early, lookUpBytes(b, tables.slice(count), b.sub(indices, count * TABLE_BYTES)));
}

const byteByByte: PortableForm = (b, { type, args: [table, indices] }) => {
  const within = b.and(indices, TABLE_BYTES - 1);
  const picked = range(TABLE_BYTES).reduce<Value>(
    (result, lane) => b.insertElement(result, b.extractElement(table, laneOf(b, within, lane)), lane),
    poison(type),
  );
  return b.select(b.icmp('ult', indices, TABLE_BYTES), picked, 0);
};

const withBounds: PortableForm = (b, call) => {
  const { type, args } = call;
  if (laneCount(type) === TABLE_BYTES) return lookUpBytes(b, args.slice(0, -1), args[args.length - 1]);
  const [low, high] = [0, TABLE_BYTES].map((first) => {
    const halves = args.map((argument) => slice(b, argument, first, TABLE_BYTES));
    return lookUpInBounds(b, halves.slice(0, -1), halves[halves.length - 1]);
  });
  return pick(b, low, high, laneCount(type), (lane) => lane);
};

export const lookupIntrinsics = (): Intrinsic[] =>
  family(
    { signature: 'T T T: v16i8' },
    {
      'lanewise.lookup1': { portable: byteByByte },
      'lanewise.lookup2': {
        signature: 'T T T T: v16i8',
        portable: (b, { args }) => inTwoSteps(b, args.slice(0, 2), args[2], 1),
      },
      'lanewise.lookup1.inbounds': { signature: 'T* T T: vector', portable: withBounds },
      'lanewise.lookup2.inbounds': { signature: 'T* T T T: vector', portable: withBounds },
      // An index has three bits.
      'lanewise.lookup.words': {
        signature: 'T T T: v8i32',
        portable: (b, { args: [table, indices] }) => lookUpLanes(b, table, b.and(indices, 7)),
      },
    },
  );
