/** The intrinsics for loads and stores, which fold an address. The others name their rows in their records. */
import { vectors128 } from '../../../codegen/machine-types';
import { type Rule, rule } from '../../../codegen/rules';
import type { PowerRow } from '../rows/define';
import { lvx, lxvd2x, lxvw4x, stvx, stxvd2x, stxvw4x } from '../rows/memory';
import { loadWith, storeWith } from './memory';

const accesses = (name: string, load: PowerRow, store: PowerRow): Rule[] => [
  ...rule(`intrinsic.ppc.${name.replace('%', load.mnemonic)}`, vectors128, (m, pointer) => loadWith(m, load, pointer)),
  ...rule(`intrinsic.ppc.${name.replace('%', store.mnemonic)}`, 'void', (m, value, pointer) =>
    storeWith(m, store, value, pointer),
  ),
];

export const intrinsicRules = (): Rule[] => [
  ...accesses('altivec.%', lvx, stvx),
  ...accesses('vsx.%.be', lxvd2x, stxvd2x),
  ...accesses('vsx.%.be', lxvw4x, stxvw4x),
];
