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

/** How far its readers so far look into a value. Undefined stands for all of it. */
interface Demand {
  readonly counter: Reg | undefined;
  readonly ratio: number;
  readers: number;
}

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

function shortenInBlock({ instructions }: MachineBlock, readers: ReadonlyMap<Reg, number>): void {
  const demands = new Map<Reg, Demand>();
  const demand = (reg: Reg, counter: Reg | undefined, ratio: number): void => {
    const known = demands.get(reg);
    const agrees = !known || (known.counter === counter && known.ratio === ratio);
    demands.set(reg, { counter: agrees ? counter : undefined, ratio, readers: (known?.readers ?? 0) + 1 });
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
    if (row === COPY) {
      demand(operands[1] as Reg, isVirtual(result) ? undefined : own?.counter, own?.ratio ?? 0);
      continue;
    }
    const { lanewise } = rowOf(instruction);
    const settings = lanewise && decode(instruction.operand('t'));
    const counter =
      own && own.readers === readers.get(result) && !later.has(own.counter as Reg) ? own.counter : undefined;
    if (
      settings?.count === ALL &&
      counter !== undefined &&
      own?.ratio === ratioOf(settings) &&
      isShortenable(instruction)
    )
      operands.splice(-2, 2, counter, encode({ ...settings, count: COUNTED }));
    const length =
      settings && decode(instruction.operand('t')).count === COUNTED ? instruction.operand<Reg>('vl') : undefined;
    for (const read of row.reads)
      demand(
        instruction.registerAt(read),
        lanewise?.includes(row.names[read.operand]) ? length : undefined,
        settings ? ratioOf(settings) : 0,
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
  for (const block of blocks) {
    shortenInBlock(block, readers);
    dropRepeatedMasks(block);
  }
}
