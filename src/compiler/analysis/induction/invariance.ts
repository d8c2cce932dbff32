/** Which values are the same in every iteration of a loop, and could be computed before it. */
import {
  callEffects,
  hasSideEffects,
  isPure,
  isSimpleAccess,
  isSpeculatable,
  mayNotReturn,
  mayWriteMemory,
} from '../../ir/effects';
import { type Block, instructionsIn } from '../../ir/function';
import { intrinsicOf } from '../../ir/intrinsics';
import type { Instruction, Value } from '../../ir/values';
import { type Aliasing, accessedLocation, type MemoryLocation } from '../aliasing';
import { isDereferenceable } from '../dereferenceable';
import type { DominatorTree } from '../dominators';
import { mustProgress } from '../loop-hints';
import type { Loop } from '../loops';

const MAX_DEPTH = 32;
/** Each load is compared with each write, so a loop with more writes than this keeps its loads. */
const MAX_WRITES = 256;

export class Invariance {
  /** In program order, inner loops included. */
  readonly writes: Instruction[] = [];
  /** The first instruction that may unwind, exit or never come back. */
  readonly interruption: Instruction | undefined;
  private readonly answers = new Map<Instruction, boolean>();
  /** The blocks that run, up to `interruption`, whenever the loop is entered. */
  private readonly certain = new Set<Block>();

  constructor(
    private readonly loop: Loop,
    private readonly aliasing: Aliasing,
    dominators: DominatorTree,
  ) {
    let lastCertain = loop.latches[0];
    for (const block of loop.blocks) {
      if (loop.canLeaveFrom(block) || loop.latches.includes(block))
        lastCertain = dominators.commonDominator(lastCertain, block);
    }
    const mayHang =
      loop.children.length > 0 ? new Set(loop.children.filter(mayNeverEnd).map((child) => child.header)) : undefined;
    let isReached = true;
    for (const block of loop.blocks) {
      isReached &&= !mayHang?.has(block);
      if (isReached && dominators.dominates(block, lastCertain)) this.certain.add(block);
      for (let instruction = block.first; instruction; instruction = instruction.next) {
        if (mayWriteMemory(instruction)) this.writes.push(instruction);
        if (!mayNotReturn(instruction)) continue;
        this.interruption ??= instruction;
        isReached = false;
      }
    }
  }

  /** Whether the instruction runs at least once whenever the loop is entered. */
  isCertainToRun(instruction: Instruction): boolean {
    const { interruption } = this;
    return (
      this.certain.has(instruction.block) &&
      !(interruption?.parent === instruction.block && interruption.precedes(instruction))
    );
  }

  /** A write in the loop that may change `location`, whose pointer is invariant. */
  clobberOf(location: MemoryLocation): Instruction | undefined {
    if (this.writes.length > MAX_WRITES) return this.writes[0];
    return this.writes.find((write) => this.aliasing.mayWrite(write, location, this.loop));
  }

  /** Whether `value` is defined outside the loop, or could safely be computed just before it. */
  isInvariant(value: Value, depth = 0): boolean {
    if (value.kind !== 'instruction' || !this.loop.contains(value.block)) return true;
    if (value.opcode === 'phi' || value.opcode === 'store' || value.isTerminator) return false;
    let answer = this.answers.get(value);
    if (answer === undefined) {
      answer = depth < MAX_DEPTH && this.hasInvariantOperands(value, depth + 1) && this.isMovable(value);
      this.answers.set(value, answer);
    }
    return answer;
  }

  hasInvariantOperands({ operands }: Instruction, depth = 0): boolean {
    for (const operand of operands) if (!this.isInvariant(operand, depth)) return false;
    return true;
  }

  /** As `strlen(s)` does in the test of a loop that leaves `s` alone. */
  private readsSteadyMemory(call: Instruction): boolean {
    if (hasSideEffects(call) || intrinsicOf(call)) return false;
    if (!callEffects(call).onlyArguments) return this.writes.length === 0;
    return call.args.every(
      (pointer) =>
        !pointer.type.text.includes('ptr') ||
        (pointer.type.kind === 'pointer' && !this.clobberOf({ pointer, size: undefined })),
    );
  }

  private isMovable(instruction: Instruction): boolean {
    // A copy of a freeze may choose another value.
    if (instruction.opcode === 'freeze' || instruction.type.kind === 'opaque') return false;
    if (isSpeculatable(instruction)) return true;
    if (isPure(instruction)) return this.isCertainToRun(instruction);
    if (instruction.opcode === 'call') return this.isCertainToRun(instruction) && this.readsSteadyMemory(instruction);
    if (instruction.opcode !== 'load' || !isSimpleAccess(instruction)) return false;
    const location = accessedLocation(instruction);
    const isSafe =
      this.isCertainToRun(instruction) ||
      (location.size !== undefined &&
        isDereferenceable(location.pointer, location.size, instruction.align, instruction.block.parent));
    return isSafe && !this.clobberOf(location);
  }
}

/** Even under `mustprogress`, a loop may wait on an atomic for ever. */
function mayNeverEnd(loop: Loop): boolean {
  return loop.children.length > 0 || !mustProgress(loop) || instructionsIn(loop.blocks).some(({ atomic }) => atomic);
}
