/** The mask registers: logic and moves, and the compares and conversions that fill them. */

import { joinLanes, splitLanes } from '../../../../codegen/lanes';
import type { RegisterClass } from '../../../../codegen/registers';
import { def, immediate, use } from '../../../../codegen/row';
import { floatCompare, intCompare, signBit, wrap } from '../../../../ir/arithmetic';
import { intComparisons } from '../../../../ir/arithmetic/integer';
import type { IntPredicate, Predicate } from '../../../../ir/opcodes';
import { GPR, MASK } from '../../registers';
import type { Family, X86Definition } from '../family';
import { family, memory, tableOf } from '../family';
import { ALL_FLAGS, CARRY, ZERO } from '../flags';
import { bitsOff } from '../masking';
import type { ByWidth, VectorDefinition, VectorFamily } from '../vector-family';
import { binary, laneLetters, laneWidths, noMemoryForm, onlyEvex, vector } from '../vector-family';
import { kinds } from '../vector-float';

/** By how many bits the instruction works on. It clears those above. */
export const maskWidths = [8, 16, 32, 64] as const;
export type ByMaskWidth = Family<number>;

type Define = (bits: number) => Omit<X86Definition, 'asm' | 'lanes'> & { readonly written: string };

function maskFamily(stem: string, define: Define, widths: readonly number[] = maskWidths): ByMaskWidth {
  return family(widths, (bits) => {
    const { written, ...rest } = define(bits);
    return { asm: `k${stem}${laneLetters[bits]} ${written}`, level: 'v4', lanes: 'scalar', ...rest };
  });
}

const twoMasks = { written: '{b}, {a}, {d}', operands: { d: def(MASK), a: use(MASK), b: use(MASK) } };

const logic = (stem: string, what: string, compute: (a: bigint, b: bigint) => bigint): ByMaskWidth =>
  maskFamily(stem, (bits) => ({
    ...twoMasks,
    doc: `Keeps the lanes that are ${what}.`,
    run: ({ a, b }) => wrap(bits, compute(a, b)),
  }));

export const kand = logic('and', 'on in both masks', (a, b) => a & b);
export const kandn = logic('andn', 'on in the first operand, and off in the second', (a, b) => ~a & b);
export const kor = logic('or', 'on in either mask', (a, b) => a | b);
export const kxor = logic('xor', 'on in just one mask', (a, b) => a ^ b);
export const kxnor = logic('xnor', 'on in both masks or in neither', (a, b) => ~(a ^ b));

export const knot = maskFamily('not', (bits) => ({
  written: '{a}, {d}',
  operands: { d: def(MASK), a: use(MASK) },
  doc: 'Inverts a mask.',
  run: ({ a }) => wrap(bits, ~a),
}));

const filling = (stem: string, state: string, value: bigint): ByMaskWidth =>
  maskFamily(stem, (bits) => ({
    written: '%k0, %k0, {d}',
    operands: { d: def(MASK) },
    doc: `Switches every lane of a mask ${state}.`,
    run: () => wrap(bits, value),
  }));

export const allOff = filling('xor', 'off', 0n);
export const allOn = filling('xnor', 'on', -1n);

const shift = (stem: string, way: string, compute: (a: bigint, count: bigint) => bigint): ByMaskWidth =>
  maskFamily(stem, (bits) => ({
    written: `\${i}, {a}, {d}`,
    operands: { d: def(MASK), a: use(MASK), i: immediate([1, 4, bits - 1]) },
    doc: `Moves the lanes of a mask ${way}, and switches off those that come in.`,
    run: ({ a, i }) => wrap(bits, compute(wrap(bits, a), i)),
  }));

export const kshiftl = shift('shiftl', 'up', (a, count) => a << count);
export const kshiftr = shift('shiftr', 'down', (a, count) => a >> count);

/** By the lanes of each source. */
export const kunpck = family(maskWidths.slice(0, 3), (bits: number) => ({
  asm: `kunpck${laneLetters[bits]}${laneLetters[2 * bits]} ${twoMasks.written}`,
  operands: twoMasks.operands,
  level: 'v4',
  doc: `Joins two masks of ${bits} lanes. The first operand gives the low ones.`,
  lanes: 'scalar',
  run: ({ a, b }) => joinLanes([b, a], bits),
}));

export const kortest = maskFamily('ortest', (bits) => ({
  written: '{b}, {a}',
  operands: { a: use(MASK), b: use(MASK) },
  doc: 'Sets the zero flag if no lane is on in either mask, and the carry flag if each is on in one.',
  flags: 'writes',
  definedFlags: ALL_FLAGS,
  run({ a, b }, cpu) {
    cpu.flags = (wrap(bits, a | b) === 0n ? ZERO : 0) | (wrap(bits, ~(a | b)) === 0n ? CARRY : 0);
  },
}));

function moving(doc: string, operands: (general: RegisterClass) => X86Definition['operands'], widths?: number[]) {
  const define: Define = (bits) => ({
    written: '{a}, {d}',
    operands: operands(GPR[bits === 64 ? 8 : 4]),
    doc,
    run: ({ a }) => wrap(bits, a),
  });
  return maskFamily('mov', define, widths);
}

export const toMask = moving('Makes a mask from the bits of an integer.', (from) => ({ d: def(MASK), a: use(from) }));
export const fromMask = moving('Gives a bit for each lane of a mask.', (to) => ({ d: def(to), a: use(MASK) }));
export const copyMask = moving('Copies a mask.', () => ({ d: def(MASK), a: use(MASK) }), [64])(64);

export const loadMask = maskFamily('mov', (bits) => ({
  written: '{from}, {d}',
  operands: { d: def(MASK), from: memory },
  doc: `Loads a mask of ${bits} lanes.`,
  effect: 'load',
  run: ({ from }, cpu) => cpu.load(from, bits / 8),
}));

export const storeMask = maskFamily('mov', (bits) => ({
  written: '{a}, {to}',
  operands: { a: use(MASK), to: memory },
  doc: `Stores a mask of ${bits} lanes.`,
  effect: 'store',
  run: ({ a, to }, cpu) => cpu.store(to, bits / 8, wrap(bits, a)),
}));

/** An instruction that asks something of each lane. */
export function question(
  name: string,
  bits: number,
  doc: string,
  holds: (a: bigint, b: bigint, i: bigint) => boolean,
  more?: Partial<VectorDefinition>,
): VectorFamily {
  return vector({
    ...binary,
    d: MASK,
    name,
    doc: `Switches on each ${bits}-bit lane where ${doc}.`,
    encodings: onlyEvex,
    evex: { lane: 1, lanes: (total) => total / bits, broadcast: bits >= 32 ? bits : 0 },
    lanes: 'sensitive',
    compute({ a = 0n, b, i }, total) {
      const left = splitLanes(a, bits, total / bits);
      return joinLanes(
        splitLanes(b, bits, total / bits).map((right, lane) => BigInt(holds(left[lane], right, i))),
        1,
      );
    },
    ...more,
  });
}

const relations: Readonly<Record<string, readonly [name: string, meaning: string]>> = {
  eq: ['eq', 'equal to'],
  ne: ['neq', 'unlike'],
  lt: ['lt', 'less than'],
  le: ['le', 'at most'],
  gt: ['nle', 'greater than'],
  ge: ['nlt', 'at least'],
};

export const compareIntegers = tableOf(Object.keys(intComparisons) as IntPredicate[], (predicate): ByWidth => {
  const [name, meaning] = relations[predicate.slice(-2)];
  const isUnsigned = predicate[0] === 'u';
  return tableOf(laneWidths, (bits) =>
    question(
      `pcmp${predicate === 'sgt' ? 'gt' : name}${isUnsigned ? 'u' : ''}${laneLetters[bits]}`,
      bits,
      `the second operand is ${meaning} the first${isUnsigned ? ', unsigned' : ''}`,
      (a, b) => intCompare(predicate, bits, a, b),
    ),
  );
});

const floatRelations = {
  oeq: ['eq', 'they are equal'],
  olt: ['lt', 'the second operand is less than the first'],
  ole: ['le', 'the second operand is at most the first'],
  ogt: ['gt', 'the second operand is greater than the first'],
  oge: ['ge', 'the second operand is at least the first'],
  one: ['neq_oq', 'they are different numbers'],
  ord: ['ord', 'neither is a NaN'],
  uno: ['unord', 'either is a NaN'],
  ueq: ['eq_uq', 'they are equal or either is a NaN'],
  une: ['neq', 'they are not equal'],
  uge: ['nlt', 'the second operand is not less than the first'],
  ugt: ['nle', 'the second operand is not at most the first'],
  ule: ['ngt', 'the second operand is not greater than the first'],
  ult: ['nge', 'the second operand is not at least the first'],
} as const;

export const compareFloats: Partial<Record<Predicate, ByWidth>> = tableOf(
  Object.keys(floatRelations) as (keyof typeof floatRelations)[],
  (predicate) =>
    tableOf([32, 64], (bits) => {
      const [[name, meaning], kind] = [floatRelations[predicate], bits === 32 ? ('ps' as const) : ('pd' as const)];
      return question(`cmp${name}${kind}`, bits, meaning, (a, b) => floatCompare(predicate, kinds[kind].format, a, b));
    }),
);

const testing = (stem: string, doc: string, isWanted: boolean): ByWidth =>
  tableOf(laneWidths, (bits) => question(stem + laneLetters[bits], bits, doc, (a, b) => ((a & b) !== 0n) === isWanted));

export const ptestm = testing('ptestm', 'the operands have a set bit in common', true);
export const ptestnm = testing('ptestnm', 'the operands have no set bit in common', false);

export const signsToMask: ByWidth = tableOf(laneWidths, (bits) =>
  question(`pmov${laneLetters[bits]}2m`, bits, 'the sign bit is set', (_, b) => b >= signBit(bits), {
    ...noMemoryForm,
    a: undefined,
    evex: {},
  }),
);

export const maskToLanes: ByWidth = tableOf(laneWidths, (bits) =>
  vector({
    ...noMemoryForm,
    name: `pmovm2${laneLetters[bits]}`,
    d: 'full',
    b: MASK,
    doc: `Gives all ones in each ${bits}-bit lane that is on, and zero in the others.`,
    encodings: onlyEvex,
    lanes: 'sensitive',
    compute: ({ b }, total) => bitsOff(~b, bits, total / bits),
  }),
);
