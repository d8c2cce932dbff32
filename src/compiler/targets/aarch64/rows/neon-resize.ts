/** NEON instructions whose result has wider, narrower or fewer lanes than their input. */
import { joinLanes, saturate, splitLanes } from '../../../codegen/lanes';
import { def, immediate, use } from '../../../codegen/row';
import { lanesOf } from '../../semantics';
import { arrangement, narrowSizes, type Size, scalar, sizes, twice, V, widths } from '../registers';
import { booleans, family, keysOf, single } from './family';
import { resizeFloat } from './float';
import { signLetter, signWord } from './integer';
import { floatBinaries, intOperations } from './lane-operations';

/** The forms that end in 2 read the upper half of their narrow inputs. */
function widening(signed: boolean, upper: boolean, size: Size) {
  return {
    mnemonic: (stem: string): string => `${signLetter(signed)}${stem}${upper ? '2' : ''}`,
    wide: arrangement(twice(size)),
    narrow: arrangement(size, upper ? 128 : 64),
    source: `the ${upper ? 'upper' : 'lower'} ${signWord(signed)} lanes`,
    half: (bits: bigint): bigint[] => lanesOf(upper ? bits >> 64n : bits, size, signed, 64),
    split: (bits: bigint): bigint[] => lanesOf(bits, twice(size), false),
    join: (lanes: bigint[]): bigint => joinLanes(lanes, twice(size)),
  };
}

/** By whether it also shifts, is signed and takes the upper half, and by the narrow size. */
export const extendLanes = family([booleans, booleans, booleans, narrowSizes], (shifts, signed, upper, size) => {
  const { mnemonic, wide, narrow, source, half, join } = widening(signed, upper, size);
  return {
    asm: `${mnemonic(shifts ? 'shll' : 'xtl')} {d}.${wide}, {a}.${narrow}${shifts ? ', #{amount}' : ''}`,
    operands: { d: def(V), a: use(V), ...(shifts && { amount: immediate([1, size - 1]) }) },
    doc: `Extends ${source} to twice their width${shifts ? ', and shifts them left' : ''}.`,
    lanes: 'sensitive',
    run: ({ a, amount = 0n }) => join(half(a).map((lane) => lane << amount)),
  };
});

const longOperations = {
  addl: { doc: 'Adds', compute: (a: bigint, b: bigint) => a + b },
  subl: { doc: 'Subtracts', compute: (a: bigint, b: bigint) => a - b },
  mull: { doc: 'Multiplies', compute: (a: bigint, b: bigint) => a * b },
};

export const longBinary = family(
  [keysOf(longOperations), booleans, booleans, narrowSizes],
  (name, signed, upper, size) => {
    const { mnemonic, wide, narrow, source, half, join } = widening(signed, upper, size);
    return {
      asm: `${mnemonic(name)} {d}.${wide}, {a}.${narrow}, {b}.${narrow}`,
      operands: { d: def(V), a: use(V), b: use(V) },
      doc: `${longOperations[name].doc} ${source}, into lanes of twice the width.`,
      lanes: 'sensitive',
      run({ a, b }) {
        const others = half(b);
        return join(half(a).map((lane, index) => longOperations[name].compute(lane, others[index])));
      },
    };
  },
);

const directions = ['add', 'sub'] as const;

export const wideBinary = family([directions, booleans, booleans, narrowSizes], (name, signed, upper, size) => {
  const { mnemonic, wide, narrow, source, half, split, join } = widening(signed, upper, size);
  return {
    asm: `${mnemonic(`${name}w`)} {d}.${wide}, {a}.${wide}, {b}.${narrow}`,
    operands: { d: def(V), a: use(V), b: use(V) },
    doc: `${intOperations[name].doc} ${source} of the second operand, extended to the width of the first.`,
    lanes: 'sensitive',
    run({ a, b }) {
      const others = half(b);
      return join(split(a).map((lane, index) => intOperations[name].compute(64, lane, others[index])));
    },
  };
});

export const longMultiplyAdd = family([directions, booleans, booleans, narrowSizes], (name, signed, upper, size) => {
  const { mnemonic, wide, narrow, source, half, split, join } = widening(signed, upper, size);
  return {
    asm: `${mnemonic(`ml${name[0]}l`)} {d}.${wide}, {a}.${narrow}, {b}.${narrow}`,
    operands: { d: def(V, { tiedTo: 'sum' }), sum: use(V), a: use(V), b: use(V) },
    doc: `Multiplies ${source}, and ${name === 'add' ? 'adds the products to' : 'subtracts the products from'} lanes of twice the width.`,
    lanes: 'sensitive',
    run({ sum, a, b }) {
      const [left, right] = [half(a), half(b)];
      return join(split(sum).map((lane, index) => intOperations[name].compute(64, lane, left[index] * right[index])));
    },
  };
});

/** By whether it accumulates and is signed, and by the narrow size. */
export const addPairsLong = family([booleans, booleans, narrowSizes], (accumulates, signed, size) => ({
  asm: `${signLetter(signed)}${accumulates ? 'adalp' : 'addlp'} {d}.${arrangement(twice(size))}, {a}.${arrangement(size)}`,
  operands: { ...(accumulates ? { d: def(V, { tiedTo: 'sum' }), sum: use(V) } : { d: def(V) }), a: use(V) },
  doc: `Adds each pair of neighbouring ${signWord(signed)} lanes ${accumulates ? 'to' : 'into'} a lane of twice the width.`,
  lanes: 'independent',
  run({ sum = 0n, a }) {
    const narrow = lanesOf(a, size, signed);
    const sums = lanesOf(sum, twice(size), false).map((lane, pair) => lane + narrow[2 * pair] + narrow[2 * pair + 1]);
    return joinLanes(sums, twice(size));
  },
}));

interface Narrowing {
  readonly doc: string;
  readonly signed?: boolean;
  compute(size: Size, lane: bigint, amount: bigint): bigint;
}

const clamping = (doc: string, from: boolean, to: boolean): Narrowing => ({
  doc,
  signed: from,
  compute: (bits, lane) => saturate({ bits, signed: to }, lane),
});

const narrowings = {
  xtn: { doc: 'Truncates each lane to half its width', compute: (_, lane) => lane },
  sqxtn: clamping('Saturates each signed lane to half its width', true, true),
  uqxtn: clamping('Saturates each unsigned lane to half its width', false, false),
  sqxtun: clamping('Saturates each signed lane to an unsigned one of half its width', true, false),
  shrn: { doc: 'Shifts each lane right, and truncates it to half its width', compute: (_, lane, by) => lane >> by },
  fcvtn: { doc: 'Rounds each double to a float', compute: (_, lane) => resizeFloat(64, 32, lane) },
} satisfies Record<string, Narrowing>;
export type NarrowingName = keyof typeof narrowings;

/** The forms that end in 2 keep the lower half of `low`, and fill the upper. */
export const narrowLanes = family([keysOf(narrowings), booleans, narrowSizes], (name, upper, size) => {
  if (name === 'fcvtn' && size !== 32) return undefined;
  const { doc, signed = false, compute }: Narrowing = narrowings[name];
  const shifts = name === 'shrn';
  return {
    asm: `${name}${upper ? '2' : ''} {d}.${arrangement(size, upper ? 128 : 64)}, {a}.${arrangement(twice(size))}${shifts ? ', #{amount}' : ''}`,
    operands: {
      ...(upper ? { d: def(V, { tiedTo: 'low' }), low: use(V) } : { d: def(V) }),
      a: use(V),
      ...(shifts && { amount: immediate([1, size]) }),
    },
    doc: `${doc}, into the ${upper ? 'upper' : 'lower'} half of the destination.`,
    lanes: 'sensitive',
    run({ low, a, amount }) {
      const lanes = lanesOf(a, twice(size), signed).map((lane) => compute(size, lane, amount));
      return upper ? (joinLanes(lanes, size) << 64n) | BigInt.asUintN(64, low) : joinLanes(lanes, size);
    },
  };
});

export const fcvtl = family([booleans], (upper) => ({
  asm: upper ? 'fcvtl2 {d}.2d, {a}.4s' : 'fcvtl {d}.2d, {a}.2s',
  operands: { d: def(V), a: use(V) },
  doc: `Extends the two ${upper ? 'upper' : 'lower'} floats to doubles.`,
  lanes: 'sensitive',
  run({ a }) {
    const floats = splitLanes(upper ? a >> 64n : a, 32, 2);
    return joinLanes(
      floats.map((lane) => resizeFloat(32, 64, lane)),
      64,
    );
  },
}));

export const reductionDocs = {
  add: 'Adds all the lanes',
  smin: 'Finds the smallest signed lane',
  smax: 'Finds the largest signed lane',
  umin: 'Finds the smallest unsigned lane',
  umax: 'Finds the largest unsigned lane',
};

export const acrossLanes = family([keysOf(reductionDocs), sizes], (name, size) => {
  if (size === 64 && name !== 'add') return undefined;
  return {
    asm: `${name}${size === 64 ? 'p' : 'v'} {d}, {a}.${arrangement(size)}`,
    operands: { d: def(scalar(size)), a: use(V) },
    doc: `${reductionDocs[name]}.`,
    lanes: 'sensitive',
    cost: size === 64 ? 1 : 2,
    run({ a }) {
      const combined = lanesOf(a, size, false).reduce((sum, lane) => intOperations[name].compute(size, sum, lane));
      return BigInt.asUintN(size, combined);
    },
  };
});

export const addLowBytes = single({
  asm: 'addv {d}, {a}.8b',
  operands: { d: def(scalar(8)), a: use(V) },
  doc: 'Adds the eight lower bytes.',
  lanes: 'sensitive',
  run: ({ a }) => splitLanes(a, 8, 8).reduce((sum, lane) => sum + lane) & 0xffn,
});

function addFloatPairs(size: Size, lanes: readonly bigint[]): bigint {
  const sums = lanes.flatMap((lane, index) =>
    index % 2 ? [floatBinaries.fadd.compute(size, lanes[index - 1], lane)] : [],
  );
  return joinLanes(sums, size);
}

/** By whether it adds only the two lowest lanes, into a scalar. */
export const faddp = family([booleans, widths], (toScalar, size) => {
  const whole = arrangement(size);
  return {
    asm: toScalar ? `faddp {d}, {a}.${arrangement(size, 2 * size)}` : `faddp {d}.${whole}, {a}.${whole}, {a}.${whole}`,
    operands: { d: def(toScalar ? scalar(size) : V), a: use(V) },
    doc: toScalar ? 'Adds the two lowest floats.' : 'Adds each pair of neighbouring floats.',
    lanes: 'sensitive',
    run({ a }) {
      const lanes = lanesOf(a, size, false);
      return addFloatPairs(size, toScalar ? lanes.slice(0, 2) : lanes.concat(lanes));
    },
  };
});
