/** Floats, scalar and in NEON vectors. */

import type { Node } from '../../../codegen/generic/node';
import { floatTypes, floatVectors128, intTypes, mt } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { keysOf } from '../../../ir/lists';
import { Flag } from '../../../ir/opcodes';
import type { Width } from '../../arm/sizes';
import { widthOf } from '../registers';
import { convert, fcvt, floatBinary, floatUnary, fmovFromGeneral, fmovToGeneral, fused } from '../rows/float';
import { bitSelect, vectorConvert, vectorFloatBinary, vectorFloatUnary, vectorFused } from '../rows/neon-arithmetic';
import { interleave } from '../rows/neon-permute';
import { eitherOrder, floatNegated, sized, width } from './matching';
import { multiplyByElement } from './neon-intrinsics';
import { elementIn } from './neon-operands';

const floatBinaryNames = {
  fadd: 'fadd',
  fsub: 'fsub',
  fmul: 'fmul',
  fdiv: 'fdiv',
  minnum: 'fminnm',
  maxnum: 'fmaxnm',
} as const;

export const floatUnaryNames = {
  fneg: 'fneg',
  fabs: 'fabs',
  sqrt: 'fsqrt',
  floor: 'frintm',
  ceil: 'frintp',
  ftrunc: 'frintz',
  round: 'frinta',
  roundeven: 'frintn',
  rint: 'frinti',
} as const;

export const conversionNames = { sitofp: 'scvtf', uitofp: 'ucvtf', fptosi: 'fcvtzs', fptoui: 'fcvtzu' } as const;

const allFloats = [...floatTypes, ...floatVectors128];

/** `addend + a * b`, or with `subtracts`, `addend - a * b`. Negations of the inputs are folded in. */
function multiplyAdd(m: Selector, a: Node, b: Node, addend: Node, subtracts: boolean): Reg {
  const [left, right] = [floatNegated(a) ?? a, floatNegated(b) ?? b];
  const negates = subtracts !== ((left !== a) !== (right !== b));
  if (!m.node.type.isVector) {
    const negatedAddend = floatNegated(addend);
    return m.emit(fused(negates, negatedAddend !== undefined, width(m)), left, right, negatedAddend ?? addend);
  }
  const byLane = (x: Node, y: Node): Reg | undefined => {
    const source = elementIn(y);
    return source && m.emit(vectorFused(negates, true, width(m)), addend, x, ...source);
  };
  return eitherOrder(left, right, byLane) ?? m.emit(vectorFused(negates, false, width(m)), addend, left, right);
}

/** Whether a product may lose its own rounding to the sum that is being selected. */
export const canContract = (m: Selector, product: Node): boolean =>
  m.isSole(product, 'fmul') && (product.flags & m.node.flags & Flag.contract) !== 0;

function contract(m: Selector, addend: Node, product: Node, subtracts: boolean): Reg | undefined {
  return canContract(m, product) ? multiplyAdd(m, product.inputs[0], product.inputs[1], addend, subtracts) : undefined;
}

const absoluteDifference: RuleBody = (m, a) => {
  const rows = a.type.isVector ? vectorFloatBinary : floatBinary;
  return m.isSole(a, 'fsub') ? m.emit(rows('fabd', width(m)), ...a.inputs) : undefined;
};

const copySign: RuleBody = (m, magnitude, sign) => {
  const signs = m.splat(width(m) === 32 ? mt.v4i32 : mt.v2i64, 1n << BigInt(width(m) - 1));
  return m.emit(bitSelect('bit'), signs, sign, magnitude);
};

function conversionRules(op: keyof typeof conversionNames): Rule[] {
  const name = conversionNames[op];
  const toFloat = op.endsWith('fp');
  return [
    ...rule(op, toFloat ? floatTypes : intTypes, (m, a) => m.emit(convert(name, widthOf(a.type), width(m)), a)),
    ...sized<Width>(op, toFloat ? floatVectors128 : [mt.v4i32, mt.v2i64], (size) => vectorConvert(name, size)),
  ];
}

/** A double that is out of range gives poison, so truncating the 64-bit results is enough. */
const doublesToWords: RuleBody = (m, low, high) => {
  const lower = m.emit(vectorConvert('fcvtzs', 64), low);
  return m.emit(
    interleave('uzp1', 32),
    lower,
    high.op === 'undefined' ? lower : m.emit(vectorConvert('fcvtzs', 64), high),
  );
};

function arithmeticRules(): Rule[] {
  const binaries = keysOf(floatBinaryNames).flatMap((op) => [
    ...sized<Width>(op, floatTypes, (size) => floatBinary(floatBinaryNames[op], size)),
    ...sized<Width>(op, floatVectors128, (size) => vectorFloatBinary(floatBinaryNames[op], size)),
  ]);
  const unaries = keysOf(floatUnaryNames).flatMap((op) => [
    ...sized<Width>(op, floatTypes, (size) => floatUnary(floatUnaryNames[op], size)),
    ...sized<Width>(op, floatVectors128, (size) => vectorFloatUnary(floatUnaryNames[op], size)),
  ]);
  return [...binaries, ...unaries];
}

export const floatRules = (): Rule[] => [
  ...pattern('fadd', allFloats, (m, a, b) =>
    eitherOrder(a, b, (addend, product) => contract(m, addend, product, false)),
  ),
  ...pattern('fsub', allFloats, (m, a, b) => contract(m, a, b, true)),
  ...pattern('fmul', allFloats, (m, a, b) => multiplyByElement(m, 'fmul', a, b)),
  ...pattern('fabs', allFloats, absoluteDifference),
  ...arithmeticRules(),
  ...rule('fma', allFloats, (m, a, b, addend) => multiplyAdd(m, a, b, addend, false)),
  ...rule('copysign', allFloats, copySign),

  ...keysOf(conversionNames).flatMap(conversionRules),
  ...sized<Width>('fpext', ['f64'], fcvt),
  ...sized<Width>('fptrunc', ['f32'], fcvt),
  ...sized<Width>('bitcast', floatTypes, fmovFromGeneral),
  ...sized<Width>('bitcast', intTypes, fmovToGeneral),
  ...rule('fptosi.narrow', 'v4i32', doublesToWords),
];
