/**
 * Arithmetic on the even and the odd lanes of two 256-bit vectors. Picking either takes a permute across the halves,
 * and it is the same one, so it is done once, to the result.
 */
import type { Node } from '../../../codegen/generic/node';
import { pattern, type Rule, type RuleBody } from '../../../codegen/rules';
import { maskOf } from '../../../codegen/select/shuffle-masks';
import { vpermq } from '../rows/vector-shuffle';
import { Order, twinFor, type Unit } from './unit';

/** 0 if it takes the even lanes of its inputs, and 1 if the odd ones. */
function parityOf({ mask }: Node): number | undefined {
  return [0, 1].find((parity) => mask.every((source, lane) => source === 2 * lane + parity));
}

function onAlternateLanes(unit: Unit): RuleBody {
  return (m, ...sides) => {
    const { op, type, flags } = m.node;
    const parities = sides.map((side) => (m.isSole(side, 'shuffle') ? parityOf(side) : undefined));
    if (parities.includes(undefined)) return undefined;
    const quarter = type.lanes / 4;
    /** The lane's place once the middle quarters are exchanged. */
    const exchanged = (lane: number): number => [0, 2, 1, 3][Math.floor(lane / quarter)] * quarter + (lane % quarter);
    const picked = sides.map(({ inputs, mask }) =>
      m.lower(
        'shuffle',
        type,
        inputs.map((input) => m.reg(input)),
        { mask: maskOf(type.lanes, (lane) => mask[exchanged(lane)]) },
      ),
    );
    return unit.emit(m, twinFor(type, vpermq), m.lower(op, type, picked, { flags }), Order.middleExchanged);
  };
}

export function pairRules(unit: Unit): Rule[] {
  if (unit.bits !== 256 || unit.isEvex) return [];
  return [
    ...(['fadd', 'fsub', 'fmul'] as const).map((op) => pattern(op, unit.floats, onAlternateLanes(unit))),
    ...(['add', 'sub'] as const).map((op) => pattern(op, unit.ints, onAlternateLanes(unit))),
  ].flat();
}
