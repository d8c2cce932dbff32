/** VFP, which follows IEEE 754. It also works on a vector, a lane at a time, since its registers are pieces of NEON's. */

import { def, immediate, type RowDefinition, use } from '../../../codegen/row';
import { FloatOutcome, floatConvert, floatFromNumber, floatOutcome, floatToNumber, wrap } from '../../../ir/arithmetic';
import { keysOf, range } from '../../../ir/lists';
import { C, conditionOperand, holds, N, V, Z } from '../../arm/conditions';
import { formatOf } from '../../arm/encodings';
import { conversions, floatBinaries, floatUnaries, fusedMultiplyAdd } from '../../arm/lane-operations';
import { laneOf, withLane } from '../../semantics';
import { D, floatClass, GPR, piecesOf, S } from '../registers';
import { family, single } from './catalogue';

export const widths = [32, 64] as const;
export type Width = (typeof widths)[number];

const { fadd, fsub, fmul, fdiv } = floatBinaries;
const { fneg, fabs, fsqrt } = floatUnaries;
const operations = { vadd: fadd, vsub: fsub, vmul: fmul, vdiv: fdiv, vneg: fneg, vabs: fabs, vsqrt: fsqrt };
export type FloatName = keyof typeof operations;

/** With a `lane`, the operands are that lane of vectors, and the result's others are kept. */
export const arithmetic = family([keysOf(operations), widths, [undefined, 0, 1, 2, 3]], (name, bits, lane) => {
  const registers = lane === undefined ? floatClass(bits) : piecesOf(bits)[lane];
  if (!registers) return undefined;
  const { doc, compute } = operations[name];
  const inputs = /neg|abs|sqrt/.test(name) ? ['a'] : ['a', 'b'];
  const place = BigInt(lane ?? 0);
  return {
    asm: `${name}.f${bits} {d}, {${inputs.join('}, {')}}`,
    operands: {
      ...(lane === undefined ? { d: def(registers) } : { d: def(registers, { tiedTo: 'a' }) }),
      ...Object.fromEntries(inputs.map((input) => [input, use(registers)])),
    },
    doc: `${doc}${lane === undefined ? '' : ', in one lane of a vector'}.`,
    lanes: lane === undefined ? 'scalar' : 'sensitive',
    run: ({ a, b = 0n }) => withLane(a, bits, place, compute(bits, laneOf(a, bits, place), laneOf(b, bits, place))),
  };
});

export const fusedAdd = family([widths], (bits) => {
  const registers = floatClass(bits);
  return {
    asm: `vfma.f${bits} {d}, {a}, {b}`,
    operands: { d: def(registers, { tiedTo: 'c' }), a: use(registers), b: use(registers), c: use(registers) },
    doc: 'Adds a product to the destination, rounding once.',
    lanes: 'scalar',
    run: ({ a, b, c }) => fusedMultiplyAdd(bits, [c, a, b], {}),
  };
});

const flagsByOutcome = {
  [FloatOutcome.less]: N,
  [FloatOutcome.equal]: Z | C,
  [FloatOutcome.greater]: C,
  [FloatOutcome.unordered]: C | V,
};

export const compareFloats = family([widths], (bits) => ({
  asm: `vcmp.f${bits} {a}, {b}\nvmrs APSR_nzcv, fpscr`,
  operands: { a: use(floatClass(bits)), b: use(floatClass(bits)) },
  doc: "Compares two floats, and copies the outcome to the core's flags.",
  lanes: 'scalar',
  flags: 'writes',
  run({ a, b }, cpu) {
    cpu.flags =
      flagsByOutcome[floatOutcome(formatOf(bits), wrap(bits, a), wrap(bits, b)) as keyof typeof flagsByOutcome];
  },
}));

export const moveFloat = family([widths], (bits) => ({
  asm: `vmov.f${bits} {d}, {a}`,
  operands: { d: def(floatClass(bits)), a: use(floatClass(bits)) },
  doc: 'Copies a float.',
  lanes: 'scalar',
  run: ({ a }) => a,
}));

export const moveFloatIf = family([widths], (bits) => ({
  asm: `vmov{condition}.f${bits} {d}, {b}`,
  operands: {
    d: def(floatClass(bits), { tiedTo: 'a' }),
    a: use(floatClass(bits)),
    b: use(floatClass(bits)),
    condition: conditionOperand,
  },
  doc: 'Copies a float if the flags meet the condition, and else does nothing.',
  lanes: 'scalar',
  flags: 'reads',
  run: ({ a, b, condition }, cpu) => (holds(condition, cpu.flags) ? b : a),
}));

/** Whether it is one of the 256 that an instruction holds: 16 to 31 sixteenths, times a power of two from -3 to 4. */
export const isFloatImmediate = (value: number): boolean =>
  range(8).some((step) => {
    const sixteenths = Math.abs(value) * 2 ** (7 - step);
    return Number.isInteger(sixteenths) && sixteenths >= 16 && sixteenths < 32;
  });

export const floatImmediate = family([widths], (bits) => ({
  asm: `vmov.f${bits} {d}, #{value}`,
  operands: {
    d: def(floatClass(bits)),
    value: immediate(
      [1, -0.125, 31].map((value) => floatFromNumber(formatOf(bits), value)),
      (value) => floatToNumber(formatOf(bits), value).toExponential(6),
    ),
  },
  doc: 'Sets a float to a constant.',
  lanes: 'scalar',
  run: ({ value }) => value,
}));

const move = (
  asm: string,
  operands: RowDefinition['operands'],
  doc: string,
  run: RowDefinition['run'] = ({ a }) => a,
) => single({ asm, operands, doc, lanes: 'scalar', run });

export const fromCore = move('vmov {d}, {a}', { d: def(S), a: use(GPR) }, 'Copies the bits of a core register.');
export const clearSingle = move('mov r12, #0\nvmov {d}, r12', { d: def(S) }, 'Sets a float to zero.', () => 0n);
export const toCore = move('vmov {d}, {a}', { d: def(GPR), a: use(S) }, "Copies a float's bits to a core register.");
export const fromWords = move(
  'vmov {d}, {a}, {b}',
  { d: def(D), a: use(GPR), b: use(GPR) },
  'Joins the bits of two core registers.',
  ({ a, b }) => wrap(32, a) | (b << 32n),
);
export const toWords = move(
  'vmov {low}, {high}, {a}',
  { low: def(GPR), high: def(GPR), a: use(D) },
  'Splits a double into two core registers.',
  ({ a }) => ({ low: a, high: a >> 32n }),
);

const kinds = ['f32', 'f64', 's32', 'u32'] as const;
const bitsIn = (kind: string): Width => Number(kind.slice(1)) as Width;

/** Integers too are in S registers. */
export const convert = family([kinds, kinds], (to, from) => {
  if (to === from || (to[0] !== 'f' && from[0] !== 'f')) return undefined;
  const [toBits, fromBits] = [bitsIn(to), bitsIn(from)];
  const how =
    ({ s: conversions.fcvtzs, u: conversions.fcvtzu } as const)[to[0]] ??
    ({ s: conversions.scvtf, u: conversions.ucvtf } as const)[from[0]];
  return {
    asm: `vcvt.${to}.${from} {d}, {a}`,
    operands: { d: def(floatClass(toBits)), a: use(floatClass(fromBits)) },
    doc: `${how?.doc ?? 'Changes the width of a float'}.`,
    lanes: 'scalar',
    run: ({ a }) =>
      how?.convert(fromBits, toBits, a) ?? floatConvert(formatOf(fromBits), formatOf(toBits), wrap(fromBits, a)),
  };
});
