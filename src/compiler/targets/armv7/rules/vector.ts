/** Integer vectors. */

import type { Node } from '../../../codegen/generic/node';
import type { Operation } from '../../../codegen/generic/operations';
import { uniformLane } from '../../../codegen/lanes';
import { address } from '../../../codegen/machine';
import { intVectors128, type MachineType, mt, narrowVectors, vectors128 } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { from, type Input, pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { wrap } from '../../../ir/arithmetic';
import { keysOf } from '../../../ir/lists';
import { inverted, startsAtHalf } from '../../matching';
import { duplicate, reverse } from '../rows/lanes';
import { laneSizes, loadConstant } from '../rows/memory';
import {
  addPairs,
  bitSelect,
  bitwise,
  halves,
  isVectorImmediate,
  long,
  multiplyAdd,
  type NeonName,
  narrow,
  neon,
  shiftBy,
  vectorImmediate,
} from '../rows/neon';

type Sign = 's' | 'u';
export const sizeOf = ({ laneBits }: MachineType) => laneBits as 8 | 16 | 32;

const plain: Partial<Record<Operation, NeonName>> = {
  add: 'vadd.i',
  sub: 'vsub.i',
  mul: 'vmul.i',
  smin: 'vmin.s',
  umin: 'vmin.u',
  smax: 'vmax.s',
  umax: 'vmax.u',
  'abd.s': 'vabd.s',
  'abd.u': 'vabd.u',
  'avg.floor.s': 'vhadd.s',
  'avg.floor.u': 'vhadd.u',
  'avg.ceil.s': 'vrhadd.s',
  'avg.ceil.u': 'vrhadd.u',
  'sadd.sat': 'vqadd.s',
  'uadd.sat': 'vqadd.u',
  'ssub.sat': 'vqsub.s',
  'usub.sat': 'vqsub.u',
  shl: 'vshl.u',
  abs: 'vabs.s',
  ctlz: 'vclz.i',
  ctpop: 'vcnt.',
};

const comparisons: Readonly<Record<string, NeonName>> = {
  eq: 'vceq.i',
  sgt: 'vcgt.s',
  sge: 'vcge.s',
  ugt: 'vcgt.u',
  uge: 'vcge.u',
};

const vectorConstant: RuleBody = (m) => {
  const { bits, type } = m.node;
  for (const size of laneSizes) {
    for (const isInverted of [false, true]) {
      const lane = uniformLane(wrap(128, isInverted ? ~bits : bits), size, 128 / size);
      const row = vectorImmediate.find(size, isInverted);
      if (row && lane !== undefined && isVectorImmediate(size, wrap(size, lane))) return m.emit(row, wrap(size, lane));
    }
  }
  const word = uniformLane(bits, 32, 4);
  if (word !== undefined) return m.emit(duplicate(32), m.constant(mt.i32, word));
  return m.emit(
    loadConstant,
    address({ symbol: { kind: 'constant', bits, bytes: 16, laneBits: type.laneBits, isFloat: type.isFloat } }),
  );
};

/** The shift reads a signed byte of each lane, and goes right if that is negative. */
const shiftRight =
  (sign: Sign): RuleBody =>
  (m, a, amounts) =>
    m.emit(neon(`vshl.${sign}`, sizeOf(a.type)), a, m.emit(neon('vneg.s', 8), amounts));

const compareLong: RuleBody = (m, a, b) => {
  if (m.node.predicate === 'sgt') return m.emit(shiftBy('vshr.s', 64), m.emit(neon('vqsub.s', 64), b, a), 63);
  const words = m.emit(neon('vceq.i', 32), a, b);
  return m.emit(bitwise('vand'), words, m.emit(reverse(64, 32), words));
};

const halfOf = ({ immediate }: Node) => (immediate === 0 ? 0 : 1);

const wideningProduct: RuleBody = (m, a, b) =>
  /^widen/.test(a.op) && a.op === b.op && a.immediate === b.immediate
    ? m.emit(long('vmull', a.op.at(-1) as Sign, sizeOf(a.inputs[0].type), halfOf(a)), a.inputs[0], b.inputs[0])
    : undefined;

const narrowing =
  (name: Parameters<typeof narrow>[0]): RuleBody =>
  (m, low, high) => {
    const first = m.emit(
      narrow(name, sizeOf(m.node.type), 0),
      low.useCount === 1 ? low : m.undefined(m.node.type),
      low,
    );
    return high.op === 'undefined' ? first : m.emit(narrow(name, sizeOf(m.node.type), 1), first, high);
  };

function sumRules(sign: Sign): Rule[][] {
  const addTo = (m: Selector, sum: Input, lanes: Input, how: Sign): Reg => m.emit(addPairs(how, 16, true), sum, lanes);
  const differences: RuleBody = (m, sum, a, b) => {
    const distance = b.constant === 0n && sign === 'u' ? a : m.emit(neon(`vabd.${sign}`, sizeOf(a.type)), a, b);
    return addTo(m, sum, a.type === mt.v16i8 ? m.emit(addPairs('u', 8, false), distance) : distance, 'u');
  };
  const products: RuleBody = (m, sum, a, b) =>
    halves.reduce<Reg>(
      (total, half) =>
        a.type === mt.v16i8
          ? addTo(m, total, m.emit(long('vmull', sign, 8, half), a, b), sign)
          : m.emit(long('vmlal', sign, 16, half), total, a, b),
      m.reg(sum),
    );
  return [
    rule(`sad.${sign}`, 'v4i32', differences, from('v16i8', 'v8i16')),
    rule(`dot.${sign}`, 'v4i32', products, from('v16i8', 'v8i16')),
  ];
}

export function vectorRules(): Rule[] {
  const shifts = { shl: 'vshl.i', lshr: 'vshr.u', ashr: 'vshr.s' } as const;
  const logical = { and: 'vand', or: 'vorr', xor: 'veor' } as const;
  const narrowings = {
    narrow: 'vmovn.i',
    'narrow.sat.ss': 'vqmovn.s',
    'narrow.sat.uu': 'vqmovn.u',
    'narrow.sat.su': 'vqmovun.s',
  } as const;
  const andNot = (m: Selector, a: Node, b: Node): Reg | undefined =>
    inverted(b) && m.emit(bitwise('vbic'), a, inverted(b) as Node);
  const addProduct = (m: Selector, a: Node, b: Node): Reg | undefined =>
    m.isSole(b, 'mul') && !/^widen/.test(b.inputs[0].op)
      ? m.emit(multiplyAdd(sizeOf(b.type)), a, ...b.inputs)
      : undefined;
  return [
    rule('constant', vectors128, vectorConstant),
    pattern('mul', intVectors128.slice(1), wideningProduct),
    pattern('add', narrowVectors, (m, a, b) => addProduct(m, a, b) ?? addProduct(m, b, a)),
    pattern('sub', narrowVectors, (m, a, b) =>
      a.constant === 0n ? m.emit(neon('vneg.s', sizeOf(b.type)), b) : undefined,
    ),
    ...keysOf(plain).map((op) =>
      rule(
        op,
        intVectors128.filter(({ laneBits }) => neon.find(plain[op], laneBits)),
        (m, ...inputs) => m.emit(neon(plain[op] as NeonName, sizeOf(m.node.type)), ...inputs),
      ),
    ),
    rule('lshr', intVectors128, shiftRight('u')),
    rule('ashr', intVectors128, shiftRight('s')),
    ...keysOf(shifts).map((op) =>
      rule(`${op}.immediate`, intVectors128, (m, a) =>
        m.emit(shiftBy(shifts[op], sizeOf(a.type)), a, m.node.immediate),
      ),
    ),
    pattern('and', vectors128, (m, a, b) => andNot(m, a, b) ?? andNot(m, b, a)),
    pattern('xor', vectors128, (m, a, b) => (b.constant === -1n ? m.emit(bitwise('vmvn'), a) : undefined)),
    ...keysOf(logical).map((op) => rule(op, vectors128, (m, a, b) => m.emit(bitwise(logical[op]), a, b))),
    rule(
      'icmp',
      narrowVectors,
      (m, a, b) => m.emit(neon(comparisons[m.node.predicate], sizeOf(a.type)), a, b),
      ({ predicate }) => predicate in comparisons,
    ),
    rule('icmp', 'v2i64', compareLong, ({ predicate }) => predicate === 'eq' || predicate === 'sgt'),
    rule('blend', vectors128, (m, mask, on, off) => m.emit(bitSelect, mask, on, off)),
    ...keysOf(narrowings).map((op) => rule(op, narrowVectors, narrowing(narrowings[op]))),
    ...(['s', 'u'] as const).flatMap((sign) => [
      rule(
        `widen.${sign}`,
        intVectors128.slice(1),
        (m, a) => m.emit(long('vmovl', sign, sizeOf(a.type), halfOf(m.node)), a),
        startsAtHalf,
      ),
      ...sumRules(sign),
    ]),
  ].flat();
}
