/** The float operations that only AVX-512 has. */
import type { Builder } from '../../../../builder';
import { intConstant, zero } from '../../../../constants';
import { i1, i32, withElement } from '../../../../types';
import type { Value } from '../../../../values';
import { floatLike, laneOf } from '../../../forms';
import { immediateOf, row } from '../family';
import { onLowestLane, precisions } from './arithmetic';
import type { Core, CoreForm, Listing } from './core';
import { bitsFor, bitsIn, controlAt, filling, masked, sizes } from './core';
import * as forms from './special-forms';

/** The exact value is within the error that an estimate is allowed. */
const reciprocal: CoreForm = (b, type, [value]) => b.binary('fdiv', floatLike(type, 1), value);
const reciprocalRoot: CoreForm = (b, type, args, mode) => reciprocal(b, type, [b.intrinsic('sqrt', type, args)], mode);

/**
 * By name: its form, and the order of its arguments when packed and when scalar. `a` is a source, `i` the immediate, `o`
 * the old value and `k` the mask. Whatever comes after those is the rounding mode.
 */
const operations: Readonly<Record<string, readonly [CoreForm, packed: string, scalar: string]>> = {
  'mask.getexp': [forms.exponentOf, 'aok', 'aaok'],
  'mask.getmant': [forms.mantissaOf, 'aiok', 'aaiok'],
  'mask.rndscale': [forms.roundedToFraction, 'aiok', 'aaoki'],
  'mask.reduce': [forms.reduced, 'aiok', 'aaoki'],
  'mask.scalef': [forms.scaled, 'aaok', 'aaok'],
  'mask.range': [forms.ranged, 'aaiok', 'aaoki'],
  rcp14: [reciprocal, 'aok', 'aaok'],
  rsqrt14: [reciprocalRoot, 'aok', 'aaok'],
};

function addMasked(
  listing: Listing,
  name: string,
  core: Core,
  order: string,
  type: string,
  lanes: number,
  control: string,
): void {
  const slots = [...order].map((role) => (role === 'i' ? 'i32' : role === 'k' ? bitsFor(lanes) : 'T'));
  listing.add(name, `T ${slots.join(' ')}${control}: ${type}`, {
    isLoose: name.includes('14'),
    portable(b, { type, args }) {
      const inRole = (role: string): Value[] => args.filter((_, at) => order[at] === role);
      const result = core(b, type, [...inRole('a'), ...inRole('i')], args[order.length]);
      return masked(b, result, inRole('o')[0], inRole('k')[0], lanes);
    },
  });
}

function listFixUps(listing: Listing, [packed, scalar]: (typeof precisions)[number]): void {
  const [whole, lowest] = [
    listing.core(`fixupimm${packed}`, forms.fixedUp),
    listing.core(`fixupimm${scalar}`, onLowestLane(forms.fixedUp, false, 1)),
  ];
  const add = (ending: string, core: Core, size: number, lanes: number, control: string): void => {
    for (const start of ['mask', 'maskz']) {
      listing.add(
        `${start}.fixupimm.${ending}`,
        `T T T I i32 ${bitsFor(lanes)}${control}: ${filling(size, packed)}`,
        (b, { type, args }) =>
          masked(b, core(b, type, args.slice(0, 4), args[5]), start === 'mask' ? args[0] : zero(type), args[4], lanes),
      );
    }
  };
  for (const size of sizes) add(`${packed}.${size}`, whole, size, size / bitsIn(packed), controlAt(size));
  add(scalar, lowest, 128, 1, ' i32');
}

function listClasses(listing: Listing, [packed, scalar]: (typeof precisions)[number]): void {
  const isIn = (b: Builder, value: Value, control: Value): Value =>
    b.intrinsic('is.fpclass', withElement(value.type, i1), [
      value,
      intConstant(i32, forms.floatClassesOf(immediateOf([control]))),
    ]);
  for (const size of sizes) {
    listing.add(`fpclass.${packed}.${size}`, `M T i32: ${filling(size, packed)}`, {
      movesBits: true,
      native: row(`fpclass${packed}`),
      portable: (b, { args }) => isIn(b, args[0], args[1]),
    });
  }
  listing.add(
    `mask.fpclass.${scalar}`,
    `i8 T i32 i8: ${filling(128, packed)}`,
    (b, { type, args: [value, control, mask] }) => {
      const all = b.intrinsic(`x86.avx512.fpclass.${packed}.128`, withElement(value.type, i1), [value, control]);
      return b.and(b.cast('zext', laneOf(b, all, 0), type), mask);
    },
  );
}

export function listSpecials(listing: Listing): void {
  for (const precision of precisions) {
    const [packed, scalar] = precision;
    for (const [name, [form, packedOrder, scalarOrder]] of Object.entries(operations)) {
      const stem = name.replace('mask.', '');
      const traits = { isLoose: stem === name };
      const whole = listing.core(stem + packed, form, traits);
      const lowest = listing.core(stem + scalar, onLowestLane(form, !packedOrder.startsWith('aa')), traits);
      for (const size of sizes)
        addMasked(
          listing,
          `${name}.${packed}.${size}`,
          whole,
          packedOrder,
          filling(size, packed),
          size / bitsIn(packed),
          traits.isLoose ? '' : controlAt(size),
        );
      addMasked(
        listing,
        `${name}.${scalar}`,
        lowest,
        scalarOrder,
        filling(128, packed),
        1,
        traits.isLoose ? '' : ' i32',
      );
    }
    listFixUps(listing, precision);
    listClasses(listing, precision);
  }
}
