/** Compares into mask registers. */

import type { Node } from '../../../../codegen/generic/node';
import type { Rule, RuleBody } from '../../../../codegen/rules';
import { pattern, rule } from '../../../../codegen/rules';
import type { Predicate } from '../../../../ir/opcodes';
import { swapPredicate } from '../../../../ir/opcodes';
import { laneBitsOf } from '../../../matching';
import { compareFloats, compareIntegers, ptestm, ptestnm, signsToMask } from '../../rows/avx512/masks';
import type { ByWidth } from '../../rows/vector-family';
import { foldableLoad, isZero } from '../operands';
import type { Unit } from '../unit';

/** `x`, if `mask` asks whether it is negative. */
export function signsAsked({ op, predicate, inputs: [a, b] }: Node): Node | undefined {
  return op === 'icmp' && predicate === 'slt' && isZero(b) ? a : undefined;
}

/** The one that can be in memory goes last. */
function compare(unit: Unit, table: Partial<Record<Predicate, ByWidth>>): RuleBody {
  return (m, a, b) => {
    const isSwapped = !foldableLoad(m, b, unit.bits / 8) && foldableLoad(m, a, unit.bits / 8);
    const predicate = isSwapped ? swapPredicate(m.node.predicate) : m.node.predicate;
    return unit.emit(m, (table[predicate] as ByWidth)[laneBitsOf(a)], ...(isSwapped ? [b, a] : [a, b]));
  };
}

function compareWithZero(unit: Unit): RuleBody {
  return (m, a, b) => {
    const { predicate } = m.node;
    if (signsAsked(m.node)) return unit.emit(m, signsToMask[laneBitsOf(a)], a);
    if (!isZero(b) || (predicate !== 'eq' && predicate !== 'ne')) return undefined;
    const bare = m.isSole(a, 'bitcast') ? a.inputs[0] : a;
    const sides = m.isSole(bare, 'and') ? bare.inputs : [m.reg(a), m.reg(a)];
    return unit.emit(m, (predicate === 'eq' ? ptestnm : ptestm)[laneBitsOf(a)], ...sides);
  };
}

export function compareRules(unit: Unit): Rule[] {
  return [
    pattern('icmp', unit.ints, compareWithZero(unit)),
    rule('icmp', unit.ints, compare(unit, compareIntegers)),
    rule('fcmp', unit.floats, compare(unit, compareFloats)),
  ].flat();
}
