/**
 * The masked forms of an EVEX row. Lanes that are off keep the destination's value, or become zero:
 *
 *   vpaddd %zmm2, %zmm1, %zmm0 {%k1}        vpaddd %zmm2, %zmm1, %zmm0 {%k1} {z}
 *
 * They take the row's own inputs, then the value to keep unless the row overwrites one anyway, and then the mask.
 */

import { joinLanes, splitLanes } from '../../../codegen/lanes';
import { def, instruction, use } from '../../../codegen/row';
import { MASK, WRITE_MASK } from '../registers';
import type { X86Definition, X86Row } from './family';

export type MaskMode = 'merge' | 'zero';

/** The bits of the first `lanes` lanes that are off in `mask`. */
export function bitsOff(mask: bigint, laneBits: number, lanes: number): bigint {
  return joinLanes(
    splitLanes(mask, 1, lanes).map((isOn) => isOn - 1n),
    laneBits,
  );
}

/** What follows the destination. */
export const spellMask = (mode: MaskMode): string => (mode === 'zero' ? ' {{k}} {z}' : ' {{k}}');

function build(row: X86Row, mode: MaskMode): X86Row {
  const { asm, operands, doc, run, masking, defs, commutes } = row;
  const { laneBits, lanes } = masking as NonNullable<X86Row['masking']>;
  const [{ class: registers, tiedTo }] = defs;
  const kept = mode === 'merge' ? (tiedTo ?? 'old') : undefined;
  const isCompare = registers === MASK;
  const fate = mode === 'merge' ? 'keep their old value' : 'become zero';
  const definition: X86Definition = {
    level: 'v4',
    asm: asm + spellMask(isCompare ? 'merge' : mode),
    operands: {
      ...operands,
      ...(kept === 'old' && { d: def(registers, { tiedTo: kept }), old: use(registers) }),
      k: use(WRITE_MASK),
    },
    doc: `${doc} Lanes that are off in the mask ${fate}.`,
    lanes: 'sensitive',
    effect: row.effect,
    commutes: kept && commutes?.includes(kept) ? undefined : commutes,
    timedAs: row,
    run(inputs, cpu) {
      const off = bitsOff(inputs.k, laneBits, lanes);
      return ((run(inputs, cpu) as bigint) & ~off) | (kept ? inputs[kept] & off : 0n);
    },
  };
  return instruction(definition);
}

const built = { merge: new Map<X86Row, X86Row>(), zero: new Map<X86Row, X86Row>() };

/** A compare has only the form that clears. */
export function maskedForm(row: X86Row, mode: MaskMode): X86Row | undefined {
  if (!row.masking || (mode === 'merge' && row.defs[0].class === MASK)) return undefined;
  if (!built[mode].has(row)) built[mode].set(row, build(row, mode));
  return built[mode].get(row);
}

export const withMaskedForms = (rows: readonly X86Row[]): X86Row[] =>
  rows.flatMap((row) => [row, maskedForm(row, 'merge') ?? [], maskedForm(row, 'zero') ?? []].flat());
