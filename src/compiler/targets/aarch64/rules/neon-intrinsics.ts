/** NEON's intrinsics whose lanes keep their width, and the additions that their instructions can take in. */
import type { Node } from '../../../codegen/generic/node';
import { intVectors128 } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import type { Row } from '../../../codegen/row';
import { pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { expandNames } from '../../../ir/intrinsics/record';
import { isBetween } from '../../arm/encodings';
import { sizeOf } from '../registers';
import { convert, floatBinary } from '../rows/float';
import { accumulate, byElement, lanewise, shiftByImmediate } from '../rows/neon-lanewise';
import { eitherOrder } from './matching';
import { elementIn, emitNeon, extentOf, intrinsicRule, neonOp, registerTypes } from './neon-operands';

const rowOf = (family: { find(...keys: unknown[]): Row | undefined }, name: string, node: Node): Row | undefined =>
  family.find(name, sizeOf(node.type), extentOf(node));

function arithmeticRow(name: string, node: Node): Row | undefined {
  const size = sizeOf(node.type);
  const from = sizeOf(node.inputs[0].type);
  if (name.startsWith('fcvt') && !node.type.isVector) return convert.find(name, from, size);
  if (from !== size) return undefined;
  return rowOf(lanewise, name, node) ?? (extentOf(node) === size ? floatBinary.find(name, size) : undefined);
}

/** A product of `a` and `b`, if one of them is a lane that the instruction can name. */
export function multiplyByElement(m: Selector, name: string, a: Node, b: Node, ...sum: Node[]): Reg | undefined {
  const row = rowOf(byElement, name, m.node);
  return eitherOrder(a, b, (factor, other) => {
    const element = row && elementIn(other);
    return element && emitNeon(m, row, ...sum, factor, ...element);
  });
}

/** The shifts by a constant that stand for a shift by a register: to the left, and to the right. */
const constantShifts: Readonly<Record<string, readonly (string | undefined)[]>> = {
  sqshl: ['sqshl'],
  uqshl: ['uqshl'],
  srshl: [undefined, 'srshr'],
  urshl: [undefined, 'urshr'],
};

function shiftByConstant(m: Selector, [left, right]: readonly (string | undefined)[], a: Node, { constant }: Node) {
  if (constant === 0n) return a;
  const size = sizeOf(a.type);
  const name = isBetween(constant, 0, size - 1) ? left : isBetween(constant, -size, -1) ? right : undefined;
  const row = name && rowOf(shiftByImmediate, name, m.node);
  return row ? emitNeon(m, row, a, Math.abs(Number(constant))) : undefined;
}

const distances: Readonly<Record<string, string>> = {
  'abd.s': 'saba',
  'abd.u': 'uaba',
  [neonOp('sabd')]: 'saba',
  [neonOp('uabd')]: 'uaba',
};
const roundingShifts: Readonly<Record<string, string>> = { [neonOp('srshl')]: 'srsra', [neonOp('urshl')]: 'ursra' };

/** An instruction on half a register clears the other half of the sum, whose terms there are poison. */
function addInto(m: Selector, sum: Node, term: Node): Reg | undefined {
  if (!m.isSole(term, term.op)) return undefined;
  const [a, b] = term.inputs;
  const distance = rowOf(accumulate, distances[term.op], term);
  if (distance) return m.emit(distance, sum, a, b);
  const shift = rowOf(shiftByImmediate, roundingShifts[term.op], term);
  return shift && isBetween(b.constant, -sizeOf(a.type), -1) ? m.emit(shift, sum, a, -b.constant) : undefined;
}

const multiplyByLane =
  (name: string): RuleBody =>
  (m, a, vector, lane) =>
    emitNeon(m, rowOf(byElement, name, m.node) as Row, a, vector, lane);

const ARITHMETIC = `{s,u}{min,max,abd,hadd,rhadd,hsub,qadd,qsub} {s,u}{,q}{,r}shl sq{,r}dmulh pmul abs sqabs sqneg cls
  urecpe ursqrte f{min,max}{,nm} fabd fmulx frecp{e,s,x} frsqrt{e,s} facg{e,t} fcvt{a,m,n,p,z}{s,u}`;

const withImmediate = {
  sqshlu: 'sqshlu',
  vsli: 'sli',
  vsri: 'sri',
  vcvtfp2fxs: 'fcvtzs',
  vcvtfp2fxu: 'fcvtzu',
  vcvtfxs2fp: 'scvtf',
  vcvtfxu2fp: 'ucvtf',
};

export const neonIntrinsicRules = (): Rule[] => [
  ...pattern('add', intVectors128, (m, a, b) => eitherOrder(a, b, (sum, term) => addInto(m, sum, term))),
  ...Object.entries(constantShifts).flatMap(([name, shifts]) =>
    pattern(neonOp(name), registerTypes, (m, a, amount) => shiftByConstant(m, shifts, a, amount)),
  ),
  ...['sqdmulh', 'sqrdmulh', 'fmulx'].flatMap((name) =>
    pattern(neonOp(name), registerTypes, (m, a, b) => multiplyByElement(m, name, a, b)),
  ),
  ...expandNames(ARITHMETIC).flatMap((name) => intrinsicRule(neonOp(name), (node) => arithmeticRow(name, node))),
  ...intrinsicRule('intrinsic.aarch64.sisd.fabd', (node) => arithmeticRow('fabd', node)),
  ...['suqadd', 'usqadd'].flatMap((name) => intrinsicRule(neonOp(name), (node) => rowOf(accumulate, name, node))),
  ...Object.entries(withImmediate).flatMap(([name, mnemonic]) =>
    intrinsicRule(neonOp(name), (node) => rowOf(shiftByImmediate, mnemonic, node)),
  ),
  ...expandNames('sq{,r}dmulh.lane{,q}').flatMap((name) =>
    rule(neonOp(name), ['v8i16', 'v4i32'], multiplyByLane(name.split('.')[0])),
  ),
];
