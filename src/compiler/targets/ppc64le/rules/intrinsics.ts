/** The intrinsics that fold an address, or leave something in the condition register. The others name their rows in their records. */
import { CompileError } from '../../../codegen/compile-error';
import { vectors128 } from '../../../codegen/machine-types';
import { type Rule, rule } from '../../../codegen/rules';
import { testRows } from '../rows/compares';
import { readVectorField } from '../rows/conditions';
import type { PowerRow } from '../rows/define';
import { accessesWithLength, altivecAccesses, lxvd2x, lxvw4x, stxvd2x, stxvw4x } from '../rows/memory';
import { decimalRows } from '../rows/quadwords';
import { loadWith, storeWith } from './memory';
// No rule names these rows, so they are loaded here.
import '../rows/crypto';

const access = (name: string, row: PowerRow): Rule[] =>
  row.effect === 'store'
    ? rule(`intrinsic.ppc.${name}`, 'void', (m, value, pointer) => storeWith(m, row, value, pointer))
    : rule(`intrinsic.ppc.${name}`, vectors128, (m, pointer) => loadWith(m, row, pointer));

const withLength = (row: PowerRow): Rule[] =>
  rule(`intrinsic.ppc.vsx.${row.mnemonic}`, row.defCount > 0 ? 'v4i32' : 'void', (m, ...inputs) =>
    m.emit(row, ...inputs),
  );

const softwareTest = (row: PowerRow): Rule[] =>
  rule(`intrinsic.ppc.vsx.${row.mnemonic}`, 'i32', (m, ...inputs) => {
    m.emit(row, ...inputs);
    return m.emit(readVectorField, 28, 28);
  });

const decimalSum = ([name, row]: [string, PowerRow]): Rule[] =>
  rule(`intrinsic.ppc.${name}`, 'v16i8', (m, a, b, { constant }) => {
    if (constant === undefined) throw new CompileError(m.node.origin, `${row.mnemonic} takes a constant here.`);
    return m.emit(row, a, b, constant & 1n);
  });

export const intrinsicRules = (isPower9: boolean): Rule[] =>
  [
    ...altivecAccesses.map((row) => access(`altivec.${row.mnemonic}`, row)),
    ...[lxvd2x, stxvd2x, lxvw4x, stxvw4x].map((row) => access(`vsx.${row.mnemonic}.be`, row)),
    ...(isPower9 ? accessesWithLength.map(withLength) : []),
    ...testRows.map(softwareTest),
    ...Object.entries(decimalRows).map(decimalSum),
  ].flat();
