/** Common subexpressions: an instruction that repeats one that dominates it goes, and so does a needless copy. */
import { dominatorsOf } from '../../analysis/dominators';
import { loopsOf } from '../../analysis/loops';
import { mergeOrigins } from '../../ir/origin';
import { intersect } from '../allocate/register-sets';
import {
  COPY,
  type MachineBlock,
  type MachineFunction,
  type MachineInstruction,
  type Operand,
  UNDEFINED,
} from '../machine';
import { FIRST_VIRTUAL, isVirtual, type Reg } from '../registers';
import type { Candidates } from './candidates';

export function mergeEqualInstructions(fn: MachineFunction, candidates: Candidates): void {
  const tree = dominatorsOf(fn);
  const loops = loopsOf(fn);
  const keys = new InstructionKeys(fn);
  const replacements = new Int32Array(fn.registerLimit - FIRST_VIRTUAL);
  const replace = (reg: Reg) => (isVirtual(reg) && replacements[reg - FIRST_VIRTUAL]) || reg;
  /** The walk is in pre-order, so an entry that does not dominate one block dominates no later one. */
  const known = new Map<string, { instruction: MachineInstruction; block: MachineBlock }>();

  /** A cheap constant is shared between blocks only where that takes it out of a loop. */
  const isWorthKeeping = (instruction: MachineInstruction, from: MachineBlock, to: MachineBlock) =>
    from === to || loops.loopOf(to) !== undefined || !candidates.isCheapConstant(instruction);

  for (const block of tree.preOrder()) {
    const isCandidate = candidates.inBlock(block);
    block.instructions = block.instructions.filter((instruction, index) => {
      instruction.mapUses(replace);
      const regs = instruction.operands as Reg[];
      if (instruction.row === COPY && isAlias(fn, regs[0], regs[1])) {
        replacements[regs[0] - FIRST_VIRTUAL] = regs[1];
        return false;
      }
      if (instruction.row === UNDEFINED || !isCandidate(instruction, index)) return true;
      const key = keys.of(instruction);
      const earlier = known.get(key);
      if (!earlier || !tree.dominates(earlier.block, block) || !isWorthKeeping(instruction, earlier.block, block)) {
        known.set(key, { instruction, block });
        return true;
      }
      for (let def = 0; def < instruction.row.defCount; def++) {
        replacements[regs[def] - FIRST_VIRTUAL] = earlier.instruction.operands[def] as Reg;
      }
      earlier.instruction.origin = mergeOrigins(earlier.instruction.origin, instruction.origin);
      return false;
    });
  }
  for (const { phis } of fn.blocks) for (const phi of phis) phi.sources = phi.sources.map(replace);
}

/** Whether the source of a copy can stand wherever its result does. */
function isAlias(fn: MachineFunction, to: Reg, from: Reg): boolean {
  if (!isVirtual(to) || !isVirtual(from)) return false;
  const [result, source] = [fn.classOf(to), fn.classOf(from)];
  const isSameWidth = result.bytes === source.bytes && result.scalable === source.scalable;
  return isSameWidth && intersect(source.members, result.members) === source.members;
}

/** Equal for instructions that compute the same. */
class InstructionKeys {
  private readonly numbers = new Map<object | string, number>();

  constructor(private readonly fn: MachineFunction) {}

  of({ row, operands }: MachineInstruction): string {
    let key = `${row.id} ${this.number(this.fn.classOf(operands[0] as Reg))}`;
    for (let index = row.defCount; index < operands.length; index++) key += ` ${this.operand(operands[index])}`;
    return key;
  }

  private operand(operand: Operand | undefined): string | number | bigint {
    if (typeof operand !== 'object') return operand ?? '';
    switch (operand.kind) {
      case 'address': {
        const { base, index, scale, offset, symbol, slot } = operand;
        return `${base},${index},${scale},${offset},${this.operand(symbol)},${slot ? this.number(slot) : ''}`;
      }
      case 'global':
        return `@${this.number(operand.name)}`;
      case 'constant':
        return `${operand.bytes}:${operand.bits.toString(16)}`;
      default:
        return `#${this.number(operand)}`;
    }
  }

  private number(thing: object | string): number {
    if (!this.numbers.has(thing)) this.numbers.set(thing, this.numbers.size);
    return this.numbers.get(thing) as number;
  }
}
