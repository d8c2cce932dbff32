/**
 * Before allocation: an instruction on all lanes, whose result is only read as far as some count, gets that count. A
 * strip-mined loop then runs under one `vl` throughout. After LLVM's RISCVVLOptimizer.
 */

import type { MachineBlock, MachineFunction, MachineInstruction, Operand } from '../../../codegen/machine';
import { COPY } from '../../../codegen/machine';
import type { Reg } from '../../../codegen/registers';
import { isVirtual } from '../../../codegen/registers';
import { V0 } from '../registers';
import { rowOf } from '../rows/catalogue';
import { ALL, COUNTED, decode, encode, ratioOf } from '../rows/settings';

/** The operands `vl` and `t` of the readers so far, if they all look equally far into a value. */
interface Demand {
  readonly extent: Extent | undefined;
  readonly readers: number;
}

interface Extent {
  readonly counter: Reg;
  readonly count: number;
  readonly ratio: number;
}

function extentOf(instruction: MachineInstruction): Extent {
  const settings = decode(instruction.operand('t'));
  return { counter: instruction.operand('vl'), count: settings.count, ratio: ratioOf(settings) };
}

const isSame = (a?: Extent, b?: Extent): boolean =>
  a?.counter === b?.counter && a?.count === b?.count && a?.ratio === b?.ratio;

const isShorter = (a: Extent, b: Extent): boolean =>
  a.ratio === b.ratio && (a.count === COUNTED ? b.count === ALL : a.count < b.count);

function countReaders({ blocks }: MachineFunction): Map<Reg, number> {
  const counts = new Map<Reg, number>();
  const add = (reg: Reg) => counts.set(reg, (counts.get(reg) ?? 0) + 1);
  for (const { phis, instructions } of blocks) {
    for (const { sources } of phis) sources.forEach(add);
    for (const instruction of instructions) instruction.forEachUse(add);
  }
  return counts;
}

function isShortenable(instruction: MachineInstruction): boolean {
  const { lanewise, keepsLanes, defs, defCount } = rowOf(instruction);
  if (!lanewise || keepsLanes || defCount !== 1 || instruction.isOrdered || defs[0].class.file !== 'vector')
    return false;
  return defs[0].tiedTo === undefined || lanewise.includes(defs[0].tiedTo);
}

/** `demands` has those of the blocks further down, whose counter is known to be set only if this block sets it. */
function shortenInBlock(
  { instructions }: MachineBlock,
  readers: ReadonlyMap<Reg, number>,
  demands: Map<Reg, Demand>,
): void {
  const defined = new Set(instructions.flatMap(({ row, operands }) => operands.slice(0, row.defCount) as Reg[]));
  for (const reg of defined)
    if (!isVirtual(reg) || !defined.has(demands.get(reg)?.extent?.counter as Reg)) demands.delete(reg);
  const demand = (reg: Reg, extent: Extent | undefined): void => {
    const known = demands.get(reg);
    demands.set(reg, {
      extent: !known || isSame(known.extent, extent) ? extent : undefined,
      readers: (known?.readers ?? 0) + 1,
    });
  };
  /** The counters that are set further down. */
  const later = new Set<Reg>();
  for (const instruction of instructions.toReversed()) {
    const { row, operands } = instruction;
    const result = operands[0] as Reg;
    const own = row.defCount > 0 ? demands.get(result) : undefined;
    for (const reg of operands.slice(0, row.defCount) as Reg[]) {
      later.add(reg);
      demands.delete(reg);
    }
    const wanted = own && own.readers === readers.get(result) ? own.extent : undefined;
    if (row === COPY) {
      demand(operands[1] as Reg, isVirtual(result) ? undefined : own?.extent);
      continue;
    }
    if (wanted && !later.has(wanted.counter) && isShortenable(instruction) && isShorter(wanted, extentOf(instruction)))
      operands.splice(-2, 2, wanted.counter, encode({ ...decode(instruction.operand('t')), count: wanted.count }));
    const { lanewise } = rowOf(instruction);
    for (const read of row.reads)
      demand(
        instruction.registerAt(read),
        lanewise?.includes(row.names[read.operand]) ? extentOf(instruction) : undefined,
      );
  }
}

/** Each masked instruction has copied its mask to `v0`, though that may hold it still. */
function dropRepeatedMasks(block: MachineBlock): void {
  let held: Operand | undefined;
  block.instructions = block.instructions.filter(({ row, operands: [to, from] }) => {
    const setsMask = row.defCount > 0 && to === V0;
    if (setsMask && row === COPY && from === held) return false;
    if (setsMask || row.control || row.inline) held = row === COPY ? from : undefined;
    return true;
  });
}

export function shortenLengths(fn: MachineFunction): void {
  const blocks = fn.blocks.filter(({ instructions }) => instructions.some((instruction) => rowOf(instruction).needs));
  const readers = blocks.length > 0 ? countReaders(fn) : new Map();
  const demands = new Map<Reg, Demand>();
  for (const block of blocks.toReversed()) {
    shortenInBlock(block, readers, demands);
    dropRepeatedMasks(block);
  }
}
