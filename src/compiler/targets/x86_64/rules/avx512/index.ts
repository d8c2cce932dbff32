import type { Rule } from '../../../../codegen/rules';
import type { Unit } from '../unit';
import { accessRules } from './accesses';
import { arithmeticRules, scalarRules } from './arithmetic';
import { blendRules } from './blends';
import { compareRules } from './compares';
import { predicateRules } from './predicates';
import { resizingRules } from './resizing';

/** These come before the rules that AVX-512 shares with AVX2, and so overrule them. */
export function avx512Rules(widest: Unit): Rule[] {
  const ofEachUnit = [compareRules, blendRules, arithmeticRules, resizingRules, accessRules];
  return [
    predicateRules(),
    scalarRules(widest.narrow),
    ...widest.withNarrower.flatMap((unit) => ofEachUnit.map((rules) => rules(unit))),
  ].flat();
}
