/** Truncating the lanes of one register, which takes one `vpmov` however far they shrink. */

import type { Node } from '../../../../codegen/generic/node';
import type { Operation } from '../../../../codegen/generic/operations';
import type { Rule, Selector } from '../../../../codegen/rules';
import { pattern } from '../../../../codegen/rules';
import { allOnes, maxValue, minValue } from '../../../../ir/arithmetic';
import { laneBitsOf } from '../../../matching';
import type { Narrowing } from '../../rows/avx512/lanes';
import { pmov } from '../../rows/avx512/lanes';
import type { Encoding } from '../../rows/vector-family';
import type { Unit } from '../unit';

/** The register whose lanes, truncated, are all that `node` defines. */
function truncated(m: Selector, { op, inputs: [low, high] }: Node): Node | undefined {
  if (op !== 'narrow') return undefined;
  const areHalves = low.op === 'half.low' && high.op === 'half.high' && low.inputs[0] === high.inputs[0];
  const source = areHalves ? low.inputs[0] : high.op === 'undefined' ? low : undefined;
  const isOnlyHere = source && source.useCount === (areHalves ? 2 : 1) && source.block === m.node.block;
  return (isOnlyHere && truncated(m, source)) || source;
}

/** `source` without the clamps that a saturating `vpmov` to `bits` repeats. */
function withoutClamps(source: Node, bits: number): { kind: Narrowing; bare: Node } {
  const clamped = ({ op, inputs: [value, limit] }: Node, wanted: Operation, bound: bigint) =>
    op === wanted && limit.constant === bound ? value : undefined;
  const [least, most] = [minValue(bits, true), maxValue(bits, true)];
  const [capped, floored] = [clamped(source, 'smin', most), clamped(source, 'smax', least)];
  const signed = (capped && clamped(capped, 'smax', least)) ?? (floored && clamped(floored, 'smin', most));
  const unsigned = clamped(source, 'umin', allOnes(bits));
  return { kind: signed ? 's' : unsigned ? 'us' : '', bare: signed ?? unsigned ?? source };
}

export function resizingRules(unit: Unit): Rule[] {
  return pattern('narrow', unit.ints.slice(0, 3), (m) => {
    const source = truncated(m, m.node);
    if (!source) return undefined;
    const to = laneBitsOf(m.node);
    const { kind, bare } = withoutClamps(source, to);
    return m.emit(pmov[kind][laneBitsOf(source)][to].register(`evex${source.type.bits}` as Encoding), bare);
  });
}
