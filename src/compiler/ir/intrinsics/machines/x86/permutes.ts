/** Permutes by a vector of indices, which are plain shuffles once the indices are known, and `insertps`. */
import type { Builder } from '../../../builder';
import { constantLanes, uniformInt, zero } from '../../../constants';
import { laneCount } from '../../../types';
import type { Value } from '../../../values';
import { pick } from '../../forms';
import { lookUpBytes, lookUpLanes } from '../../lookup';
import { type Intrinsic, type PortableForm, records } from '../../record';
import { halfOf, immediateOf, isSet, joined, lanesPerHalf, row, twice, x86 } from './family';

/**
 * `sourceOf` gives the lane that a known index asks for, within its group of `group` lanes, or nothing for zero.
 * `variable` is for other indices.
 */
export function permute(
  sourceOf: (index: number) => number | undefined,
  variable: (b: Builder, table: Value, indices: Value) => Value,
  group?: number,
): PortableForm {
  return (b, { type, args: [table, indices] }) => {
    const known = constantLanes(indices);
    if (!known || known.some(({ kind }) => kind === 'expression')) {
      if (group || laneCount(type) === lanesPerHalf(type)) return variable(b, table, indices);
      const [low, high] = [0, 1].map((which) => variable(b, halfOf(b, table, which), halfOf(b, indices, which)));
      return joined(b, low, high);
    }
    return pick(b, table, zero(type), known.length, (lane) => {
      const source = sourceOf(Number((uniformInt(known[lane])?.bits ?? 0n) & 0xffn));
      return source === undefined ? known.length + lane : lane - (lane % (group ?? lanesPerHalf(type))) + source;
    });
  };
}

/** An index has four bits, and its top bit asks for zero. */
const shuffleBytes = permute(
  (index) => (index < 128 ? index & 15 : undefined),
  (b, table, indices) => lookUpBytes(b, [table], b.and(indices, 0x8f)),
);

export const lookUpWords = (b: Builder, table: Value, indices: Value): Value =>
  lookUpLanes(b, table, b.and(indices, laneCount(table.type) - 1));

/** The second bit of an index chooses. */
const permuteDoubles = permute(
  (index) => (index >> 1) & 1,
  (b, table, indices) => {
    const [even, odd] = [0, 1].map((lane) => pick(b, table, undefined, 2, () => lane));
    return b.select(b.icmp('eq', b.and(indices, 2), 0), even, odd);
  },
);

/** The immediate has the lane read, the lane written, and a bit for each lane to clear. */
const insertFloat: PortableForm = (b, { type, args }) => {
  const control = immediateOf(args);
  const inserted = pick(b, args[0], args[1], 4, (lane) => (lane === ((control >> 4) & 3) ? 4 + (control >> 6) : lane));
  return pick(b, inserted, zero(type), 4, (lane) => (isSet(control, lane) ? 4 + lane : lane));
};

export const permutes = (): Intrinsic[] => [
  ...twice('pshuf.b', 'ssse3.%.128 avx2.%', 'T T T: v16i8', (operation) => ({
    native: row(operation, { control: 1 }),
    portable: shuffleBytes,
  })),
  ...x86('perm', { 'avx2.%d': 'v8i32', 'avx2.%ps': 'v8f32' }, 'T T I', (_, name) => ({
    movesBits: true,
    native: row(name.slice('avx2.'.length), { order: [1, 0], control: 1 }),
    portable: permute((index) => index & 7, lookUpWords, 8),
  })),
  ...twice('vpermilvar.ps', 'avx.% avx.%.256', 'T T I: v4f32', () => ({
    movesBits: true,
    native: row('permilps', { control: 1 }),
    portable: permute((index) => index & 3, lookUpWords),
  })),
  ...twice('vpermilvar.pd', 'avx.% avx.%.256', 'T T I: v2f64', () => ({
    movesBits: true,
    native: row('permilpd', { control: 1 }),
    portable: permuteDoubles,
  })),
  ...records('x86.sse41.insertps', {
    signature: 'T T T int: v4f32',
    movesBits: true,
    native: row('insertps'),
    portable: insertFloat,
  }),
];
