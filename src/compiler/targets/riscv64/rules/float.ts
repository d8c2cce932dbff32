import type { Node } from '../../../codegen/generic/node';
import { powerOfTwoBits } from '../../../codegen/lanes';
import { address } from '../../../codegen/machine';
import { floatTypes, intTypes, mt } from '../../../codegen/machine-types';
import { type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { keysOf } from '../../../ir/lists';
import { ZERO } from '../registers';
import {
  floatBinary,
  floatClass,
  floatFromBits,
  floatTest,
  floatToBits,
  floatUnary,
  fromInteger,
  fused,
  loadFloat,
  type Rounding,
  resizeFloat,
  toInteger,
} from '../rows/float';
import { pickBy } from './control';
import { constant64 } from './words';
/** Scalar floating point. */

export const floatNames = {
  fadd: 'fadd',
  fsub: 'fsub',
  fmul: 'fmul',
  fdiv: 'fdiv',
  minnum: 'fmin',
  maxnum: 'fmax',
  copysign: 'fsgnj',
} as const;
export const unaryNames = { sqrt: 'fsqrt', fneg: 'fneg', fabs: 'fabs' } as const;
export const roundingNames = {
  floor: 'rdn',
  ceil: 'rup',
  ftrunc: 'rtz',
  round: 'rmm',
  roundeven: 'rne',
  rint: 'dyn',
} as const;

/** Which of an `fma`'s product and addend are negated, as `fusedNames` counts, and what is left of its inputs. */
export function fusedInputs(inputs: readonly Node[]): { signs: number; bare: Node[] } {
  const [x, y, z] = inputs.map(({ op }) => Number(op === 'fneg'));
  return { signs: (x ^ y) + 2 * z, bare: inputs.map((input) => (input.op === 'fneg' ? input.inputs[0] : input)) };
}

/** From this on, every float is a whole number. */
export const leastWithoutFraction = (bits: number): bigint => powerOfTwoBits(bits, bits === 32 ? 23 : 52);

function rounding(mode: Rounding): RuleBody {
  return (m, a) => {
    const { bits } = a.type;
    const whole = m.emit(fromInteger(bits, bits, true), m.emit(toInteger(bits, bits, true, mode), a));
    const hasFraction = m.emit(
      floatTest('olt', bits),
      m.emit(floatUnary('fabs', bits), a),
      m.constant(a.type, leastWithoutFraction(bits)),
    );
    return pickBy(
      m,
      { condition: 'ne', x: hasFraction, y: ZERO },
      m.emit(floatBinary('fsgnj', bits), whole, a),
      a,
      floatClass(bits),
    );
  };
}

const lowerConstant: RuleBody = (m) => {
  const { bits, type } = m.node;
  if (bits === 0n || type === mt.f32) return m.emit(floatFromBits(type.bits), constant64(m, BigInt.asIntN(32, bits)));
  return m.emit(
    loadFloat(64, true),
    address({ symbol: { kind: 'constant', bits, bytes: 8, laneBits: 64, isFloat: true } }),
  );
};

export function floatRules(): Rule[] {
  const bitsOf = (m: Selector): number => m.node.type.bits;
  return [
    rule('constant', floatTypes, lowerConstant),
    ...keysOf(floatNames).map((op) =>
      rule(op, floatTypes, (m, a, b) => m.emit(floatBinary(floatNames[op], bitsOf(m)), a, b)),
    ),
    ...keysOf(unaryNames).map((op) => rule(op, floatTypes, (m, a) => m.emit(floatUnary(unaryNames[op], bitsOf(m)), a))),
    ...keysOf(roundingNames).map((op) => rule(op, floatTypes, rounding(roundingNames[op]))),
    rule('fma', floatTypes, (m, ...inputs) => {
      const { signs, bare } = fusedInputs(inputs);
      return m.emit(fused(signs, bitsOf(m)), ...bare);
    }),
    ...[true, false].flatMap((isSigned) => [
      rule(isSigned ? 'sitofp' : 'uitofp', floatTypes, (m, a) =>
        m.emit(fromInteger(bitsOf(m), a.type.bits, isSigned), a),
      ),
      rule(isSigned ? 'fptosi' : 'fptoui', intTypes, (m, a) =>
        m.emit(toInteger(a.type.bits, bitsOf(m), isSigned, 'rtz'), a),
      ),
    ]),
    rule('fpext', 'f64', (m, a) => m.emit(resizeFloat(64), a)),
    rule('fptrunc', 'f32', (m, a) => m.emit(resizeFloat(32), a)),
    rule('bitcast', floatTypes, (m, a) => m.emit(floatFromBits(bitsOf(m)), a)),
    rule('bitcast', intTypes, (m, a) => m.emit(floatToBits(bitsOf(m)), a)),
  ].flat();
}
