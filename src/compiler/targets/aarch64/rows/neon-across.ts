/** NEON instructions that combine neighbouring lanes, or all of them. */

import { joinLanes } from '../../../codegen/lanes';
import { def, use } from '../../../codegen/row';
import { keysOf } from '../../../ir/lists';
import { floatBinaries, intOperations } from '../../arm/lane-operations';
import { narrowSizes, type Size, sizes, twice } from '../../arm/sizes';
import { lanesOf } from '../../semantics';
import { arrangement, scalar, V } from '../registers';
import { booleans, family } from './family';
import { signLetter, signWord } from './integer';

const vectorBits = [128, 64] as const;

export const reductionDocs = {
  add: 'Adds all the lanes',
  smin: 'Finds the smallest signed lane',
  smax: 'Finds the largest signed lane',
  umin: 'Finds the smallest unsigned lane',
  umax: 'Finds the largest unsigned lane',
};

const docs = {
  ...reductionDocs,
  fadd: 'Adds all the floats',
  fmin: 'Finds the smallest float, or NaN if one is',
  fmax: 'Finds the largest float, or NaN if one is',
  fminnm: 'Finds the smallest float that is a number',
  fmaxnm: 'Finds the largest float that is a number',
};
export type Combiner = keyof typeof docs;
export const combiners = keysOf(docs);

const operations = { ...intOperations, ...floatBinaries };

const exists = (name: Combiner, size: Size, bits: number): boolean =>
  size < bits && (name.startsWith('f') ? size >= 32 : size < 64 || name === 'add');

const inLowerHalf = (bits: number): string => (bits === 64 ? ' in the lower half' : '');

function combinePairs(name: Combiner, size: Size, lanes: readonly bigint[]): bigint[] {
  return lanes.flatMap((lane, index) => (index % 2 ? [operations[name].compute(size, lanes[index - 1], lane)] : []));
}

export const pairwise = family([combiners, sizes, vectorBits], (name, size, bits) => {
  if (!exists(name, size, bits)) return undefined;
  const lanes = arrangement(size, bits);
  return {
    asm: `${name}p {d}.${lanes}, {a}.${lanes}, {b}.${lanes}`,
    operands: { d: def(V), a: use(V), b: use(V) },
    doc: `${operations[name].doc}, for each two neighbouring lanes${inLowerHalf(bits)} of the first source and then of the second.`,
    lanes: 'sensitive',
    run: ({ a, b }) =>
      joinLanes(
        combinePairs(
          name,
          size,
          [a, b].flatMap((source) => lanesOf(source, size, false, bits)),
        ),
        size,
      ),
  };
});

/** Two lanes take a pairwise instruction, which two integers of 32 bits lack. So do four floats that are added. */
export const acrossLanes = family([combiners, sizes, vectorBits], (name, size, bits) => {
  const isPair = bits === 2 * size;
  if (!exists(name, size, bits) || (isPair ? size === 32 && !name.startsWith('f') : name === 'fadd')) return undefined;
  return {
    asm: `${name}${isPair ? 'p' : 'v'} {d}, {a}.${arrangement(size, bits)}`,
    operands: { d: def(scalar(size)), a: use(V) },
    doc: `${docs[name]}${inLowerHalf(bits)}.`,
    lanes: 'sensitive',
    run({ a }) {
      let lanes = lanesOf(a, size, false, bits);
      while (lanes.length > 1) lanes = combinePairs(name, size, lanes);
      return BigInt.asUintN(size, lanes[0]);
    },
  };
});

/** By whether it is signed, and by the narrow size. */
export const addAcrossLong = family([booleans, narrowSizes, vectorBits], (signed, size, bits) =>
  bits === 2 * size
    ? undefined
    : {
        asm: `${signLetter(signed)}addlv {d}, {a}.${arrangement(size, bits)}`,
        operands: { d: def(scalar(twice(size))), a: use(V) },
        doc: `Adds all the ${signWord(signed)} lanes${inLowerHalf(bits)} into one of twice the width.`,
        lanes: 'sensitive',
        run: ({ a }) =>
          BigInt.asUintN(
            2 * size,
            lanesOf(a, size, signed, bits).reduce((sum, lane) => sum + lane),
          ),
      },
);

/** By whether it accumulates and is signed, and by the narrow size. */
export const addPairsLong = family(
  [booleans, booleans, narrowSizes, vectorBits],
  (accumulates, signed, size, bits) => ({
    asm: `${signLetter(signed)}${accumulates ? 'adalp' : 'addlp'} {d}.${arrangement(twice(size), bits)}, {a}.${arrangement(size, bits)}`,
    operands: { ...(accumulates ? { d: def(V, { tiedTo: 'sum' }), sum: use(V) } : { d: def(V) }), a: use(V) },
    doc: `Adds each pair of neighbouring ${signWord(signed)} lanes${inLowerHalf(bits)} ${accumulates ? 'to' : 'into'} a lane of twice the width.`,
    lanes: bits === 128 ? 'independent' : 'sensitive',
    run({ sum = 0n, a }) {
      const narrow = lanesOf(a, size, signed);
      const sums = lanesOf(sum, twice(size), false, bits).map(
        (lane, pair) => lane + narrow[2 * pair] + narrow[2 * pair + 1],
      );
      return joinLanes(sums, twice(size));
    },
  }),
);
