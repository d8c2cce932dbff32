import type { Node } from '../../../codegen/generic/node';
import { type Rule, rule } from '../../../codegen/rules';
import { commuteMask, type Mask, narrowMask } from '../../../codegen/select/shuffle-masks';
import { isZero } from '../rules/operands';
import type { Unit } from '../rules/unit';
import { planWithEvex } from './evex';
import { countReads, emitPlan, type ShuffleTree } from './plan';
import { planShuffle } from './planner';

const MAX_REMEMBERED = 10_000;

export function shuffleRules(unit: Unit): Rule[] {
  const plans = new Map<string, ShuffleTree>();

  function planFor(mask: Mask, isFloat: boolean, isSecondZero: boolean): ShuffleTree {
    const key = `${mask} ${isFloat} ${isSecondZero}`;
    const known = plans.get(key);
    if (known) return known;
    // Zeros are all alike, so each is taken from where it already is.
    const bytes = narrowMask(mask, unit.bits / 8 / mask.length).map((source, byte, { length }) =>
      isSecondZero && source >= length ? length + byte : source,
    );
    const x: ShuffleTree = { kind: 'source', index: 0, isZero: false };
    const y: ShuffleTree = { kind: 'source', index: 1, isZero: isSecondZero };
    const setting = { unit, isFloat };
    const plan = unit.isEvex
      ? planWithEvex(setting, bytes, x, y, unit.bits / mask.length)
      : planShuffle(setting, bytes, x, y);
    if (plans.size > MAX_REMEMBERED) plans.clear();
    plans.set(key, plan);
    return plan;
  }

  return rule('shuffle', unit.vectors, (m, a, b) => {
    const isSwapped = isZero(a);
    const nodes: Node[] = isSwapped ? [b, a] : [a, b];
    const mask = isSwapped ? commuteMask(m.node.mask) : m.node.mask;
    const plan = planFor(mask, m.node.type.isFloat, isZero(nodes[1]));
    const sources = nodes.map((node, index) => (countReads(plan, index) > 1 ? m.reg(node) : node));
    return emitPlan(m, plan, sources);
  });
}
