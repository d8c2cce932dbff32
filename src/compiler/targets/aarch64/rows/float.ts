/** Scalar floats, which live in the low lane of the vector registers. */

import { def, type ImmediateSpec, immediate, use } from '../../../codegen/row';
import { FloatOutcome, floatConvert, floatFromNumber, floatOutcome } from '../../../ir/arithmetic';
import { keysOf } from '../../../ir/lists';
import { C, conditionOperand, holds, N, V, Z } from '../../arm/conditions';
import { formatOf, spellFloat } from '../../arm/encodings';
import { floatBinaries, floatUnaries, fusedMultiplyAdd } from '../../arm/lane-operations';
import { type Size, type Width, widths } from '../../arm/sizes';
import { D, general, scalar } from '../registers';
import { booleans, family, single } from './family';
import { flagsOperand } from './integer';
import { allConversions } from './neon-operations';

/** The operand is the float's bit pattern. */
export function floatOperand(width: Width, examples: readonly number[] = [1, -0.125, 31, 2.5]): ImmediateSpec {
  return immediate(
    examples.map((value) => floatFromNumber(formatOf(width), value)),
    (bits) => spellFloat(bits, width),
  );
}

export const resizeFloat = (from: Size, to: Size, bits: bigint): bigint =>
  floatConvert(formatOf(from), formatOf(to), BigInt.asUintN(from, bits));

export const fmov = family([widths], (width) => ({
  asm: 'fmov {d}, {a}',
  operands: { d: def(scalar(width)), a: use(scalar(width)) },
  doc: 'Copies a float.',
  lanes: 'scalar',
  run: ({ a }) => a,
}));

export const fmovToGeneral = family([widths], (width) => ({
  asm: 'fmov {d}, {a}',
  operands: { d: def(general(width)), a: use(scalar(width)) },
  doc: `Copies the low ${width} bits of a vector register to a general one.`,
  lanes: 'scalar',
  run: ({ a }) => a,
}));

export const fmovFromGeneral = family([widths], (width) => ({
  asm: 'fmov {d}, {a}',
  operands: { d: def(scalar(width)), a: use(general(width)) },
  doc: `Copies a general register to the low ${width} bits of a vector register.`,
  lanes: 'scalar',
  run: ({ a }) => a,
}));

export const fmovImmediate = family([widths], (width) => ({
  asm: 'fmov {d}, #{value}',
  operands: { d: def(scalar(width)), value: floatOperand(width) },
  doc: 'Sets a float to a constant.',
  lanes: 'scalar',
  run: ({ value }) => value,
}));

export const floatZero = single({
  asm: 'movi {d}, #0',
  operands: { d: def(D) },
  doc: 'Sets a float to zero.',
  lanes: 'scalar',
  run: () => 0n,
});

export const floatBinary = family([keysOf(floatBinaries), widths], (name, width) => ({
  asm: `${name} {d}, {a}, {b}`,
  operands: { d: def(scalar(width)), a: use(scalar(width)), b: use(scalar(width)) },
  doc: `${floatBinaries[name].doc}.`,
  lanes: 'scalar',
  run: ({ a, b }) => floatBinaries[name].compute(width, a, b),
}));

export const floatUnary = family([keysOf(floatUnaries), widths], (name, width) => ({
  asm: `${name} {d}, {a}`,
  operands: { d: def(scalar(width)), a: use(scalar(width)) },
  doc: `${floatUnaries[name].doc}.`,
  lanes: 'scalar',
  run: ({ a }) => floatUnaries[name].compute(width, a, 0n),
}));

/** By whether the product, and the addend, is negated. */
export const fused = family([booleans, booleans, widths], (product, addend, width) => ({
  asm: `f${addend ? 'n' : ''}m${product === addend ? 'add' : 'sub'} {d}, {a}, {b}, {c}`,
  operands: { d: def(scalar(width)), a: use(scalar(width)), b: use(scalar(width)), c: use(scalar(width)) },
  doc: `Computes ${product ? '-' : ''}a × b ${addend ? '-' : '+'} c with one rounding.`,
  lanes: 'scalar',
  run: ({ a, b, c }) => fusedMultiplyAdd(width, [c, a, b], { product, addend }),
}));

/** By the width of the result. */
export const fcvt = family([widths], (to) => {
  const from = to === 32 ? 64 : 32;
  return {
    asm: 'fcvt {d}, {a}',
    operands: { d: def(scalar(to)), a: use(scalar(from)) },
    doc: to === 32 ? 'Rounds a double to a float.' : 'Extends a float to a double.',
    lanes: 'scalar',
    run: ({ a }) => resizeFloat(from, to, a),
  };
});

export const convert = family([keysOf(allConversions), widths, widths], (name, from, to) => ({
  asm: `${name} {d}, {a}`,
  operands: name.endsWith('f')
    ? { d: def(scalar(to)), a: use(general(from)) }
    : { d: def(general(to)), a: use(scalar(from)) },
  doc: `${allConversions[name].doc}.`,
  lanes: 'scalar',
  run: ({ a }) => allConversions[name].convert(from, to, a),
}));

const outcomeFlags: Readonly<Record<number, number>> = {
  [FloatOutcome.equal]: Z | C,
  [FloatOutcome.greater]: C,
  [FloatOutcome.less]: N,
  [FloatOutcome.unordered]: C | V,
};

const compareFlags = (width: Width, a: bigint, b: bigint): number =>
  outcomeFlags[floatOutcome(formatOf(width), BigInt.asUintN(width, a), BigInt.asUintN(width, b))];

export const fcmp = family([widths, booleans], (width, withZero) => ({
  asm: `fcmp {a}, ${withZero ? '#0.0' : '{b}'}`,
  operands: { a: use(scalar(width)), ...(!withZero && { b: use(scalar(width)) }) },
  doc: 'Compares floats and sets the flags. A NaN makes them unordered.',
  lanes: 'scalar',
  flags: 'writes',
  run({ a, b = 0n }, cpu) {
    cpu.flags = compareFlags(width, a, b);
  },
}));

export const fccmp = family([widths], (width) => ({
  asm: 'fccmp {a}, {b}, #{otherwise}, {condition}',
  operands: { a: use(scalar(width)), b: use(scalar(width)), otherwise: flagsOperand, condition: conditionOperand },
  doc: 'Compares floats if the condition holds, and otherwise sets the flags to a constant.',
  lanes: 'scalar',
  flags: 'both',
  run({ a, b, otherwise, condition }, cpu) {
    cpu.flags = holds(condition, cpu.flags) ? compareFlags(width, a, b) : Number(otherwise);
  },
}));

export const fcsel = family([widths], (width) => ({
  asm: 'fcsel {d}, {a}, {b}, {condition}',
  operands: { d: def(scalar(width)), a: use(scalar(width)), b: use(scalar(width)), condition: conditionOperand },
  doc: 'Takes the first float if the condition holds, and otherwise the second.',
  lanes: 'scalar',
  flags: 'reads',
  run: ({ a, b, condition }, cpu) => (holds(condition, cpu.flags) ? a : b),
}));
