/** Vector compares, and the tests that set field 6 of the condition register. */
import { mapLanes, splitLanes } from '../../../codegen/lanes';
import { def, immediate, use } from '../../../codegen/row';
import {
  allOnes,
  floatClass,
  floatCompare,
  floatIsInfinite,
  floatIsNaN,
  floatNeg,
  floatToNumber,
  formatShapes,
  type IeeeFormat,
} from '../../../ir/arithmetic';
import { GPR, VR, VSX } from '../registers';
import { flushed } from './altivec-floats';
import { Bit, setField } from './conditions';
import { commutes, onLanes, type PowerRow, power9, row, unsignedBits } from './define';
import { exponentField, floatComparisons, vectorFormats } from './float';
import { allWidths, family, upToWords } from './vector';

const maskIf = (holds: boolean): bigint => (holds ? -1n : 0n);

export const vcmpeq = family(
  'vcmpequ%',
  allWidths,
  2,
  false,
  'Gives all ones where % are equal.',
  (a, b) => maskIf(a === b),
  commutes,
);
export const vcmpgts = family('vcmpgts%', allWidths, 2, true, 'Gives all ones where signed % are greater.', (a, b) =>
  maskIf(a > b),
);
export const vcmpgtu = family('vcmpgtu%', allWidths, 2, false, 'Gives all ones where unsigned % are greater.', (a, b) =>
  maskIf(a > b),
);

export const vcmpne = family(
  'vcmpne%',
  upToWords,
  2,
  false,
  'Gives all ones where % differ.',
  (a, b) => maskIf(a !== b),
  { ...commutes, ...power9 },
);
const vcmpnez = family(
  'vcmpnez%',
  upToWords,
  2,
  false,
  'Gives all ones where % differ, or either is zero.',
  (a, b) => maskIf(a !== b || a === 0n),
  { ...commutes, ...power9 },
);

const ofFloats = (name: string, doc: string, compute: (a: bigint, b: bigint) => bigint) =>
  onLanes(`vcmp${name}fp`, unsignedBits(32), 2, doc, (a, b) => compute(flushed(a), flushed(b)));

const altivecFloatCompares = [
  ...(['eq', 'gt', 'ge'] as const).map((name, index) =>
    ofFloats(name, `Gives all ones where floats are ${['equal', 'greater', 'greater or equal'][index]}.`, (a, b) =>
      maskIf(floatCompare(`o${name}`, 'float', a, b)),
    ),
  ),
  ofFloats(
    'b',
    'Sets the top bit where a float is above a bound, and the next where it is below its negation.',
    (a, b) => {
      const [isAbove, isBelow] = [
        floatCompare('ugt', 'float', a, b),
        floatCompare('ult', 'float', a, floatNeg('float', b)),
      ];
      return (BigInt(isAbove) << 31n) | (BigInt(isBelow) << 30n);
    },
  ),
];

function recordingForm({ asm, operands, doc, run, laneBits, power9 }: PowerRow): PowerRow {
  return row({
    asm: asm.replace(' ', '. '),
    operands,
    doc: `${doc} It also records whether that holds in every lane, or in none.`,
    lanes: 'independent',
    laneBits,
    power9,
    flags: 'writes',
    run: (inputs, cpu) => {
      const mask = run(inputs, cpu) as bigint;
      setField(cpu, 6, mask === allOnes(128) ? Bit.allLanes : mask === 0n ? Bit.noLane : undefined);
      return mask;
    },
  });
}

/** By the mnemonic of a compare: its form with a dot. */
export const recording: Readonly<Record<string, PowerRow>> = Object.fromEntries(
  [vcmpeq, vcmpgts, vcmpgtu, vcmpne, vcmpnez, altivecFloatCompares, ...Object.values(floatComparisons)]
    .flatMap((rows): PowerRow[] => Object.values(rows))
    .map((compare) => [compare.mnemonic, recordingForm(compare)]),
);

/** The bit of the immediate that asks for each class of `floatClass`. Normal numbers have none. */
const classBits = [0x40, 0x40, 0x10, 0, 0x01, 0x04, 0x08, 0x02, 0, 0x20];

for (const { format, bits, suffix } of vectorFormats) {
  row({
    asm: `xvtstdc${suffix} {d}, {a}, {n}`,
    operands: { d: def(VSX), a: use(VSX), n: immediate([0x7f, 0x40, 0x15, 0x2a, 0x03, 0x30]) },
    doc: `Gives all ones where a ${format} is of a chosen class: 64 NaN, 32 and 16 infinity, 8 and 4 zero, 2 and 1 denormal.`,
    lanes: 'independent',
    laneBits: bits,
    power9: true,
    run: ({ a, n }) =>
      mapLanes(unsignedBits(bits), 128, [a], (lane) =>
        maskIf((classBits[Math.log2(floatClass(format, lane))] & Number(n)) !== 0),
      ),
  });
}

/** Whether one lane is infinite, zero or denormal; and whether Newton-Raphson steps could go wrong on it. */
type LaneTest = (format: IeeeFormat, a: bigint, b: bigint) => [isExtreme: boolean, needsCare: boolean];

const exponentOf = (format: IeeeFormat, bits: bigint): number =>
  Number(exponentField(format, bits)) - formatShapes[format].bias;
const isExtreme = (format: IeeeFormat, bits: bigint): boolean =>
  floatIsInfinite(format, bits) || exponentField(format, bits) === 0n;
const isTiny = (format: IeeeFormat, bits: bigint): boolean =>
  exponentOf(format, bits) <= 1 - formatShapes[format].bias + formatShapes[format].fractionBits;

const division: LaneTest = (format, a, b) => {
  const { bias } = formatShapes[format];
  const [above, below] = [exponentOf(format, a), exponentOf(format, b)];
  const losesRange = isTiny(format, a) || above > bias || above - below >= bias || above - below <= 2 - bias;
  return [
    floatIsInfinite(format, a) || isExtreme(format, b),
    below <= 1 - bias || below >= bias - 2 || (floatToNumber(format, a) !== 0 && losesRange),
  ];
};

const squareRoot: LaneTest = (format, a) => [
  isExtreme(format, a),
  isExtreme(format, a) || floatIsNaN(format, a) || floatToNumber(format, a) < 0 || isTiny(format, a),
];

const softwareTests = (name: string, what: string, inputs: string[], test: LaneTest): PowerRow[] =>
  vectorFormats.map(({ format, bits, suffix }) =>
    row({
      asm: `xvt${name}${suffix} %cr6, ${inputs.map((input) => `{${input}}`).join(', ')}`,
      operands: Object.fromEntries(inputs.map((input) => [input, use(VSX)])),
      doc: `Records whether any ${format} needs special care when ${what} is refined from an estimate.`,
      lanes: 'independent',
      laneBits: bits,
      flags: 'writes',
      run: ({ a, b = 0n }, cpu) => {
        const others = splitLanes(b, bits, 128 / bits);
        const found = splitLanes(a, bits, 128 / bits).map((lane, index) => test(format, lane, others[index]));
        const bitIf = (kind: number, bit: number) => (found.some((lane) => lane[kind]) ? bit : undefined);
        setField(cpu, 6, Bit.allLanes, bitIf(0, Bit.vectorGreater), bitIf(1, Bit.noLane));
      },
    }),
  );

export const testRows = [
  ...softwareTests('div', 'a quotient', ['a', 'b'], division),
  ...softwareTests('sqrt', 'a square root', ['a'], squareRoot),
];

for (const [letter, end] of [
  ['l', 'most'],
  ['t', 'least'],
]) {
  row({
    asm: `vc${letter}zlsbb {d}, {a}`,
    operands: { d: def(GPR), a: use(VR) },
    doc: `Counts the bytes whose lowest bit is clear, from the ${end} significant end up to the first whose is set.`,
    lanes: 'sensitive',
    power9: true,
    run: ({ a }) => {
      const bytes = splitLanes(a, 8, 16);
      return BigInt([...(letter === 'l' ? bytes.reverse() : bytes), 1n].findIndex((byte) => byte & 1n));
    },
  });
}
