/** Shorter forms of instructions, which only allocation reveals. Each block is walked from its end. */

import type { Address, MachineBlock, MachineFunction, MachineInstruction, Operand } from '../../../codegen/machine';
import { NO_REG, type Reg } from '../../../codegen/registers';
import type { OperandSpec, Row } from '../../../codegen/row';
import { RSP, type Size, XMM0 } from '../registers';
import { rowOf, wordSizes } from '../rows/family';
import { ALL_FLAGS } from '../rows/flags';
import { add, lea, test } from '../rows/integer';
import { clear, mov, movImmediate } from '../rows/moves';
import { bit, flow, overwrittenBy, readBy, SET_SIZE, writtenBy } from './register-sets';

/** How far apart a load and its use may be. */
const WINDOW = 8;

/** What later instructions read of the flags: nothing, only whether the result was zero or negative, or more. */
type FlagUse = 'none' | 'result' | 'all';

function flagUseBefore(instruction: MachineInstruction, after: FlagUse): FlagUse {
  const { flags, condition } = rowOf(instruction);
  if (flags === undefined) return after;
  if (flags === 'writes') return 'none';
  const readsResult = condition === 'e' || condition === 'ne' || condition === 's' || condition === 'ns';
  return readsResult && after !== 'all' ? 'result' : 'all';
}

function become(instruction: MachineInstruction, row: Row, ...operands: Operand[]): void {
  instruction.row = row;
  instruction.operands = operands;
}

/** Takes the shorter form that overwrites the flags: `xor` for zero, and `add` for a `lea` into one of its inputs. */
function shorten(instruction: MachineInstruction): void {
  const [to, source] = instruction.operands;
  if (instruction.row === movImmediate('movl') && source === 0n) become(instruction, clear, to);
  const size = wordSizes.find((each) => instruction.row === lea(each));
  if (!size) return;
  const { base, index, scale, offset } = source as Address;
  if (index === NO_REG && base !== NO_REG && offset === 0) become(instruction, mov(size), to, base);
  else if (index === NO_REG && base === to) become(instruction, add.immediate(size), to, to, offset);
  const isPlainSum = base !== NO_REG && index !== NO_REG && scale === 1 && offset === 0;
  if (isPlainSum && (base === to || index === to))
    become(instruction, add.register(size), to, to, base === to ? index : base);
}

/** Whether `previous` computed the register that `instruction` tests, and so has set the zero and sign flags already. */
function repeatsTest(instruction: MachineInstruction, previous: MachineInstruction): boolean {
  const [a, b] = instruction.operands;
  const [result] = previous.row.specs;
  if (result?.role !== 'def' || result.class.file !== 'general' || previous.operands[0] !== a || a !== b) return false;
  if (instruction.row !== test.register(result.class.bytes as Size)) return false;
  shorten(previous);
  return rowOf(previous).definedFlags === ALL_FLAGS;
}

function countReads(instruction: MachineInstruction, wanted: Reg): number {
  let count = 0;
  instruction.forEachUse((reg) => {
    if (reg === wanted) count++;
  });
  return count;
}

/**
 * Folds the load of a constant or a spilled value into the one instruction that reads it. The selector cannot: it does
 * not know which constants will be hoisted out of loops, or which values will be spilled.
 */
function foldEarlierLoad(instructions: (MachineInstruction | undefined)[], position: number, liveAfter: number): void {
  const user = instructions[position] as MachineInstruction;
  const {
    memoryForm,
    memoryBytes = 0,
    memoryAlign = 1,
    names,
    commutes,
    specs,
    broadcast,
    broadcastForm,
  } = rowOf(user);
  if (!memoryForm) return;
  const place = names.indexOf('b');
  const isTied = specs.some((spec) => spec.role === 'def' && spec.tiedTo);
  const places = commutes?.includes('b') && !isTied ? commutes.map((name) => names.indexOf(name)) : [place];
  let touched = 0;
  let written = 0;
  let mayHaveStored = false;
  for (let earlier = position - 1; earlier >= Math.max(0, position - WINDOW); earlier--) {
    const load = instructions[earlier];
    if (!load) continue;
    const { loadedBytes = 0, memoryAlign: loadAlign = 1, effect, control, broadcastsBytes } = rowOf(load);
    const [reg, from] = load.operands as [Reg, Address];
    const at = places.find((index) => user.operands[index] === reg);
    const isRepeated = effect === 'load' && broadcast !== undefined && broadcastsBytes === broadcast.bytes;
    if (
      at !== undefined &&
      reg < SET_SIZE &&
      (isRepeated || (loadedBytes >= memoryBytes && loadAlign >= memoryAlign))
    ) {
      const isReload = from.base === RSP && !load.isOrdered && !mayHaveStored && !(written & readBy(load));
      const dies = !(liveAfter & ~overwrittenBy(user) & bit(reg)) && countReads(user, reg) === 1;
      if ((isReload || from.symbol?.kind === 'constant') && dies && !(touched & bit(reg))) {
        become(
          user,
          (isRepeated && broadcastForm) || memoryForm,
          ...user.operands.with(at, user.operands[place]).with(place, from),
        );
        user.comment ??= load.comment;
        instructions[earlier] = undefined;
        return;
      }
    }
    if (control) return;
    written |= writtenBy(load);
    touched |= writtenBy(load) | readBy(load);
    mayHaveStored ||= effect === 'store' || effect === 'other';
  }
}

const liveBefore = (live: number, instruction: MachineInstruction): number =>
  (live & ~overwrittenBy(instruction)) | readBy(instruction);

function polishBlock(block: MachineBlock, liveOut: number): void {
  const instructions: (MachineInstruction | undefined)[] = block.instructions;
  let live = liveOut;
  let flagUse: FlagUse = 'none';
  for (let position = instructions.length - 1; position >= 0; position--) {
    const instruction = instructions[position];
    if (!instruction) continue;
    const previous = instructions[position - 1];
    if (flagUse === 'result' && previous && repeatsTest(instruction, previous)) {
      instructions[position] = undefined;
      continue;
    }
    if (flagUse === 'none') shorten(instruction);
    foldEarlierLoad(instructions, position, live);
    live = liveBefore(live, instruction);
    flagUse = flagUseBefore(instruction, flagUse);
  }
  block.instructions = instructions.filter((instruction) => instruction !== undefined);
}

export function applyPeepholes(fn: MachineFunction): void {
  const liveOut = flow(fn, 'predecessors', (block, live) => block.instructions.reduceRight(liveBefore, live));
  for (const block of fn.blocks) polishBlock(block, liveOut[block.id]);
}

/** An EVEX instruction that needs nothing of its encoding is a byte or two shorter as VEX. */
export function shortenToVex({ blocks }: MachineFunction): void {
  for (const instruction of blocks.flatMap(({ instructions }) => instructions)) {
    const { vexForm, specs } = rowOf(instruction);
    const isLow = (spec: OperandSpec, at: number) =>
      !('class' in spec) || (instruction.operands[at] as Reg) < XMM0 + 16;
    if (vexForm && specs.every(isLow)) instruction.row = vexForm();
  }
}
