/**
 * Looking bytes up in a table, which every machine has an instruction for and LLVM's IR cannot say. Portable forms
 * build it with `lookUpBytes`, and each target has rules for the `lanewise.lookup` intrinsics that this calls.
 */
import type { Builder } from '../builder';
import { constantLanes, constantMember, poison, uniformInt, zero } from '../constants';
import { distinct, range } from '../lists';
import { laneCount } from '../types';
import type { Value } from '../values';
import { laneOf, pick } from './forms';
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
 * Each of up to 16 `indices` picks a byte of the `<16 x i8>` tables, laid end to end. One past them all gives zero.
 * `isInBounds` promises that there is none such, which saves instructions. Constant indices give a plain shuffle.
 */
export function lookUpBytes(b: Builder, tables: readonly Value[], indices: Value, isInBounds = false): Value {
  const lanes = laneCount(indices.type);
  if (lanes < TABLE_BYTES) {
    const repeated = pick(b, indices, undefined, TABLE_BYTES, (lane) => (lane < lanes ? lane : -1));
    return pick(b, lookUpBytes(b, tables, repeated, isInBounds), undefined, lanes, (lane) => lane);
  }
  const known = constantLanes(indices)?.map((index) => (index.kind === 'expression' ? -1 : uniformInt(index)?.bits));
  if (known && !known.includes(-1)) {
    return shuffleTables(
      b,
      tables,
      known.map((index, lane) => Number(index ?? (constantMember(indices, lane)?.kind === 'poison' ? -1 : 0))),
    );
  }
  if (tables.length > 2) return inTwoSteps(b, tables, indices, 2);
  return b.intrinsic(`lanewise.lookup${tables.length}${isInBounds ? '.inbounds' : ''}`, indices.type, [
    ...tables,
    indices,
  ]);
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

const withBounds: PortableForm = (b, { args }) => lookUpBytes(b, args.slice(0, -1), args[args.length - 1]);

export const lookupIntrinsics = (): Intrinsic[] => [
  ...family(
    { signature: 'T T T: v16i8' },
    { 'lanewise.lookup1': { portable: byteByByte }, 'lanewise.lookup1.inbounds': { portable: withBounds } },
  ),
  ...family(
    { signature: 'T T T T: v16i8' },
    {
      'lanewise.lookup2': { portable: (b, { args }) => inTwoSteps(b, args.slice(0, 2), args[2], 1) },
      'lanewise.lookup2.inbounds': { portable: withBounds },
    },
  ),
];
