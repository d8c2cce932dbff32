/** Finds the value that a variable has in a block, adding phis as needed. It walks predecessors, so needs no dominators. */
import { Builder } from '../../ir/builder';
import { poison } from '../../ir/constants';
import type { Block } from '../../ir/function';
import type { Origin } from '../../ir/origin';
import type { Type } from '../../ir/types';
import type { Instruction, Use, Value } from '../../ir/values';

/** The block at whose end, or in which, a use reads its operand. */
export function blockOfUse({ user, index }: Use): Block {
  return user.opcode === 'phi' ? user.incoming[index] : user.block;
}

export class SsaUpdater {
  private readonly atStarts = new Map<Block, Value>();
  private readonly phis: Instruction[] = [];
  private filled = 0;

  constructor(
    private readonly variable: { readonly type: Type; readonly name: string; readonly origin: Origin },
    /** The value at the end of a block that sets the variable. */
    private readonly definitionIn: (block: Block) => Value | undefined,
  ) {}

  atEnd(block: Block): Value {
    return this.definitionIn(block) ?? this.atStart(block);
  }

  atStart(start: Block): Value {
    const chain = new Set<Block>();
    let block = start;
    let value = this.atStarts.get(block);
    while (!value) {
      const isUnreachable = chain.has(block) || block.predecessors.length === 0;
      chain.add(block);
      if (isUnreachable) value = poison(this.variable.type);
      else if (block.predecessors.length > 1) value = this.addPhi(block);
      else {
        block = block.predecessors[0];
        value = this.definitionIn(block) ?? this.atStarts.get(block);
      }
    }
    for (const link of chain) this.atStarts.set(link, value);
    return value;
  }

  /** Completes the phis and drops the needless ones. Call it once the values handed out are in use. */
  finish(): void {
    while (this.filled < this.phis.length) {
      const phi = this.phis[this.filled++];
      for (const from of phi.block.predecessors) phi.addIncoming(this.atEnd(from), from);
    }
    const own = new Set(this.phis);
    const pending = this.phis.slice();
    for (let phi = pending.pop(); phi; phi = pending.pop()) {
      const only = phi.parent && soleValueOf(phi);
      if (!only) continue;
      for (const user of phi.users()) if (own.has(user)) pending.push(user);
      phi.replaceAllUsesWith(only);
      phi.erase();
    }
  }

  private addPhi(block: Block): Instruction {
    const phi = Builder.atEnd(block, this.variable.origin).phi(this.variable.type, this.variable.name);
    this.phis.push(phi);
    return phi;
  }
}

/** The one value, besides itself, that a phi chooses. */
function soleValueOf(phi: Instruction): Value | undefined {
  const only = phi.operands.find((operand) => operand !== phi);
  return phi.operands.every((operand) => operand === phi || operand === only) ? only : undefined;
}
