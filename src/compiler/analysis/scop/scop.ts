/** A static control part: statements in loops with affine bounds, which access arrays at affine subscripts. After Polly. */

import { isConstant } from '../../ir/constants';
import type { Block } from '../../ir/function';
import type { Instruction, Use, Value } from '../../ir/values';
import type { Region } from './region';

/** One block, a block with the arms of its non-affine branch, or the part of a block that ends with a store. */
export interface Statement {
  readonly index: number;
  readonly block: Block;
  /** Which part of its block it is, from 0. */
  readonly part: number;
  /** Where the arms meet again, if it has any. */
  readonly join: Block | undefined;
  /** In program order, with the phis and the terminators. */
  readonly instructions: readonly Instruction[];
}

/** Polly's kinds of use. Its `block` kind is a branch target, which is never an operand here. */
export type UseKind = 'constant' | 'synthesizable' | 'hoisted' | 'read-only' | 'intra' | 'inter';

export class Scop {
  private readonly owners = new Map<Instruction, Statement>();

  constructor(
    readonly region: Region,
    readonly statements: readonly Statement[],
  ) {
    for (const statement of statements)
      for (const instruction of statement.instructions) this.owners.set(instruction, statement);
  }

  statementOf(value: Value): Statement | undefined {
    return value.kind === 'instruction' ? this.owners.get(value) : undefined;
  }

  /** What it takes for `user` to have `value`. Only `read-only` and `inter` uses read a scalar. */
  classify(value: Value, user: Statement): UseKind {
    if (isConstant(value)) return 'constant';
    if (this.region.isHoisted(value)) return 'hoisted';
    if (this.region.synthesize(value, user.block)) return 'synthesizable';
    const owner = this.statementOf(value);
    return !owner ? 'read-only' : owner === user ? 'intra' : 'inter';
  }

  /** Whether the instruction is work that the statement does, as opposed to what its domain and subscripts imply. */
  isModelled(instruction: Instruction): boolean {
    const { block } = instruction;
    if (instruction.isTerminator) {
      return instruction.operands.length > 0 && (instruction.opcode === 'ret' || !this.region.hasAffineBranch(block));
    }
    if (instruction.opcode === 'icmp' && instruction.hasOneUse && instruction.firstUse?.user.opcode === 'br') {
      return !this.region.hasAffineBranch(instruction.firstUse.user.block);
    }
    return this.region.isHoisted(instruction) || !this.region.synthesize(instruction, block);
  }

  /** The phis that take their value from other statements. */
  phiReads(statement: Statement): Instruction[] {
    return statement.instructions.filter(
      (phi) => phi.opcode === 'phi' && phi.block === statement.block && this.isModelled(phi),
    );
  }

  /** The operands that the statement hands to phis of the SCoP when it ends. */
  phiWrites(statement: Statement): OperandRef[] {
    return statement.instructions.flatMap(({ isTerminator, block }) => {
      const entered = isTerminator ? block.successors.filter((next) => this.region.contains(next)) : [];
      const phis = entered.flatMap((next) => next.phis()).filter((phi) => this.isModelled(phi));
      return phis.map((user) => ({ user, index: user.incoming.indexOf(block) }));
    });
  }

  /** The `read-only` and `inter` uses of a statement, by value. A phi's operand is used where its edge starts. */
  scalarReads(statement: Statement): Map<Value, OperandRef[]> {
    const reads = new Map<Value, OperandRef[]>();
    const note = (user: Instruction, index: number) => {
      const value = user.operands[index];
      const kind = this.statementOf(value) === statement ? 'intra' : this.classify(value, statement);
      if (kind !== 'inter' && kind !== 'read-only') return;
      const uses = reads.get(value) ?? [];
      uses.push({ user, index });
      reads.set(value, uses);
    };
    for (const user of statement.instructions) {
      if (user.opcode === 'phi' || !this.isModelled(user)) continue;
      for (const index of user.operands.keys()) note(user, index);
    }
    for (const { user, index } of this.phiWrites(statement)) note(user, index);
    return reads;
  }
}

export type OperandRef = Pick<Use, 'user' | 'index'>;

/** The first instruction that is not a phi. */
export function startOf({ instructions }: Statement): Instruction {
  return instructions.find(({ opcode }) => opcode !== 'phi') as Instruction;
}
