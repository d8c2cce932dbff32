/** An edge out of an `indirectbr` cannot be split, so the allocator has no place for moves into a block that two share. */

import { Builder } from '../../ir/builder';
import { booleanConstant } from '../../ir/constants';
import type { IrFunction } from '../../ir/function';
import type { Instruction } from '../../ir/values';

/** Where there are several, each becomes a chain of comparisons. Clang emits only one to a function. */
export function expandIndirectBranches(fn: IrFunction): void {
  const branches = fn.blocks().flatMap(({ terminator }) => (terminator.opcode === 'indirectbr' ? terminator : []));
  if (branches.length > 1) branches.forEach(compareInTurn);
}

function compareInTurn(branch: Instruction): void {
  const { block: head, origin } = branch;
  const [address] = branch.operands;
  const { successors, parent: fn, next: anchor } = head;
  branch.erase();
  const b = Builder.atEnd(head, origin);
  if (successors.length === 0) b.unreachable();
  successors.forEach((target, index) => {
    for (const phi of target.phis()) phi.replaceIncomingBlock(head, b.block);
    if (index === successors.length - 1) {
      b.jump(target);
      return;
    }
    const label = { kind: 'blockaddress', type: address.type, function: fn.name, block: target.name } as const;
    const next = fn.addBlock('indirect.next', anchor);
    b.branch(target.addressTaken ? b.icmp('eq', address, label) : booleanConstant(false), target, next);
    b.moveTo(next);
  });
}
