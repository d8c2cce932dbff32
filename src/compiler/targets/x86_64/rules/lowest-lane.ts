/**
 * A float operation whose result goes into the lowest lane of a vector is one scalar instruction, whether the IR
 * works on the whole vectors or on their extracted lanes:
 *
 *   shuffle (fadd a, b), a, <0, 5, 6, 7>   =>   addss b, a
 */
import type { Node } from '../../../codegen/generic/node';
import type { Operation } from '../../../codegen/generic/operations';
import type { Reg } from '../../../codegen/registers';
import { type Input, pattern, type Rule, type Selector } from '../../../codegen/rules';
import { commuteMask, type Mask } from '../../../codegen/select/shuffle-masks';
import type { FloatPredicate } from '../../../ir/opcodes';
import { cvtsd2ss, cvtsi2s, cvtss2sd } from '../rows/conversions';
import { inLowestLane } from '../rows/lowest-lane';
import type { VectorFamily } from '../rows/vector-family';
import * as rows from '../rows/vector-float';
import { fusedOperands, roundingImmediates } from './float';
import { asMinMax } from './masks';
import { sizeOf } from './operands';
import { scalarKindOf, type Unit } from './unit';

const arithmetic: Partial<Record<Operation, rows.ByKind>> = {
  fadd: rows.fadd,
  fsub: rows.fsub,
  fmul: rows.fmul,
  fdiv: rows.fdiv,
};

function merge(m: Selector, unit: Unit, kept: Node, given: Node): Reg | undefined {
  const result = m.isSole(given, 'bitcast') && given.inputs[0].op === 'fcmp' ? given.inputs[0] : given;
  if (!m.isSole(result, result.op) || result.keyType.laneBits !== kept.type.laneBits) return undefined;
  const kind = scalarKindOf(kept.type);
  const emit = (scalar: VectorFamily, ...rest: Input[]): Reg => unit.emit(m, inLowestLane(scalar), kept, ...rest);
  const isKept = (node: Node): boolean =>
    node === kept || (node.op === 'extract' && node.immediate === 0 && node.inputs[0] === kept);
  const binary = (families: rows.ByKind | undefined, [a, b]: readonly Node[]): Reg | undefined => {
    if (!families) return undefined;
    if (isKept(a)) return emit(families[kind], b);
    return isKept(b) && unit.row(families[kind]).commutes ? emit(families[kind], a) : undefined;
  };
  const { op, inputs, predicate, type } = result;
  if (op in roundingImmediates) return emit(rows.fround[kind], inputs[0], roundingImmediates[op]);
  switch (op) {
    case 'sqrt':
      return emit(rows.fsqrt[kind], inputs[0]);
    case 'sitofp':
      return type.isVector ? undefined : emit(cvtsi2s[kind][sizeOf(inputs[0].type)], inputs[0]);
    case 'fpext':
    case 'fptrunc':
      return type.isVector ? undefined : emit(op === 'fpext' ? cvtss2sd : cvtsd2ss, inputs[0]);
    case 'fcmp':
      return type.isVector
        ? binary((unit.isAvx ? rows.vexFcmp : rows.fcmp)[predicate as FloatPredicate], inputs)
        : undefined;
    case 'blend':
    case 'select': {
      const extreme = asMinMax(inputs);
      return extreme && binary(extreme.families, extreme.inputs);
    }
    case 'fma': {
      const { name, x, y, z } = fusedOperands(inputs);
      if (isKept(z)) return emit(rows.fma[name]['231'][kind], x, y);
      const factor = isKept(x) ? y : isKept(y) ? x : undefined;
      return factor && emit(rows.fma[name]['213'][kind], factor, z);
    }
    default:
      return binary(arithmetic[op], inputs);
  }
}

const takesLowestOfFirst = (mask: Mask): boolean =>
  mask.every((source, lane) => source === (lane === 0 ? 0 : mask.length + lane));

/** For the unit of 128 bits. */
export function lowestLaneRules(unit: Unit): Rule[] {
  return [
    pattern('insert', unit.floats, (m, vector, scalar) =>
      m.node.immediate === 0 && vector.op !== 'undefined' ? merge(m, unit, vector, scalar) : undefined,
    ),
    pattern('shuffle', unit.floats, (m, a, b) => {
      if (takesLowestOfFirst(m.node.mask)) return merge(m, unit, b, a);
      return takesLowestOfFirst(commuteMask(m.node.mask)) ? merge(m, unit, a, b) : undefined;
    }),
  ].flat();
}
