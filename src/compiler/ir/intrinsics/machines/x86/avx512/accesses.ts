/** Gathers, scatters, and the moves that narrow lanes. */
import type { Builder } from '../../../../builder';
import { intConstant } from '../../../../constants';
import { i32, laneCount, voidType } from '../../../../types';
import type { Value } from '../../../../values';
import { integersLike } from '../../../forms';
import type { PortableForm } from '../../../record';
import { readsAnywhere, records, writesArguments } from '../../../record';
import { saturated } from '../../../widths';
import { immediateOf, resized } from '../family';
import { gather, scaledPointers } from '../memory';
import type { LaneLetter, Listing } from './core';
import { bitsFor, bitsIn, filling, holding, masked, maskFrom, sizes } from './core';

const scattering = { effects: { ...writesArguments, onlyArguments: false }, movesBits: true };
const gathering = { effects: readsAnywhere, movesBits: true };

const scatter: PortableForm = (b, { args }) => {
  const [value, base, indices, mask] = args;
  const lanes = laneCount(mask.type);
  b.intrinsic('masked.scatter', voidType, [
    resized(b, value, lanes),
    scaledPointers(b, base, resized(b, indices, lanes), args),
    mask,
  ]);
  return undefined;
};

function listScattered(listing: Listing): void {
  const narrow = '{siv,div}{2.d,4.d,4.s,8.s}{f,i}';
  const wide = '.{d,q}p{s,d,i,q}.512';
  const maskOf = (b: Builder, mask: Value, values: Value, indices: Value): Value =>
    maskFrom(b, mask, Math.min(laneCount(values.type), laneCount(indices.type)));
  listing.records.push(
    ...records('x86.core.gather', {
      ...gathering,
      signature: 'T* T ptr vector* vector* i32: vector',
      portable: gather,
    }),
    ...records('x86.core.scatter', {
      ...scattering,
      signature: 'void vector* ptr vector* vector* i32',
      portable: scatter,
    }),
  );
  const scaleOf = (args: readonly Value[]): Value => intConstant(i32, immediateOf(args));
  listing.add(`{,mask.}gather3${narrow} {,mask.}gather${wide}`, 'T T ptr vector any int: vector', {
    ...gathering,
    portable(b, { type, args }) {
      const [old, base, indices, mask] = args;
      return b.intrinsic('x86.core.gather', type, [old, base, indices, maskOf(b, mask, old, indices), scaleOf(args)]);
    },
  });
  listing.add(`{,mask.}scatter${narrow} {,mask.}scatter${wide}`, 'void ptr any vector vector int', {
    ...scattering,
    portable(b, { args }) {
      const [base, mask, indices, value] = args;
      b.intrinsic('x86.core.scatter', voidType, [value, base, indices, maskOf(b, mask, value, indices), scaleOf(args)]);
      return undefined;
    },
  });
}

function narrowed(b: Builder, kind: string, value: Value, bits: number): Value {
  const type = integersLike(value.type, bits);
  return kind ? saturated(b, value, type, kind === 's', kind === 's') : b.cast('trunc', value, type);
}

function listNarrowing(listing: Listing, kind: string): void {
  const store = `x86.core.pmov${kind}.store`;
  listing.records.push(
    ...records(store, {
      signature: 'void T* ptr M i32: vector',
      effects: writesArguments,
      portable(b, { args }) {
        b.intrinsic('masked.store', voidType, [narrowed(b, kind, args[0], immediateOf(args)), args[1], args[2]]);
        return undefined;
      },
    }),
  );
  for (const [from, to] of 'wb db dw qb qw qd'.split(' ') as unknown as LaneLetter[][]) {
    const name = `mask.pmov${kind}.${from}${to}`;
    const core = listing.core(`pmov${kind}${from}${to}`, (b, type, [value]) =>
      resized(b, narrowed(b, kind, value, bitsIn(to)), laneCount(type)),
    );
    for (const size of sizes) {
      const [lanes, source] = [size / bitsIn(from), filling(size, from)];
      listing.add(
        `${name}.${size}`,
        `T ${source} T ${bitsFor(lanes)}: ${holding(lanes, to)}`,
        (b, { type, args: [value, old, mask] }) => masked(b, core(b, type, [value]), old, mask, lanes),
      );
      listing.add(`${name}.mem.${size}`, `void ptr ${source} ${bitsFor(lanes)}`, {
        effects: writesArguments,
        portable(b, { args: [pointer, value, mask] }) {
          b.intrinsic(store, voidType, [value, pointer, maskFrom(b, mask, lanes), intConstant(i32, bitsIn(to))]);
          return undefined;
        },
      });
    }
  }
}

export function listAccesses(listing: Listing): void {
  listScattered(listing);
  for (const kind of ['', 's', 'us']) listNarrowing(listing, kind);
}
