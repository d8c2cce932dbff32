/** Floating point, scalar and vector. */
import type { Node } from '../../../codegen/generic/node';
import type { Operation } from '../../../codegen/generic/operations';
import {
  floatTypes,
  floatVectors128,
  intTypes,
  type MachineType,
  mt,
  type TypeName,
} from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import type { Row } from '../../../codegen/row';
import { direct, from, type Input, pattern, type Rule, rule, type Selector } from '../../../codegen/rules';
import { xvcvhpsp, xvcvsphp } from '../rows/altivec-floats';
import * as rows from '../rows/conversions';
import { copySign, floatComparisons, floatRows, multiplyAdd, multiplySubtract, negatedAbs } from '../rows/float';
import { sldi, srdi } from '../rows/integer';
import { lfd, lxsiwax, lxsiwzx } from '../rows/memory';
import { mergeRows, packRows, vmrgew } from '../rows/permute';
import { isFoldableLoad, loadWith } from './memory';

const allFloats = [...floatTypes, ...floatVectors128] as const;

/** The rule's own type is the one that it was listed under. */
const rowFor = <Name extends TypeName>(byType: Readonly<Record<Name, Row>>, type: MachineType): Row =>
  byType[type.name as Name];

function fuse(m: Selector, [a, b, c]: readonly Node[], sign: 'plain' | 'negated'): Reg {
  const { type } = m.node;
  const [forms, addend] = c.op === 'fneg' ? [multiplySubtract[sign], c.inputs[0]] : [multiplyAdd[sign], c];
  if (!type.isVector) return m.emit(rowFor(forms.scalar, type), a, b, addend);
  // Overwrite a value that ends here, and for choice a running sum.
  const endsHere = (node: Node): boolean => m.isSole(node, node.op) && node.op !== 'constant';
  if (endsHere(addend) || addend.op === 'phi' || !(endsHere(a) || endsHere(b)))
    return m.emit(rowFor(forms.intoAddend, type), a, b, addend);
  return m.emit(rowFor(forms.intoFactor, type), ...(endsHere(a) ? [a, b] : [b, a]), addend);
}

/** Brings an integer, extended to a doubleword, to the floating-point unit. */
function toFloatUnit(m: Selector, value: Node, signed: boolean): Reg {
  const isWord = value.type === mt.i32;
  if (isFoldableLoad(m, value)) return loadWith(m, isWord ? (signed ? lxsiwax : lxsiwzx) : lfd, value.inputs[0]);
  return m.emit(isWord ? (signed ? rows.mtvsrwa : rows.mtvsrwz) : rows.mtvsrd, value);
}

function conversionRules(toFloat: Operation, toInt: Operation, signed: boolean): Rule[] {
  const conversions = signed ? rows.signedConversions : rows.unsignedConversions;
  const { v4f32, v2f64 } = conversions.toFloat;
  const { v4i32, v2i64 } = conversions.toInt;
  return [
    rule(toFloat, floatTypes, (m, a) => m.emit(rowFor(conversions.toFloat, m.node.type), toFloatUnit(m, a, signed))),
    rule(toInt, intTypes, (m, a) =>
      m.emit(m.node.type === mt.i32 ? rows.mfvsrwz : rows.mfvsrd, m.emit(rowFor(conversions.toInt, m.node.type), a)),
    ),
    direct(toFloat, { v4f32, v2f64 }),
    direct(toInt, { v4i32, v2i64 }),
  ].flat();
}

/** The instructions that widen words read lanes 1 and 3. */
const widening = (op: Operation, row: Row, source: MachineType): Rule[] =>
  rule(
    op,
    'v2f64',
    (m, a) => m.emit(row, m.emit(m.node.immediate === 0 ? mergeRows[32].low : mergeRows[32].high, a, a)),
    (node) => from(source)(node) && node.immediate % 2 === 0,
  );

/** Those that narrow to words write lanes 1 and 3, so one gets the even doubles and the other the odd. */
const narrowing = (op: Operation, row: Row, result: MachineType): Rule[] =>
  rule(op, result, (m, low, high) => {
    const gather = (merge: Row): Input => m.emit(row, m.emit(merge, high.op === 'undefined' ? low : high, low));
    return m.emit(vmrgew, gather(mergeRows[64].high), gather(mergeRows[64].low));
  });

/** By the operation, the type that it reads lanes from, and the type that they make. */
const widthChanges: Readonly<Record<string, Row | undefined>> = {
  'fpext v4f32 v2f64': rows.xvcvspdp,
  'fptrunc v2f64 v4f32': rows.xvcvdpsp,
  ...Object.fromEntries(
    Object.entries({ s: rows.signedConversions, u: rows.unsignedConversions }).flatMap(([sign, conversions]) => [
      [`${sign}itofp v4i32 v2f64`, conversions.fromWords],
      [`${sign}itofp v2i64 v4f32`, conversions.toSingles],
      [`fpto${sign}i v2f64 v4i32`, conversions.toWords],
      [`fpto${sign}i v4f32 v2i64`, conversions.fromSingles],
    ]),
  ),
};

/** A vector that is built of converted lanes, as `vec_doubleh` and `vec_float2` are written, takes them two at a time. */
export function convertLanes(m: Selector, ...lanes: Node[]): Reg | undefined {
  const [{ op, inputs }] = lanes;
  const source = inputs[0]?.inputs[0]?.type;
  const row = widthChanges[`${op} ${source} ${m.node.type}`];
  const isAlike = (lane: Node): boolean =>
    m.isSole(lane, op) && lane.inputs[0].op === 'extract' && lane.inputs[0].inputs[0].type === source;
  if (!row || !lanes.every(isAlike)) return undefined;
  const convert = (...pair: Node[]): Reg => {
    const [low, high] = pair.map((lane) => lane.inputs[0]);
    const isShared = low.inputs[0] === high.inputs[0];
    const picks = [low.immediate, high.immediate + (isShared ? 0 : source.lanes)];
    const mask = source.lanes === 2 ? picks : [-1, picks[0], -1, picks[1]];
    return m.emit(row, m.lower('shuffle', source, [low.inputs[0], high.inputs[0]], { mask }));
  };
  return lanes.length === 2
    ? convert(...lanes)
    : m.emit(vmrgew, convert(lanes[1], lanes[3]), convert(lanes[0], lanes[2]));
}

/** POWER9 keeps each half-precision number at the low end of a word. */
const halfRules = (): Rule[] => [
  ...rule('intrinsic.lanewise.half.widen', 'v4f32', (m, a) => m.emit(xvcvhpsp, m.emit(mergeRows[16].low, a, a))),
  ...rule('intrinsic.lanewise.half.narrow', 'v8i16', (m, a) => {
    const words = m.emit(xvcvsphp, a);
    return m.emit(packRows[16], words, words);
  }),
];

export const floatRules = (isPower9: boolean): Rule[] =>
  [
    pattern('fneg', allFloats, (m, a) => {
      if (m.isSole(a, 'fma')) return fuse(m, a.inputs, 'negated');
      return a.op === 'fabs' ? m.emit(rowFor(negatedAbs, a.type), a.inputs[0]) : undefined;
    }),
    ...Object.entries(floatRows).map(([op, byType]) => direct(op as Operation, byType)),
    rule('copysign', allFloats, (m, magnitude, sign) => m.emit(rowFor(copySign, m.node.type), sign, magnitude)),
    rule('fma', allFloats, (m, ...inputs) => fuse(m, inputs, 'plain')),
    ...Object.entries(floatComparisons).map(([name, byType]) =>
      direct('fcmp', byType, ({ predicate }) => predicate === name),
    ),

    conversionRules('sitofp', 'fptosi', true),
    conversionRules('uitofp', 'fptoui', false),
    rule('fpext', 'f64', (_, a) => a),
    direct('fptrunc', { f32: rows.frsp }),
    widening('fpext', rows.xvcvspdp, mt.v4f32),
    widening('sitofp.widen', rows.signedConversions.fromWords, mt.v4i32),
    narrowing('fptrunc', rows.xvcvdpsp, mt.v4f32),
    narrowing('fptosi.narrow', rows.signedConversions.toWords, mt.v4i32),
    narrowing('sitofp.narrow', rows.signedConversions.toSingles, mt.v4f32),
    narrowing('uitofp.narrow', rows.unsignedConversions.toSingles, mt.v4f32),

    isPower9 ? halfRules() : [],

    direct('bitcast', { i64: rows.mfvsrd, f64: rows.mtvsrd }),
    // A float's bits are the top word of a register, and a general register's word is the one after it.
    rule('bitcast', 'i32', (m, a) => m.emit(srdi, m.emit(rows.mfvsrd, m.emit(rows.xscvdpspn, a)), 32)),
    rule('bitcast', 'f32', (m, a) => m.emit(rows.xscvspdpn, m.emit(rows.mtvsrd, m.emit(sldi, a, 32)))),
  ].flat();
