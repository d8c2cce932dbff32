/** Floats. NEON takes subnormals as zero, so VFP computes each lane of a vector, unless fast-math allows that error. */

import type { Node } from '../../../codegen/generic/node';
import { floatTypes, floatVectors128, type MachineType, mt } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { direct, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { floatToNumber } from '../../../ir/arithmetic';
import { keysOf, range } from '../../../ir/lists';
import { Flag } from '../../../ir/opcodes';
import { formatOf } from '../../arm/encodings';
import {
  arithmetic,
  convert,
  floatImmediate,
  fromCore,
  fromWords,
  fusedAdd,
  isFloatImmediate,
  toCore,
  type Width,
} from '../rows/float';
import { withImmediate } from '../rows/integer';
import { movePiece, writeLane } from '../rows/lanes';
import { bitSelect, bitwise, neon, shiftBy } from '../rows/neon';

const names = {
  fadd: 'vadd',
  fsub: 'vsub',
  fmul: 'vmul',
  fdiv: 'vdiv',
  sqrt: 'vsqrt',
  fneg: 'vneg',
  fabs: 'vabs',
} as const;
const widthOf = ({ laneBits }: MachineType): Width => laneBits as Width;
const kindOf = (type: MachineType) => `f${widthOf(type)}` as const;
const mayFlush = ({ flags, keyType }: Node): boolean => keyType === mt.v4f32 && (flags & Flag.afn) !== 0;

const floatConstant: RuleBody = (m) => {
  const { type, bits } = m.node;
  if (isFloatImmediate(floatToNumber(formatOf(widthOf(type)), bits)))
    return m.emit(floatImmediate(widthOf(type)), bits);
  const low = m.constant(mt.i32, bits);
  return type === mt.f32
    ? m.emit(fromCore, low)
    : m.emit(fromWords, low, bits === 0n ? low : m.constant(mt.i32, bits >> 32n));
};

const onVectors =
  (name: (typeof names)[keyof typeof names]): RuleBody =>
  (m, a, ...others) => {
    const { type } = m.node;
    const whole =
      mayFlush(m.node) || name === 'vneg' || name === 'vabs' ? neon.find(`${name}.f`, type.laneBits) : undefined;
    if (whole) return m.emit(whole, a, ...others);
    // Each step reads only its own lane, which the earlier ones have left alone.
    return range(type.lanes).reduce(
      (sofar, lane) =>
        m.emit(arithmetic(name, widthOf(type), lane as 0), sofar, ...others.map((b) => (b === a ? sofar : b))),
      m.reg(a),
    );
  };

/** An integer that is ordered as the float is, and is the same for both zeros. */
function orderOf(m: Selector, floats: Node): Reg {
  const negated = m.emit(neon('vneg.s', 32), m.emit(neon('vabs.f', 32), floats));
  return m.emit(bitSelect, m.emit(shiftBy('vshr.s', 32), floats, 31), negated, floats);
}

const relations = { oeq: 'vceq', ogt: 'vcgt', oge: 'vcge' } as const;

const compareSingles: RuleBody = (m, a, b) => {
  const name = relations[m.node.predicate as keyof typeof relations];

  // Flushing can make two numbers equal, but never changes their order, and a NaN fails here.
  const roughly = m.emit(neon(name === 'vceq' ? 'vceq.f' : 'vcge.f', 32), a, b);
  const exactly = m.emit(neon(name === 'vceq' ? 'vceq.i' : `${name}.s`, 32), orderOf(m, a), orderOf(m, b));
  return m.emit(bitwise('vand'), roughly, exactly);
};

const compareDoubles: RuleBody = (m, a, b) =>
  ([0, 1] as const).reduce((mask, half) => {
    const lanes = [a, b].map((side) => m.typed(m.emit(movePiece(64, undefined, half), side), mt.f64));
    const word = m.emit(withImmediate('rsb'), m.lower('fcmp', mt.i32, lanes, { predicate: m.node.predicate }), 0);
    return m.emit(writeLane(32, half), m.emit(writeLane(32, half), mask, word, 0), word, 1);
  }, m.undefined(mt.v2i64));

export function floatRules(): Rule[] {
  const hasRelation = ({ predicate }: Node): boolean => predicate in relations;
  return [
    rule('constant', floatTypes, floatConstant),
    ...keysOf(names).flatMap((op) => [
      rule(op, floatTypes, (m, ...inputs) => m.emit(arithmetic(names[op], widthOf(m.node.type), undefined), ...inputs)),
      rule(op, floatVectors128, onVectors(names[op])),
    ]),
    direct('fma', { f32: fusedAdd(32), f64: fusedAdd(64) }),
    direct('bitcast', { f32: fromCore, i32: toCore }),
    direct('fpext', { f64: convert('f64', 'f32') }),
    direct('fptrunc', { f32: convert('f32', 'f64') }),
    ...(['s', 'u'] as const).flatMap((sign) => [
      rule(`${sign}itofp`, floatTypes, (m, a) =>
        m.emit(convert(kindOf(m.node.type), `${sign}32`), m.emit(fromCore, a)),
      ),
      rule(`fpto${sign}i`, 'i32', (m, a) => m.emit(toCore, m.emit(convert(`${sign}32`, kindOf(a.type)), a))),
      // No integer is subnormal as a float, and a subnormal is zero as an integer.
      direct(`${sign}itofp`, { v4f32: neon(`vcvt.f32.${sign}`, 32) }),
      direct(`fpto${sign}i`, { v4i32: neon(`vcvt.${sign}32.f`, 32) }),
    ]),
    rule('fcmp', 'v4f32', compareSingles, hasRelation),
    rule('fcmp', 'v2f64', compareDoubles, hasRelation),
  ].flat();
}
