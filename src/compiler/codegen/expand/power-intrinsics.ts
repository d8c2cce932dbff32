/** POWER's load and store intrinsics, as the plain accesses that they are on a little-endian machine. */
import type { Builder } from '../../ir/builder';
import { intConstant } from '../../ir/constants';
import { i64 } from '../../ir/types';
import type { Value } from '../../ir/values';
import { type Expansions, forEachName } from './expansion';
import { maskPointer } from './memory';
import { reverse } from './vectors';

/** AltiVec ignores the low four bits of an address. */
const truncated = (b: Builder, pointer: Value): Value => maskPointer(b, pointer, intConstant(i64, -16));

export const powerIntrinsics: Expansions = {
  ...forEachName(
    'ppc.vsx.lxvd2x ppc.vsx.lxvw4x',
    () =>
      (b, { type, operands }) =>
        b.load(type, operands[0], 1),
  ),
  ...forEachName(
    'ppc.vsx.stxvd2x ppc.vsx.stxvw4x',
    () =>
      (b, { operands }) =>
        b.store(operands[0], operands[1], 1),
  ),
  // The `.be` forms keep the big-endian order of lanes.
  ...forEachName('ppc.vsx.lxvd2x.be ppc.vsx.lxvw4x.be', () => (b, { type, operands }) => {
    return reverse(b, b.load(type, operands[0], 1));
  }),
  ...forEachName('ppc.vsx.stxvd2x.be ppc.vsx.stxvw4x.be', () => (b, { operands }) => {
    return b.store(reverse(b, operands[0]), operands[1], 1);
  }),
  ...forEachName('ppc.altivec.lvx ppc.altivec.lvxl', () => (b, { type, operands }) => {
    return b.load(type, truncated(b, operands[0]), 16);
  }),
  ...forEachName('ppc.altivec.stvx ppc.altivec.stvxl', () => (b, { operands }) => {
    return b.store(operands[0], truncated(b, operands[1]), 16);
  }),
};
