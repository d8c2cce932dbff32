/** The table lookups that other machines' permutes become. */
import { type Rule, rule } from '../../../codegen/rules';
import { tbl } from '../rows/neon-permute';

export const lookupRules = (): Rule[] =>
  ([1, 2] as const).flatMap((tables) =>
    ['', '.inbounds'].flatMap((bounds) =>
      rule(`intrinsic.lanewise.lookup${tables}${bounds}`, 'v16i8', (m, ...inputs) => m.emit(tbl(tables), ...inputs)),
    ),
  );
