/** LLVM's intrinsics for single AltiVec and VSX instructions, which `<altivec.h>` is made of. */
import { vectors128 } from '../../../codegen/machine-types';
import { type Rule, rule } from '../../../codegen/rules';
import { allRows, type PowerRow } from '../rows/define';
import { lvx, lxvd2x, lxvw4x, stvx, stxvd2x, stxvw4x } from '../rows/memory';
import { loadWith, storeWith } from './memory';

const accesses = (name: string, load: PowerRow, store: PowerRow): Rule[] => [
  ...rule(`intrinsic.ppc.${name.replace('%', load.mnemonic)}`, vectors128, (m, pointer) => loadWith(m, load, pointer)),
  ...rule(`intrinsic.ppc.${name.replace('%', store.mnemonic)}`, 'void', (m, value, pointer) =>
    storeWith(m, store, value, pointer),
  ),
];

/** These take the instruction's own operands. The rest of AltiVec is written as plain IR. */
const ALTIVEC_INTRINSICS =
  /^v(perm|bpermq|avg.*|(add|sub)[su].s|(min|max).*|mul[eo].*|msum.*|mladduhm|sum4.*|upk.*|cmp[a-z]*|absd.*|(rl|sl|sr|sra)[bhw])$/;
const VSX_INTRINSICS = /^xv(cmp.*|min.p|max.p|cvspdp|cvdpsp|cvsxwdp|cvdpsxws)$/;

function arithmetic(row: PowerRow): Rule[] {
  const unit = ALTIVEC_INTRINSICS.test(row.mnemonic)
    ? 'altivec'
    : VSX_INTRINSICS.test(row.mnemonic)
      ? 'vsx'
      : undefined;
  return unit
    ? rule(`intrinsic.ppc.${unit}.${row.mnemonic}`, vectors128, (m, ...inputs) => m.emit(row, ...inputs))
    : [];
}

export const intrinsicRules = (isPower9: boolean): Rule[] => [
  ...accesses('altivec.%', lvx, stvx),
  ...accesses('vsx.%.be', lxvd2x, stxvd2x),
  ...accesses('vsx.%.be', lxvw4x, stxvw4x),
  ...allRows()
    .filter((row) => isPower9 || !row.power9)
    .flatMap(arithmetic),
];
