/** Arithmetic on each lane by itself. */

import type { Node } from '../../../codegen/generic/node';
import type { Operation } from '../../../codegen/generic/operations';
import { signedWidth, unsignedWidth } from '../../../codegen/legalise/widths';
import type { MachineType } from '../../../codegen/machine-types';
import type { Reg } from '../../../codegen/registers';
import { type Input, pattern, type Rule, type RuleBody, rule, type Selector } from '../../../codegen/rules';
import { fits } from '../../../ir/arithmetic';
import { keysOf } from '../../../ir/lists';
import { laneBitsOf } from '../../matching';
import type { Rounding } from '../rows/float';
import { isShift } from '../rows/integer';
import * as rows from '../rows/vector-arithmetic';
import type { VectorFamily } from '../rows/vector-family';
import { floatNames, fusedInputs, leastWithoutFraction, roundingNames, unaryNames } from './float';
import { integerOperations } from './integer';
import {
  amount,
  emitBinary,
  emitLanes,
  extendLanes,
  floatVectors,
  intVectors,
  isUniform,
  type LastSource,
  scalarKindOf,
} from './lanes';
import { constant64 } from './words';

const isCommutative = (op: Operation): boolean =>
  /^(add|mul|and|x?or|[su]m(in|ax)|mulh\..|[su]add\.sat|avg.*|fadd|fmul|m(in|ax)num)$/.test(op);

/** A scalar can be only the last source. `reversed` takes one that belongs first. */
function binary(family: VectorFamily, reversed?: VectorFamily, least?: bigint): RuleBody {
  return (m, a, b) => {
    const { op, type } = m.node;
    const exchanged = isUniform(a) && !isUniform(b) ? (isCommutative(op) ? family : reversed) : undefined;
    return exchanged ? emitBinary(m, exchanged, type, [b], a) : emitBinary(m, family, type, [a], b, {}, least);
  };
}

const halved = (type: MachineType): MachineType => type.withLanes(type.lanes, type.laneBits / 2);

/** How to get `node` in lanes of half its width, if it is an extension of such. */
function narrowOperand(m: Selector, node: Node, isSigned: boolean): (() => LastSource) | undefined {
  const { type, immediate, inputs, constant } = node;
  const half = type.laneBits / 2;
  if (constant !== undefined)
    return fits(half, constant, isSigned) ? () => ({ kind: 'x', input: constant64(m, constant) }) : undefined;
  if (node.op === 'splat') {
    const isNarrow = (isSigned ? signedWidth : unsignedWidth)(inputs[0]) <= half;
    return isNarrow ? () => ({ kind: 'x', input: inputs[0] }) : undefined;
  }
  if (immediate !== 0 || !(m.isSole(node, 'widen.s') || m.isSole(node, 'widen.u'))) return undefined;
  const [from, isSourceSigned] = [laneBitsOf(inputs[0]), node.op === 'widen.s'];
  const suits = isSourceSigned === isSigned || (isSigned && from < half);
  return suits
    ? () => ({ kind: 'v', input: extendLanes(m, inputs[0], from, halved(type), isSourceSigned) })
    : undefined;
}

/** `first` are the inputs before the two sources. */
export function emitWidening(
  m: Selector,
  name: string,
  type: MachineType,
  a: Node,
  b: Node,
  first: readonly Input[] = [],
): Reg | undefined {
  for (const isSigned of [false, true]) {
    const [left, right] = [a, b].map((side) => narrowOperand(m, side, isSigned));
    if (!left || !right || isUniform(a)) continue;
    const [x, y] = [left(), right()];
    return emitLanes(m, rows.widening[name][+isSigned], y.kind, halved(type), [...first, x.input, y.input]);
  }
  return undefined;
}

function withNarrowSource(m: Selector, name: string, a: Node, b: Node): Reg | undefined {
  for (const isSigned of isUniform(b) || isUniform(a) ? [] : [false, true]) {
    const narrow = narrowOperand(m, b, isSigned)?.();
    if (narrow) return emitLanes(m, rows.widening[`${name}.w`][+isSigned], 'v', halved(m.node.type), [a, narrow.input]);
  }
  return undefined;
}

/** It overwrites the addend or a factor, which had better be one that dies here, or that a loop carries. */
function accumulate(
  m: Selector,
  [intoAddend, intoFactor]: readonly VectorFamily[],
  factors: readonly Node[],
  addend: Node,
): Reg {
  const { type, block } = m.node;
  const [x, y] = isUniform(factors[0]) ? factors.toReversed() : factors;
  const dies = (node: Node): boolean =>
    node.op === 'phi' || (node.useCount === 1 && node.block === block && !isUniform(node));
  return dies(addend) || !dies(x)
    ? emitBinary(m, intoAddend, type, [addend, x], y)
    : emitBinary(m, intoFactor, type, [x, addend], y);
}

function addProduct(m: Selector, addend: Node, product: Node): Reg | undefined {
  if (!m.isSole(product, 'mul')) return undefined;
  const [x, y] = isUniform(product.inputs[0]) ? product.inputs.toReversed() : product.inputs;
  return emitWidening(m, 'macc', m.node.type, x, y, [addend]) ?? accumulate(m, rows.multiplyAdd, [x, y], addend);
}

const eitherWay =
  (body: (m: Selector, a: Node, b: Node) => Reg | undefined): RuleBody =>
  (m, a, b) =>
    body(m, a, b) ?? body(m, b, a);

function integerRules(): Rule[][] {
  const wide = intVectors.filter(({ laneBits }) => laneBits > 8);
  const families: Partial<Record<Operation, VectorFamily>> = {
    'mulh.s': rows.integer.mulh,
    'mulh.u': rows.integer.mulhu,
    smin: rows.extreme.min,
    smax: rows.extreme.max,
    umin: rows.extreme.minu,
    umax: rows.extreme.maxu,
    'sadd.sat': rows.saturating.sadd,
    'uadd.sat': rows.saturating.saddu,
    'ssub.sat': rows.saturating.ssub,
    'usub.sat': rows.saturating.ssubu,
  };
  return [
    pattern('add', intVectors, eitherWay(addProduct)),
    pattern('sub', intVectors, (m, a, b) =>
      m.isSole(b, 'mul') ? accumulate(m, rows.multiplySubtract, b.inputs, a) : undefined,
    ),
    ...(['add', 'mul'] as const).map((op) =>
      pattern(
        op,
        wide,
        eitherWay((m, a, b) => emitWidening(m, op, m.node.type, a, b)),
      ),
    ),
    pattern(
      'add',
      wide,
      eitherWay((m, a, b) => withNarrowSource(m, 'add', a, b)),
    ),
    pattern('sub', wide, (m, a, b) => emitWidening(m, 'sub', m.node.type, a, b) ?? withNarrowSource(m, 'sub', a, b)),
    ...integerOperations.map(([op, name]) =>
      rule(
        op,
        intVectors,
        binary(rows.integer[name], op === 'sub' ? rows.vrsub : undefined, isShift(name) ? 0n : undefined),
      ),
    ),
    ...keysOf(families).map((op) => rule(op, intVectors, binary(families[op] as VectorFamily))),
    ...keysOf(rows.average).map((name) => rule(`avg.${name}`, intVectors, binary(rows.average[name]))),
    ...integerOperations
      .filter(([, name]) => isShift(name))
      .flatMap(([op, name]) => [
        rule(`${op}.immediate` as Operation, intVectors, (m, a) => {
          const { kind, input } = amount(m, m.node.immediate);
          return emitLanes(m, rows.integer[name], kind, a.type, [a, input]);
        }),
        rule(`${op}.uniform` as Operation, intVectors, (m, a, count) =>
          emitLanes(m, rows.integer[name], 'x', a.type, [a, count]),
        ),
      ]),
  ];
}

function rounding(mode: Rounding): RuleBody {
  return (m, a) => {
    const { type } = m.node;
    const whole = emitLanes(m, rows.lanesToFloats[1][''], 'v', type, [
      emitLanes(m, rows.roundLanes[mode], 'v', type, [a]),
    ]);
    const magnitude = emitLanes(m, rows.floatUnaryLanes.fabs, 'v', type, [a]);
    const limit = m.constant(type.lane, leastWithoutFraction(type.laneBits));
    const hasFraction = emitLanes(m, rows.compareFloats.olt, scalarKindOf(type), type, [magnitude, limit]);
    return emitLanes(m, rows.float.fsgnj, 'v', type, [whole, a], { mask: hasFraction, old: a });
  };
}

function floatRules(): Rule[][] {
  const reversed: Partial<Record<Operation, VectorFamily>> = rows.floatReversed;
  const converting = (op: Operation, types: readonly MachineType[], family: VectorFamily): Rule[] =>
    rule(op, types, (m, a) => emitLanes(m, family, 'v', m.node.type, [a]));
  return [
    ...keysOf(floatNames).map((op) => rule(op, floatVectors, binary(rows.float[floatNames[op]], reversed[op]))),
    ...keysOf(unaryNames).map((op) => converting(op, floatVectors, rows.floatUnaryLanes[unaryNames[op]])),
    ...keysOf(roundingNames).map((op) => rule(op, floatVectors, rounding(roundingNames[op]))),
    rule('fma', floatVectors, (m, ...inputs) => {
      const { signs, bare } = fusedInputs(inputs);
      return accumulate(m, rows.fusedLanes[signs], bare.slice(0, 2), bare[2]);
    }),
    ...[false, true].flatMap((isSigned) => [
      converting(isSigned ? 'sitofp' : 'uitofp', floatVectors, rows.lanesToFloats[+isSigned]['']),
      converting(
        isSigned ? 'fptosi' : 'fptoui',
        floatVectors.map(({ asInt }) => asInt),
        rows.lanesToIntegers[+isSigned][''],
      ),
    ]),
  ];
}

export const vectorArithmeticRules = (): Rule[] => [...integerRules(), ...floatRules()].flat();
