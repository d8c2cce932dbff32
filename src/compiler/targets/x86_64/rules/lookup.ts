/** The table lookups that other machines' permutes become. */
import { type Rule, rule } from '../../../codegen/rules';
import { paddus, psll } from '../rows/vector-integer';
import { blendv, pshufb, vpermd } from '../rows/vector-shuffle';
import type { Unit } from './unit';

/** Adding this, with saturation, sets the top bit of an index past 15, for which `pshufb` gives zero. */
const PAST_TABLE = 0x70;

export const lookupRules = (unit: Unit): Rule[] =>
  unit.bits > 256
    ? []
    : [
        ...rule('intrinsic.lanewise.lookup1.inbounds', unit.int(8), (m, table, indices) =>
          unit.emit(m, pshufb, table, indices),
        ),
        ...(unit.isWide
          ? rule('intrinsic.lanewise.lookup.words', 'v8i32', (m, table, indices) =>
              unit.emit(m, vpermd.int, indices, table),
            )
          : rule('intrinsic.lanewise.lookup1', 'v16i8', (m, table, indices) =>
              unit.emit(m, pshufb, table, unit.emit(m, paddus[8], indices, unit.splat(m, 8, PAST_TABLE))),
            )),
        ...rule('intrinsic.lanewise.lookup2.inbounds', unit.int(8), (m, low, high, given) => {
          const indices = m.reg(given);
          const [ofLow, ofHigh] = [low, high].map((table) => unit.emit(m, pshufb, table, indices));
          return unit.emit(m, blendv[8], ofLow, ofHigh, unit.emit(m, psll.immediate[16], indices, 3));
        }),
      ];
