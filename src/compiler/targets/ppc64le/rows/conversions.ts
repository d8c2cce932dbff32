/** Conversions of floats, and moves between the register files. */
import { repeatLane } from '../../../codegen/lanes';
import type { RegisterClass } from '../../../codegen/registers';
import { def, use } from '../../../codegen/row';
import {
  floatConvert,
  floatIsNaN,
  floatToIntSaturating,
  type IeeeFormat,
  interpret,
  intToFloat,
  minValue,
} from '../../../ir/arithmetic';
import { FPR, GPR, VR, VSF, VSX } from '../registers';
import { type Extras, type PowerRow, power9, row, s32, u32, u64, unitLetter, unitNames } from './define';
import { lanewise, narrowSingle, roundToSingle, toSingle, widenSingle } from './float';

const unary = (
  name: string,
  to: RegisterClass,
  from: RegisterClass,
  doc: string,
  compute: (a: bigint) => bigint,
  extras?: Extras,
) =>
  row({
    asm: `${name} {d}, {a}`,
    operands: { d: def(to), a: use(from) },
    doc,
    lanes: 'scalar',
    run: ({ a }) => compute(BigInt.asUintN(8 * from.bytes, a)),
    ...extras,
  });

export const fmr = unary('fmr', FPR, FPR, 'Copies a floating-point register.', (a) => a);
export const frsp = unary('frsp', FPR, FPR, 'Rounds a double to single precision.', roundToSingle);
export const floatZero = row({
  asm: 'xxlxor {d}, {d}, {d}',
  operands: { d: def(VSF) },
  doc: 'Makes zero.',
  lanes: 'scalar',
  run: () => 0n,
});

export const mtvsrd = unary('mtvsrd', VSF, GPR, 'Moves a doubleword to the upper half of a vector register.', (a) => a);
export const mtvsrwz = unary(
  'mtvsrwz',
  VSF,
  GPR,
  'Moves a word, extended with zeros, to the upper half of a vector register.',
  u32,
);
export const mtvsrwa = unary(
  'mtvsrwa',
  VSF,
  GPR,
  'Moves a word, with its sign extended, to the upper half of a vector register.',
  s32,
);
export const mfvsrd = unary('mfvsrd', GPR, VSF, 'Reads the upper half of a vector register.', (a) => a);
export const mfvsrwz = unary('mfvsrwz', GPR, VSF, 'Reads the low word of the upper half of a vector register.', u32);
export const mfvsrld = unary('mfvsrld', GPR, VSX, 'Reads the lower half of a vector register.', u64, {
  ...power9,
  lanes: 'sensitive',
});
export const mtvsrws = unary('mtvsrws', VSX, GPR, 'Copies a word to every lane.', (a) => repeatLane(u32(a), 32, 4), {
  ...power9,
  lanes: 'independent',
  symmetric: true,
});
export const mtvsrdd = row({
  asm: 'mtvsrdd {d}, {a}, {b}',
  operands: { d: def(VSX), a: use(GPR), b: use(GPR) },
  doc: 'Makes a vector of two doublewords, the upper one first.',
  lanes: 'sensitive',
  power9: true,
  run: ({ a, b }) => (a << 64n) | u64(b),
});

/** By the bits of a lane. They take [offset, vector]. */
export const extractRows: Readonly<Record<number, PowerRow>> = Object.fromEntries(
  [8, 16, 32].map((bits) => [
    bits,
    row({
      asm: `vextu${unitLetter(bits)}rx {d}, {offset}, {a}`,
      operands: { d: def(GPR), offset: use(GPR), a: use(VR) },
      doc: `Reads the ${unitNames[bits]} that is some bytes from the least significant end of a vector.`,
      lanes: 'sensitive',
      power9: true,
      run: ({ offset, a }) => BigInt.asUintN(bits, a >> (8n * (offset & 15n))),
    }),
  ]),
);

/** POWER8 leaves the lower word undefined, and no rule reads it. */
const inBothWords = (word: bigint): bigint => repeatLane(u32(word), 32, 2);

export const xscvdpspn = unary(
  'xscvdpspn',
  VSF,
  VSF,
  'Puts a float from double format into the top word of a register.',
  (a) => inBothWords(narrowSingle(a)),
);
export const xscvspdpn = unary(
  'xscvspdpn',
  VSF,
  VSF,
  'Widens the float in the top word of a register to double format.',
  (a) => widenSingle(a >> 32n),
);

function truncate(format: IeeeFormat, bits: bigint, width: number, signed: boolean): bigint {
  return floatIsNaN(format, bits) ? minValue(width, signed) : floatToIntSaturating(format, bits, width, signed);
}

const fromOddWords = (name: string, doc: string, convert: (word: bigint) => bigint): PowerRow =>
  lanewise(name, 64, 1, doc, (a) => convert(a >> 32n));
const toOddWords = (name: string, doc: string, convert: (lane: bigint) => bigint): PowerRow =>
  lanewise(name, 64, 1, doc, (a) => inBothWords(convert(a)));

function conversions(signed: boolean) {
  const [letter, u, kind] = signed ? ['s', '', 'signed'] : ['u', 'u', 'unsigned'];
  const toFloat = (format: IeeeFormat, width: number) => (a: bigint) => intToFloat(format, interpret(width, a, signed));
  const toInt = (format: IeeeFormat, width: number) => (a: bigint) => truncate(format, a, width, signed);
  return {
    toFloat: {
      f32: unary(`fcfid${u}s`, FPR, FPR, `Converts one ${kind} doubleword to a float.`, (a) =>
        widenSingle(toFloat('float', 64)(a)),
      ),
      f64: unary(`fcfid${u}`, FPR, FPR, `Converts one ${kind} doubleword to a double.`, toFloat('double', 64)),
      v4f32: lanewise(`xvcv${letter}xwsp`, 32, 1, `Converts ${kind} words to floats.`, toFloat('float', 32)),
      v2f64: lanewise(`xvcv${letter}xddp`, 64, 1, `Converts ${kind} doublewords to doubles.`, toFloat('double', 64)),
    },
    fromWords: fromOddWords(
      `xvcv${letter}xwdp`,
      `Converts the ${kind} words in lanes 1 and 3 to doubles.`,
      toFloat('double', 32),
    ),
    toWords: toOddWords(
      `xvcvdp${letter}xws`,
      `Truncates two doubles to ${kind} words, in lanes 1 and 3.`,
      toInt('double', 32),
    ),
    toSingles: toOddWords(
      `xvcv${letter}xdsp`,
      `Converts two ${kind} doublewords to floats, in lanes 1 and 3.`,
      toFloat('float', 64),
    ),
    fromSingles: fromOddWords(
      `xvcvsp${letter}xds`,
      `Truncates the floats in lanes 1 and 3 to ${kind} doublewords.`,
      toInt('float', 64),
    ),
    toInt: {
      i32: unary(`xscvdp${letter}xws`, VSF, VSF, `Truncates to one ${kind} word, saturating.`, (a) =>
        inBothWords(toInt('double', 32)(a)),
      ),
      i64: unary(
        `xscvdp${letter}xds`,
        VSF,
        VSF,
        `Truncates to one ${kind} doubleword, saturating.`,
        toInt('double', 64),
      ),
      v4i32: lanewise(
        `xvcvsp${letter}xws`,
        32,
        1,
        `Truncates floats to ${kind} words, saturating.`,
        toInt('float', 32),
      ),
      v2i64: lanewise(
        `xvcvdp${letter}xds`,
        64,
        1,
        `Truncates doubles to ${kind} doublewords, saturating.`,
        toInt('double', 64),
      ),
    },
  };
}

export const signedConversions = conversions(true);
export const unsignedConversions = conversions(false);

export const xvcvspdp = fromOddWords('xvcvspdp', 'Widens the floats in lanes 1 and 3 to doubles.', (word) =>
  floatConvert('float', 'double', word),
);
export const xvcvdpsp = toOddWords('xvcvdpsp', 'Rounds two doubles to floats, in lanes 1 and 3.', toSingle);
