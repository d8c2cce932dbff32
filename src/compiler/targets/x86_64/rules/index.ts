import type { Rule } from '../../../codegen/rules';
import type { Level } from '../rows/family';
import { shuffleRules } from '../shuffles';
import { avx512Rules } from './avx512';
import { byteProductRules } from './byte-products';
import { conditionRules } from './conditions';
import { controlRules } from './control';
import { scalarConversionRules, vectorConversionRules } from './conversions';
import { floatRules } from './float';
import { idiomRules } from './idioms';
import { integerRules } from './integer';
import { intrinsicRules } from './intrinsics';
import { laneRules } from './lanes';
import { lookupRules } from './lookup';
import { lowestLaneRules } from './lowest-lane';
import { maskRules } from './masks';
import { laneStoreRules, scalarMemoryRules, vectorMemoryRules } from './memory';
import { narrowingRules } from './narrowing';
import { pairRules } from './pairs';
import { Unit } from './unit';
import { vectorIntegerRules } from './vector-integer';
import { vectorShiftRules } from './vector-shifts';
import { x87Rules } from './x87';

const rulesOfEachUnit = [
  vectorMemoryRules,
  byteProductRules,
  pairRules,
  vectorIntegerRules,
  vectorShiftRules,
  idiomRules,
  floatRules,
  vectorConversionRules,
  narrowingRules,
  laneRules,
  shuffleRules,
  intrinsicRules,
  lookupRules,
];

export const widestEncodings = { v2: 'sse', v3: 'vex256', v4: 'evex512' } as const;

/** The first match wins, so a group with patterns for another group's operations comes before it. */
export function rulesAt(level: Level): Rule[] {
  const widest = new Unit(widestEncodings[level]);
  const units = widest.withNarrower;
  return [
    widest.isEvex ? avx512Rules(widest) : units.flatMap(maskRules),
    conditionRules(widest),
    integerRules(level),
    laneStoreRules(widest),
    scalarMemoryRules(level),
    scalarConversionRules(widest.narrow),
    controlRules(widest),
    x87Rules(),
    lowestLaneRules(widest.narrow),
    units.flatMap((unit) => rulesOfEachUnit.flatMap((rules) => rules(unit))),
  ].flat();
}
